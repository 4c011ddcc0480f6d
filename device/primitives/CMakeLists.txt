winnow_library(primitives USES winnow_backend)
