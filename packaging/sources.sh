# shellcheck shell=bash
# Shared by the scripts beside it, which make runs from the top of the source tree.

# Prints the files in or below those of the given paths that exist, without what was built or
# written there; the tests' fixtures are sources. Each name ends with a zero byte.
list_sources() {
    local path
    for path in "$@"; do
        [ ! -e "$path" ] || find "$path" ! -path 'tests/fixtures/*' \
            \( -name __pycache__ -o -name '.*_cache' -o -name engine-logs -o -name '*.so' \
            -o -name '*.h5' -o -name '*.h5.*' -o -name 'slurm-*.out' -o -name '*~' -o -name '.*.sw?' \) \
            -prune -o ! -type d -print0
    done | LC_ALL=C sort -z
}
