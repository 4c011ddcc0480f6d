winnow_tests(emulation KERNELS traced_kernels.cpp USES winnow_primitives Threads::Threads)
