# What a user can choose, and the compiler flags that every back end shares.

set(WINNOW_BACKEND cpu CACHE STRING "Where kernels run: cpu, emulated, cuda or hip")
set(WINNOW_CPU_ARCHITECTURE native CACHE STRING "The -march of host code, which sets the width of the lanes")
set(WINNOW_CUDA_ARCHITECTURES 90 CACHE STRING "The NVIDIA GPUs to compile for, such as 80;90")
set(WINNOW_HIP_ARCHITECTURES gfx908 CACHE STRING "The AMD GPUs to compile for, such as gfx908;gfx1030")
set(WINNOW_UNITY all CACHE STRING "Which sources to join, for a quicker first build: none or all")
set(WINNOW_OMITTED_SEQUENCES "" CACHE STRING "Shipped sequences to leave out, such as hlt1_pp_no_ut;hlt1_pp_smog2")
option(WINNOW_ONE_LANE "Use lanes of one value on the CPU, as a GPU does" OFF)
option(WINNOW_TEAM_VARIANTS "Compile each GPU kernel for teams of 64 and 256 threads too" OFF)
option(WINNOW_CHECKED "Check the range of every access that a kernel makes" OFF)
option(WINNOW_SANITIZE "Stop at the first finding of AddressSanitizer or UndefinedBehaviorSanitizer" OFF)
option(WINNOW_SANITIZE_THREADS "Report what ThreadSanitizer finds" OFF)
option(WINNOW_FUZZ "Build the targets of libFuzzer; needs Clang and WINNOW_SANITIZE" OFF)
option(WINNOW_WERROR "Treat warnings as errors" OFF)
option(WINNOW_HEPMC "Read HepMC files, if HepMC3 is installed" ON)
option(WINNOW_MPI "Share a job between ranks, if Open MPI is installed" ON)
option(WINNOW_PROMETHEUS "Offer --monitor, if prometheus-cpp is installed" ON)
option(WINNOW_ZEROMQ "Offer serve and --server, if ZeroMQ and cppzmq are installed" ON)
option(WINNOW_PYTHON "Build the Python module; needs nanobind in the interpreter Python_EXECUTABLE" OFF)
option(WINNOW_TESTS "Build the tests" ON)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "winnow needs GCC 12 or later, and this is ${CMAKE_CXX_COMPILER_VERSION}")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# The libraries also go into the Python module. With hidden symbols that costs no speed.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${WINNOW_WERROR})
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

# A fused multiply-add rounds differently, so it happens only where the source says fma.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-march=${WINNOW_CPU_ARCHITECTURE};-ffp-contract=off;-fno-math-errno>"
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>")
if(WINNOW_CHECKED)
  add_compile_definitions(WINNOW_CHECKED _GLIBCXX_ASSERTIONS)
endif()
if(WINNOW_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  # Instrumented code sets off false warnings of this kind, which the other presets still check.
  add_compile_options(${sanitizers} -fno-omit-frame-pointer $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  add_link_options(${sanitizers})
endif()
if(WINNOW_SANITIZE_THREADS)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=thread $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  add_link_options(-fsanitize=thread)
endif()
if(WINNOW_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # With relative paths, the presets share the objects of code that does not depend on the back end, and checkouts share
  # all. Only the folder in the sanitizers' debugging information may then be another checkout's.
  set(ccache_settings CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1)
  foreach(language CXX CUDA HIP)
    set(CMAKE_${language}_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env ${ccache_settings} ${CCACHE})
  endforeach()
endif()
