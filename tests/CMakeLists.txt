find_package(GTest REQUIRED CONFIG)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/(fuzz|packaging/outside_project)/")
add_executable(candlefit_tests EXCLUDE_FROM_ALL ${sources})
target_include_directories(candlefit_tests PRIVATE .)
target_link_libraries(candlefit_tests PRIVATE candlefit_core ZLIB::ZLIB GTest::gmock_main)
# Test code is slow to optimise and gains little from it.
target_compile_options(candlefit_tests PRIVATE -O1)
set_source_files_properties(numerics/vector_math_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Never built here. It gives clang-tidy the outside project's compile command.
add_library(outside_project OBJECT EXCLUDE_FROM_ALL packaging/outside_project/main.cpp)
target_link_libraries(outside_project PRIVATE candlefit_core)
