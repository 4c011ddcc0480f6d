winnow_library(kernel KERNELS batch_frame.cpp digest.cpp restore.cpp USES winnow_event_model)
