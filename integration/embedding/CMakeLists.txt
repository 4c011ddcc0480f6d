# The library libwinnow, its one header, and the CMake package that finds them.

add_library(winnow_engine SHARED engine.cpp ${PROJECT_SOURCE_DIR}/main/processor_check.cpp)
set_target_properties(winnow_engine PROPERTIES OUTPUT_NAME winnow EXPORT_NAME winnow VERSION ${PROJECT_VERSION} SOVERSION 0)
target_compile_features(winnow_engine PUBLIC cxx_std_20)
target_include_directories(winnow_engine PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(winnow_engine PRIVATE winnow_integration)
target_link_options(winnow_engine PRIVATE LINKER:--exclude-libs,ALL)

include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/winnow)
write_basic_package_version_file(winnow-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS winnow_engine EXPORT winnow INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY winnow TYPE INCLUDE)
install(EXPORT winnow NAMESPACE winnow:: FILE winnow-config.cmake DESTINATION ${package})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/winnow-config-version.cmake DESTINATION ${package})

if(WINNOW_TESTS)
  # The tests build the example against an installation. Here it is compiled with the project's warnings.
  add_library(winnow_example OBJECT ${PROJECT_SOURCE_DIR}/examples/embedding/decide.cpp)
  target_link_libraries(winnow_example PRIVATE winnow_engine)
endif()
