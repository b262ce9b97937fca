#!/usr/bin/env bash
# make deb: packs what make install gives, for this machine's release of Debian or Ubuntu.
set -euo pipefail
umask 022

if ! command -v dpkg-shlibdeps >/dev/null; then
    echo "make deb needs dpkg-shlibdeps (package dpkg-dev)." >&2
    exit 1
fi

architecture=$(dpkg --print-architecture)
maintainer="${DEBFULLNAME:-The Marathon developers} <${DEBEMAIL:-marathon@localhost}>"
package=$MARATHON_BUILD/marathon_${MARATHON_VERSION}_$architecture.deb
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/marathon
docs=$root/usr/share/doc/marathon

print_copyright() {
    echo "Format: https://www.debian.org/doc/packaging-manuals/copyright-format/1.0/"
    printf 'Upstream-Name: Marathon\n\nFiles: *\n'
    sed -n 's/^Copyright (c)/Copyright:/p' LICENSE
    echo "License: Expat"
    sed -n '/^Permission/,$ { s/^$/./; s/^/ /p }' LICENSE
}

print_changelog() {
    printf 'marathon (%s) unstable; urgency=medium\n\n  * Marathon %s.\n\n -- %s  %s\n' \
        "$MARATHON_VERSION" "$MARATHON_VERSION" "$maintainer" \
        "$(date -uR ${SOURCE_DATE_EPOCH:+-d "@$SOURCE_DATE_EPOCH"})"
}

# The libraries that only the companions need are recommended, since the core runs without them.
find_libraries() (
    cd "$work"
    echo "Source: marathon" >debian/control
    shopt -s nullglob
    dpkg-shlibdeps -O --warnings=0 -dDepends debian/marathon/usr/bin/marathon \
        -dRecommends debian/marathon/usr/bin/marathon-*
)

print_control() {
    local libraries
    libraries=$(find_libraries) || return
    sed -e "s/@VERSION@/$MARATHON_VERSION/" -e "s/@ARCHITECTURE@/$architecture/" \
        -e "s/@SIZE@/$(du -sk --apparent-size "$root/usr" | cut -f1)/" \
        -e "s/@DEPENDS@/$(sed -n 's/^shlibs:Depends=//p' <<<"$libraries")/" \
        -e "s/@RECOMMENDS@/$(sed -n 's/^shlibs:Recommends=\(.*\)/\1, /p' <<<"$libraries")/" \
        -e "/^Architecture:/a Maintainer: $maintainer" packaging/control
}

PREFIX=/usr DESTDIR=$root PYTHON_FOLDER=/usr/lib/python3/dist-packages \
    packaging/install.sh install >/dev/null
strip --remove-section=.comment --remove-section=.note "$root"/usr/bin/* "$root"/usr/lib/marathon/*.so
gzip -9n "$root/usr/share/man/man1/marathon.1"
rm "$docs/LICENSE"
print_copyright >"$docs/copyright"
print_changelog | gzip -9n >"$docs/changelog.gz"

install -D -m 755 packaging/prerm.sh "$root/DEBIAN/prerm"
print_control >"$root/DEBIAN/control"
(cd "$root" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)
dpkg-deb --root-owner-group -Zxz -z2 --build "$root" "$package" >/dev/null
echo "Wrote $package"
echo "To install it: sudo apt install $(printf %q "$(realpath "$package")")"
