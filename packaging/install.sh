#!/usr/bin/env bash
# make install and make uninstall. Both walk one list of files. No installed file holds the prefix,
# so the tree may be moved.
set -euo pipefail
source packaging/sources.sh
umask 022

action=$1
prefix=${PREFIX?}
prefix=$(realpath --canonicalize-missing --no-symlinks "${prefix/#\~/$HOME}/")
prefix=${prefix%/}
stage=${DESTDIR:-}
stage=${stage/#\~/$HOME}
own_python_folder=$prefix/share/marathon/python

# The first folder under the prefix's lib/ in which a Python looks for modules.
find_python_folder() {
    local python
    for python in "$prefix/bin/python3" "$(scripts/packages python)" python3; do
        "$python" -c 'import site, sys
folders = [*site.getsitepackages(), *filter(None, [site.ENABLE_USER_SITE and site.USER_SITE])]
print(next(folder for folder in folders if folder.startswith(sys.argv[1] + "/lib")))' \
            "$prefix" 2>/dev/null && return
    done
    echo "$own_python_folder"
}

# Each of these takes the installed path first.
install_file() {
    install -D -m "$([ -x "$2" ] && echo 755 || echo 644)" "$2" "$stage$1"
}

install_output() {
    "${@:2}" | install -D -m 644 /dev/stdin "$stage$1"
}

install_link() {
    mkdir -p "$(dirname "$stage$1")"
    ln -sfnT "$2" "$stage$1"
}

uninstall_file() { rm -f "$stage$1"; }
uninstall_output() { rm -f "$stage$1"; }
uninstall_link() { rm -f "$stage$1"; }

walk_files() {
    local path share=$prefix/share
    for path in $MARATHON_PROGRAMS; do
        "${action}_file" "$prefix/bin/$path" "$MARATHON_BUILD/$path"
    done
    "${action}_file" "$prefix/include/marathon/plugin.h" "$MARATHON_BUILD/include/marathon/plugin.h"
    "${action}_output" "$share/pkgconfig/marathon.pc" \
        sed "s/@VERSION@/$MARATHON_VERSION/" packaging/marathon.pc
    "${action}_output" "$share/man/man1/marathon.1" "$MARATHON_BUILD/marathon" manual
    "${action}_output" "$share/bash-completion/completions/marathon" \
        "$MARATHON_BUILD/marathon" manual --format bash
    # Workers put the package's folder first on their path, so it has one to itself.
    local libraries=(libmarathon.so libmarathon-program.so)
    [[ " $MARATHON_PROGRAMS " != *" marathon-play "* ]] || libraries+=(libmarathon-play.so)
    for path in "${libraries[@]}"; do
        "${action}_output" "$prefix/lib/marathon/$path" cat "$MARATHON_BUILD/$path"
    done
    while IFS= read -rd '' path; do
        "${action}_file" "$prefix/lib/marathon/$path" "$path"
    done < <(list_sources python/marathon)
    "${action}_link" "$python_folder/marathon" "$(realpath -m \
        --relative-to "$stage$python_folder" "$stage$prefix/lib/marathon/python/marathon")"
    rm -f "$stage$python_folder/marathon.py" # release 1.0's
    while IFS= read -rd '' path; do
        "${action}_file" "$share/marathon/$path" "$path"
    done < <(list_sources conf jobs)
    while IFS= read -rd '' path; do
        "${action}_file" "$share/doc/marathon/$path" "$path"
    done < <(list_sources LICENSE README.md CHANGELOG.md docs)
    # The docs link to the examples as they lie in the source tree.
    for path in conf jobs; do
        "${action}_link" "$share/doc/marathon/$path" "../../marathon/$path"
    done
}

remove_leftovers() {
    local folder
    rm -f "$stage$python_folder"/__pycache__/marathon.*.pyc
    rm -rf "$stage$prefix/lib/marathon/python/marathon"/{.,robot}/__pycache__
    for folder in "$prefix"/{include,lib,share,share/doc}/marathon; do
        [ ! -d "$stage$folder" ] || find "$stage$folder" -type d -empty -delete
    done
}

print_hints() {
    local hints=()
    [ "$(command -v marathon)" -ef "$prefix/bin/marathon" ] ||
        hints+=("PATH=$(printf %q "$prefix/bin"):\$PATH")
    [ "$(${PKG_CONFIG:-pkg-config} --variable prefix marathon 2>/dev/null)" -ef "$prefix/" ] ||
        hints+=("PKG_CONFIG_PATH=$(printf %q "$prefix/share/pkgconfig")\${PKG_CONFIG_PATH:+:\$PKG_CONFIG_PATH}")
    [ "$python_folder" != "$own_python_folder" ] ||
        hints+=("PYTHONPATH=$(printf %q "$python_folder")\${PYTHONPATH:+:\$PYTHONPATH}")
    if [ ${#hints[@]} -gt 0 ]; then
        echo "So that all of it is found there, add to your shell's profile:"
        printf '  export %s\n' "${hints[@]}"
    fi
    echo "To begin: marathon init"
}

check_writable() {
    local folder=$stage$prefix/bin
    while [ ! -e "$folder" ]; do
        folder=$(dirname "$folder")
    done
    [ -w "$folder" ] && return
    echo "You may not write to $folder. Use sudo, or: make $action PREFIX=~/.local" >&2
    return 1
}

check_writable
python_folder=${PYTHON_FOLDER:-$(find_python_folder)}
walk_files
if [ "$action" = uninstall ]; then
    remove_leftovers
    echo "Removed Marathon from $stage$prefix"
else
    echo "Installed Marathon $MARATHON_VERSION in $stage$prefix"
    echo "Its Python module is in $stage$python_folder"
    [ -n "$stage" ] || print_hints
fi
