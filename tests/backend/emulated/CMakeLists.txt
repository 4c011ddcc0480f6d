winnow_tests(emulation USES winnow_primitives Threads::Threads)
