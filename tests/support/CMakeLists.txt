winnow_library(test_support USES winnow_host winnow_kernel)
if(Catch2_VERSION VERSION_LESS 3)
  add_library(winnow_test_main OBJECT catch_main.cpp)
  target_compile_options(winnow_test_main PRIVATE -O0 -fno-sanitize=all)
  target_link_libraries(winnow_test_main PUBLIC Catch2::Catch2)
else()
  add_library(winnow_test_main ALIAS Catch2::Catch2WithMain)
endif()

# winnow_tests(NAME [KERNELS file...] [USES target...])
#
# Makes the program NAME_tests of every test_*.cpp in the current folder. KERNELS are sources with device code.
function(winnow_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "KERNELS;USES")
  file(GLOB tests CONFIGURE_DEPENDS test_*.cpp)
  add_executable(${name}_tests ${tests} ${arg_KERNELS})
  # Tests take far longer to optimise than to run.
  set_source_files_properties(${tests} PROPERTIES COMPILE_OPTIONS -O0)
  if(arg_KERNELS)
    winnow_compile_as_kernels(${arg_KERNELS})
  endif()
  target_link_libraries(${name}_tests PRIVATE winnow_test_main winnow_test_support ${arg_USES})
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()
