# NAME_fuzz.cpp makes fuzz_NAME, which starts from the files in seeds/NAME.
add_library(fuzz_entry OBJECT EXCLUDE_FROM_ALL entry.cpp)
target_link_libraries(fuzz_entry PUBLIC candlefit_core)
target_link_options(fuzz_entry INTERFACE -fsanitize=fuzzer)

file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source ${sources})
  string(REPLACE _fuzz.cpp "" name ${source})
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_entry)
endforeach()
