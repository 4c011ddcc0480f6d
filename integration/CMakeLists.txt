winnow_library(integration
  SOURCES configuration.cpp object_reader.cpp run_geometry.cpp sequence_library.cpp trigger.cpp truth_columns.cpp
  USES ${CMAKE_DL_LIBS} winnow_checker winnow_input winnow_sequences)

if(WINNOW_PYTHON)
  add_subdirectory(python)
endif()
