#!/bin/sh
set -e
# Python writes this when root first imports the module.
rm -rf "${DPKG_ROOT:-}"/usr/lib/marathon/python/marathon/__pycache__
