name: candlefit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - pkg-config
  - cli11
  - eigen
  - fast_float
  - fmt
  - libboost-headers
  - libhwy
  - libnetcdf
  - nlohmann_json
  - nlopt
  - openssl
  - tbb-devel
  - tomlplusplus
  - zlib
  # For the Python package.
  - python>=3.11
  - arviz>=0.20,<1
  - getdist
  - h5netcdf
  - h5py
  - jinja2
  - matplotlib-base
  - numpy
  - pandas
  - pip
  - pooch
  - pybind11
  - tomli-w
  - dask-jobqueue
  - distributed
  # For the tests and the benchmark.
  - astropy-base
  - benchmark
  - cobaya
  - emcee
  - git
  - gmock
  - gtest
  - pytest
  - scipy
