file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/src/cli/[^/]*$")
add_library(candlefit_core STATIC ${sources})
set_target_properties(candlefit_core PROPERTIES EXPORT_NAME core)
target_compile_features(candlefit_core PUBLIC cxx_std_20)
target_include_directories(candlefit_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_include_directories(candlefit_core SYSTEM PUBLIC ${BOOST_INCLUDE_DIR})
target_link_libraries(
  candlefit_core
  PUBLIC Eigen3::Eigen fmt::fmt-header-only nlohmann_json::nlohmann_json TBB::tbb PkgConfig::libhwy
  PRIVATE FastFloat::fast_float OpenSSL::Crypto tomlplusplus::tomlplusplus ZLIB::ZLIB
          PkgConfig::cfitsio PkgConfig::hdf5 PkgConfig::libzip PkgConfig::netcdf PkgConfig::nlopt)

# Kernels are built for AVX-512, AVX2, SSE4, NEON and plain scalar code. Scalable vectors cannot
# be members of a struct, and the other x86 targets add nothing for double precision.
set(unused_targets SVE SVE2 SVE_256 SVE2_128 RVV SSSE3 AVX3_DL)
if(libhwy_VERSION VERSION_GREATER_EQUAL 1.3)
  list(APPEND unused_targets SSE2 AVX3_ZEN4 AVX3_SPR AVX10_2 NEON_BF16)
endif()
list(JOIN unused_targets "|HWY_" unused_targets)
target_compile_definitions(
  candlefit_core PUBLIC CANDLEFIT_VERSION="${PROJECT_VERSION}" HWY_COMPILE_ALL_ATTAINABLE
                        "HWY_DISABLED_TARGETS=(HWY_${unused_targets})")
target_compile_options(candlefit_core PRIVATE -fno-math-errno)

# Files that Highway compiles once for each target. They write a * b + c and expect one instruction.
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *kernel.cpp numerics/panel_matrix.cpp)
set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS -ffp-contract=fast
                                                  SKIP_UNITY_BUILD_INCLUSION ON)

need_package(CLI11 libcli11-dev cli11)
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER command_sources EXCLUDE REGEX "main.cpp$")
add_library(candlefit_commands STATIC ${command_sources})
target_link_libraries(candlefit_commands PUBLIC candlefit_core PRIVATE CLI11::CLI11)

add_executable(candlefit cli/main.cpp)
target_link_libraries(candlefit PRIVATE candlefit_commands)
