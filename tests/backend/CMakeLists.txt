winnow_tests(backend ON_DEVICE KERNELS lane_trials.cpp team_trials.cpp USES winnow_primitives)

if(WINNOW_BACKEND STREQUAL emulated)
  add_subdirectory(emulated)
endif()
