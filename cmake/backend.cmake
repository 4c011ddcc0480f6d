# How kernels are compiled for the chosen back end. All other code is plain C++ with the same flags on every back end,
# so that ccache shares its objects between them.

if(WINNOW_BACKEND STREQUAL cpu)
  set(WINNOW_KERNEL_LANGUAGE CXX)
  # Under the sanitizers, full optimisation takes longer than the tests that it would speed up.
  set(WINNOW_KERNEL_OPTIONS $<IF:$<OR:$<BOOL:${WINNOW_SANITIZE}>,$<BOOL:${WINNOW_SANITIZE_THREADS}>>,-O1,-O3>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # Calls of memset are no quicker than vector stores, and Valgrind counts an instruction for each of their bytes.
    list(APPEND WINNOW_KERNEL_OPTIONS -fno-tree-loop-distribute-patterns)
  endif()
elseif(WINNOW_BACKEND STREQUAL emulated)
  set(WINNOW_KERNEL_LANGUAGE CXX)
  set(WINNOW_KERNEL_OPTIONS -O2 -DWINNOW_CHECKED -D_GLIBCXX_ASSERTIONS)
  # Each access and basic block calls device/backend/emulated/tracer.cpp, which knows the place by its return address. No
  # sanitizer's library is linked. Clang, and so clang-tidy, has no use for GCC's parameter.
  list(APPEND WINNOW_KERNEL_OPTIONS -fsanitize=thread -fsanitize-coverage=trace-pc -fno-optimize-sibling-calls
    --param=tsan-instrument-func-entry-exit=0 -Wno-unused-command-line-argument)
elseif(WINNOW_BACKEND STREQUAL cuda)
  include(${CMAKE_CURRENT_LIST_DIR}/cuda.cmake)
elseif(WINNOW_BACKEND STREQUAL hip)
  include(${CMAKE_CURRENT_LIST_DIR}/hip.cmake)
else()
  message(FATAL_ERROR "WINNOW_BACKEND is '${WINNOW_BACKEND}', but must be cpu, emulated, cuda or hip")
endif()

if(WINNOW_TEAM_VARIANTS)
  list(APPEND WINNOW_KERNEL_OPTIONS -DWINNOW_TEAM_VARIANTS)
endif()

if(WINNOW_SANITIZE AND NOT WINNOW_BACKEND STREQUAL cpu)
  message(FATAL_ERROR "WINNOW_SANITIZE needs the cpu back end")
endif()

# Marks source files that hold device code.
function(winnow_compile_as_kernels)
  set_source_files_properties(${ARGN} PROPERTIES
    LANGUAGE ${WINNOW_KERNEL_LANGUAGE} COMPILE_OPTIONS "${WINNOW_KERNEL_OPTIONS}")
endfunction()
