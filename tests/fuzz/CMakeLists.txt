# Every preset compiles the targets, and that of fuzz makes a program of them.
add_library(fuzz_targets OBJECT fuzz.cpp)
target_link_libraries(fuzz_targets PUBLIC
  winnow_checker winnow_input winnow_stream winnow_calo winnow_muon winnow_odin winnow_scifi winnow_ut winnow_velo)
if(WINNOW_FUZZ)
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE fuzz_targets)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
else()
  target_compile_options(fuzz_targets PRIVATE -O0)
endif()
