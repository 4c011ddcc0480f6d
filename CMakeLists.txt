cmake_minimum_required(VERSION 3.25)
project(winnow VERSION 0.1.0 LANGUAGES CXX)

include(cmake/options.cmake)
include(cmake/backend.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(device)
add_subdirectory(host)
add_subdirectory(checker)
add_subdirectory(stream)
add_subdirectory(configuration)

if(WINNOW_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
