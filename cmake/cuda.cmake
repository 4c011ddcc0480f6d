# Kernels under nvcc.

set(CMAKE_CUDA_ARCHITECTURES ${WINNOW_CUDA_ARCHITECTURES})
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
set(CMAKE_CUDA_FLAGS_RELEASE -O2)

# CMake 3.25.1 does not know that nvcc has C++20.
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CUDA_STANDARD 20)

set(WINNOW_KERNEL_LANGUAGE CUDA)
set(WINNOW_KERNEL_OPTIONS
  # The same bits as on a CPU.
  --fmad=false --prec-div=true --prec-sqrt=true --ftz=false -Xcompiler=-ffp-contract=off
  # Lets kernels use std::array and std::span.
  --expt-relaxed-constexpr
  # A kernel that calls a host function would otherwise compile, and crash.
  --Werror=cross-execution-space-call)
