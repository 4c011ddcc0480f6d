winnow_library(primitives USES winnow_backend)
add_subdirectory(jagged)
