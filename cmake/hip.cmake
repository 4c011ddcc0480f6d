# Kernels under HIP, from a ROCm release or from Debian's packages.

# CMake finds a ROCm release by itself. Debian 12 spreads one over the system's folders, so CMake is given the compiler
# and the paths that hipcc would use, and a root folder that leads to the package's configuration.
set(debian_config /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/hip-lang/hip-lang-config.cmake)
find_program(HIPCC hipcc HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES bin)
if(HIPCC MATCHES "^(/usr)?/bin/" AND EXISTS ${debian_config} AND NOT DEFINED ENV{HIPCXX})
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E env HIPCC_VERBOSE=1 ${HIPCC} --offload-arch=gfx908 -x hip -c /dev/null -o /dev/null
    OUTPUT_VARIABLE command COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE \" "" command "${command}")
  string(REGEX MATCH "/[^ ]*clang[^ ]*" compiler "${command}")
  string(REGEX MATCHALL "--(hip-version|rocm-path|hip-device-lib-path)=[^ ]*" paths "${command}")
  set(CMAKE_HIP_COMPILER ${compiler} CACHE FILEPATH "The compiler of HIP kernels")
  list(JOIN paths " " CMAKE_HIP_FLAGS_INIT)
  set(CMAKE_HIP_COMPILER_ROCM_ROOT ${PROJECT_BINARY_DIR}/rocm)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/debian_hip.cmake.in rocm/lib/cmake/hip-lang/hip-lang-config.cmake @ONLY)
endif()

set(CMAKE_HIP_ARCHITECTURES ${WINNOW_HIP_ARCHITECTURES})
set(CMAKE_HIP_STANDARD 20)
set(CMAKE_HIP_STANDARD_REQUIRED ON)
set(CMAKE_HIP_EXTENSIONS OFF)
enable_language(HIP)
find_package(hip REQUIRED HINTS ${CMAKE_HIP_COMPILER_ROCM_ROOT})
set(CMAKE_HIP_FLAGS_RELEASE -O3)

set(WINNOW_KERNEL_LANGUAGE HIP)
set(WINNOW_KERNEL_OPTIONS
  # The same bits as on a CPU.
  -ffp-contract=off -fhip-fp32-correctly-rounded-divide-sqrt -fno-gpu-flush-denormals-to-zero
  # WINNOW_UNROLL is a wish: a loop that cannot be unrolled is still right.
  -Wall -Wextra -Wno-missing-field-initializers -Wno-pass-failed)

# CMake names the architectures when it links, too, where they have no use.
add_link_options($<$<LINK_LANGUAGE:HIP>:-Wno-unused-command-line-argument>)
