winnow_library(codec SOURCES code_books.cpp KERNELS decode_chunks.cpp encode_chunks.cpp USES winnow_primitives)
