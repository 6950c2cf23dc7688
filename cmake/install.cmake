# The program, and the library as the package `candlefit` with the target candlefit::core.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/candlefit)
set_target_properties(candlefit PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS candlefit)
install(TARGETS candlefit_core EXPORT candlefit-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/candlefit)
install(DIRECTORY src/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/candlefit FILES_MATCHING PATTERN *.h PATTERN cli EXCLUDE)
install(EXPORT candlefit-targets NAMESPACE candlefit:: DESTINATION ${package_folder})
write_basic_package_version_file(candlefit-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/candlefit-config.cmake cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/candlefit-config-version.cmake DESTINATION ${package_folder})
