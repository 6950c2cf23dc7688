find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
insist_on(Python_FOUND python3-dev python)
find_package(pybind11 REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${sources})
target_link_libraries(_core PRIVATE candlefit_commands)

if(SKBUILD)
  set_target_properties(_core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS _core DESTINATION candlefit COMPONENT python)
else()
  # Into the checkout's package, which then works as it stands.
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/candlefit)
endif()
