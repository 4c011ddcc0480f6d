// A team works on one event: a thread block on a GPU, one thread with SIMD lanes on a CPU.
//
// team_cpu.h defines what each collective means, and team_gpu.h gives the same results. Every member of the team
// runs the code between collectives, so that code may read memory but must not write it, and all members must reach
// the same collectives. Each collective starts and ends with the team in step.
#pragma once

#if defined(WINNOW_BACKEND_CPU)
#include "device/backend/cpu/team_cpu.h"
#else
#include "device/backend/gpu/team_gpu.h"
#include "device/backend/gpu/team_gpu_sort.h"
#include "device/backend/gpu/team_gpu_windows.h"
#endif
