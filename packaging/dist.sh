#!/usr/bin/env bash
# make dist: packs the sources as they are on disk, committed or not.
set -euo pipefail
source packaging/sources.sh

name=marathon-$MARATHON_VERSION
tarball=$MARATHON_BUILD/$name.tar.gz

mkdir -p "$MARATHON_BUILD"
# shellcheck disable=SC2035
list_sources .ci .clang-format .clang-tidy .gitignore LICENSE Makefile *.md *.cff *.yml \
    eslint.config.mjs package.json package-lock.json pytest.ini pyproject.toml setup.py \
    apps base cli conf docs engines jobs mk mpi packaging python results scripts tests tourney |
    tar --create --null --files-from - --transform "s|^|$name/|S" --owner 0 --group 0 \
        --numeric-owner --mode u+rw,go=rX ${SOURCE_DATE_EPOCH:+--mtime "@$SOURCE_DATE_EPOCH"} |
    gzip -9n >"$tarball.part"
mv "$tarball.part" "$tarball"
echo "Wrote $tarball"
