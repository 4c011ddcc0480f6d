winnow_library(jagged
  KERNELS bin_lists.cpp combine_lists.cpp reduce_lists.cpp shape_lists.cpp sort_lists.cpp
  USES winnow_primitives)
