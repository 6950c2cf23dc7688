name: candlefit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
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
  # For the tests and the benchmark.
  - benchmark
  - gmock
  - gtest
  - python>=3.11
  - arviz>=0.20,<1
  - getdist
  - h5netcdf
  - h5py
  - numpy
  - pandas
  - pytest
  - scipy
