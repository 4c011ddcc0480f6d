# The parts from which configuration/ generates the kernels of lines.
winnow_library(selections USES winnow_kernel winnow_primitives)
