#!/bin/sh
set -e
# Python writes these when root first imports the module.
rm -rf "${DPKG_ROOT:-}"/usr/lib/marathon/python/marathon/__pycache__ \
    "${DPKG_ROOT:-}"/usr/lib/marathon/python/marathon/robot/__pycache__
