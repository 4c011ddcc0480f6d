winnow_library(stream USES winnow_kernel)
