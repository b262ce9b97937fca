#!/bin/sh
set -e
# Python writes this when root first imports the module.
rm -f "${DPKG_ROOT:-}"/usr/lib/python3/dist-packages/__pycache__/marathon.*.pyc
