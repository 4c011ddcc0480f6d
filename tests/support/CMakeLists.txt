winnow_library(test_support USES winnow_stream)
if(TARGET Catch2::Catch2WithMain)
  add_library(winnow_test_main INTERFACE)
  target_link_libraries(winnow_test_main INTERFACE Catch2::Catch2WithMain)
else()
  # Not every package of Catch2 2 has a library.
  file(CONFIGURE OUTPUT catch_main.cpp CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
  add_library(winnow_test_main OBJECT ${CMAKE_CURRENT_BINARY_DIR}/catch_main.cpp)
  target_compile_options(winnow_test_main PRIVATE -O0 -fno-sanitize=all)
  target_link_libraries(winnow_test_main PUBLIC Catch2::Catch2)
endif()

if(WINNOW_BACKEND MATCHES "cuda|hip")
  add_executable(skip_without_gpu skip_without_gpu.cpp)
  target_link_libraries(skip_without_gpu PRIVATE winnow_backend)
endif()

# winnow_tests(NAME [ON_DEVICE] [KERNELS file...] [USES target...])
#
# Makes the program NAME_tests of every test_*.cpp in the current folder. KERNELS are sources with device code.
# Tests ON_DEVICE are skipped where a GPU build finds no GPU, and run in several settings on the emulated back end.
function(winnow_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg ON_DEVICE "" "KERNELS;USES")
  file(GLOB tests CONFIGURE_DEPENDS test_*.cpp)
  add_executable(${name}_tests ${tests} ${arg_KERNELS})
  # Tests take far longer to optimise than to run.
  set_source_files_properties(${tests} PROPERTIES COMPILE_OPTIONS -O0)
  if(arg_KERNELS)
    winnow_compile_as_kernels(${arg_KERNELS})
  endif()
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name}_tests PRIVATE winnow_test_main winnow_test_support ${arg_USES})

  if(arg_ON_DEVICE AND TARGET skip_without_gpu)
    add_test(NAME ${name} COMMAND skip_without_gpu $<TARGET_FILE:${name}_tests>)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  elseif(arg_ON_DEVICE AND WINNOW_BACKEND STREQUAL emulated)
    # A team size of 0 leaves each kernel its own. The others end in a partial warp.
    set(warps 32 64 32 64)
    set(team_sizes 0 0 45 200)
    set(seeds 1 2 3 4)
    set(checks 1 0 0 0)
    foreach(warp team_size seed check IN ZIP_LISTS warps team_sizes seeds checks)
      set(test ${name}/warp-${warp}/team-${team_size}/seed-${seed})
      add_test(NAME ${test} COMMAND ${name}_tests)
      set_property(TEST ${test} PROPERTY ENVIRONMENT
        WINNOW_EMULATED_WARP=${warp} WINNOW_EMULATED_TEAM_SIZE=${team_size} WINNOW_EMULATED_SEED=${seed}
        WINNOW_EMULATED_CHECKS=${check})
    endforeach()
  else()
    add_test(NAME ${name} COMMAND ${name}_tests)
  endif()
endfunction()
