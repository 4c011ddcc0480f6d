winnow_library(kernel KERNELS digest.cpp USES winnow_event_model)
