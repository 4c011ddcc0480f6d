// The portability macros: all of them.
#pragma once

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

#if defined(__CUDACC__) || defined(__HIP__)
#define WINNOW_DEVICE __device__
#define WINNOW_HOST_DEVICE __host__ __device__
#else
#define WINNOW_DEVICE
#define WINNOW_HOST_DEVICE
#endif

// Before a template for both sides: lets the host give it arguments that only the host can use.
#if defined(__NVCC__)
#define WINNOW_MAY_CALL_HOST _Pragma("nv_exec_check_disable")
#else
#define WINNOW_MAY_CALL_HOST
#endif

// Unrolls the loop that follows, so that a small array indexed by it stays in registers. The second keeps a
// large body from being compiled twice. The third is for a short loop that GCC would unroll and then not vectorise.
#if defined(__CUDACC__) || defined(__clang__)
#define WINNOW_UNROLL _Pragma("unroll")
#define WINNOW_NO_UNROLL _Pragma("unroll 1")
#define WINNOW_VECTORISE
#else
#define WINNOW_UNROLL _Pragma("GCC unroll 16")
#define WINNOW_NO_UNROLL _Pragma("GCC unroll 1")
#define WINNOW_VECTORISE WINNOW_NO_UNROLL
#endif

// For a large function that many generated kernels call: a CPU keeps one copy, and a GPU must inline it.
#if defined(__CUDACC__) || defined(__HIP__)
#define WINNOW_ONE_COPY
#elif defined(WINNOW_CHECKED)
#define WINNOW_ONE_COPY [[gnu::noinline]]
#else
#define WINNOW_ONE_COPY [[gnu::noinline, gnu::flatten]]
#endif

// States an invariant, which the emulated and sanitized builds check.
#if defined(WINNOW_CHECKED)
#include <cassert>
#define WINNOW_ASSERT(condition) assert(condition)
#else
#define WINNOW_ASSERT(condition) static_cast<void>(sizeof(condition))
#endif
