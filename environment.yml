# Builds and tests Marathon without root. docs/reference/clusters.md has the rest.
#
#   conda env create -f environment.yml && conda activate marathon && make
name: marathon
channels:
  - conda-forge
  - nodefaults
dependencies:
  # To build and run
  - c-compiler
  - make
  - pkg-config
  - openmpi >=5
  - hdf5 >=1.14
  - libconfig
  - jansson
  - libdeflate
  - libutf8proc
  - openssl
  # To read results in Python
  - python
  - h5py
  - pandas
  # To compile games in Python
  - numba
  # To test
  - cmocka
  - matplotlib-base
  - pytest
  - pytest-xdist
  - scipy
