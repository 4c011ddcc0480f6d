winnow_tests(backend ON_DEVICE KERNELS lane_trials.cpp phase_trials.cpp team_trials.cpp USES winnow_kernel winnow_primitives)

if(WINNOW_BACKEND STREQUAL emulated)
  add_subdirectory(emulated)
endif()
