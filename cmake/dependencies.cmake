# The libraries that candlefit links to. Its own build and its installed package both read this.

# Stops with advice unless the variable `found` is true.
function(insist_on found debian conda)
  if(NOT ${found})
    message(
      FATAL_ERROR
        "candlefit needs a library that was not found. Install it with\n"
        "  sudo apt-get install ${debian}\nor\n  conda install -c conda-forge ${conda}\n"
        "In a checkout, ./dev build or environment.yml installs them all.")
  endif()
endfunction()

macro(need_package name debian conda)
  find_package(${name} QUIET ${ARGN})
  insist_on(${name}_FOUND ${debian} ${conda})
endmacro()

macro(need_module name debian conda)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET ${name})
  insist_on(${name}_FOUND ${debian} ${conda})
endmacro()

need_package(Eigen3 libeigen3-dev eigen NO_MODULE) # no version: asking for 3.4 would reject 5
need_package(FastFloat libfast-float-dev fast_float)
need_package(fmt libfmt-dev fmt)
need_package(nlohmann_json nlohmann-json3-dev nlohmann_json)
need_package(OpenSSL libssl-dev openssl COMPONENTS Crypto)
need_package(TBB libtbb-dev tbb-devel)
need_package(tomlplusplus libtomlplusplus-dev tomlplusplus)
need_package(ZLIB zlib1g-dev zlib)
need_package(PkgConfig pkgconf pkg-config)
need_module(cfitsio libcfitsio-dev cfitsio)
need_module(hdf5 libhdf5-dev hdf5)
need_module(libzip libzip-dev libzip)
need_module(libhwy libhwy-dev libhwy)
need_module(netcdf libnetcdf-dev libnetcdf)
need_module(nlopt libnlopt-dev nlopt)
find_path(BOOST_INCLUDE_DIR boost/math/special_functions/erf.hpp)
insist_on(BOOST_INCLUDE_DIR libboost-dev libboost-headers)
