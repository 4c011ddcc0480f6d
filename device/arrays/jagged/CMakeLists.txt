winnow_library(jagged
  KERNELS bin_lists.cpp combine_lists.cpp reduce_lists.cpp shape_lists.cpp sort_lists.cpp
  USES winnow_primitives)
# It is slow to compile, and only the Python module and the tests call it.
set_target_properties(winnow_jagged PROPERTIES EXCLUDE_FROM_ALL ON)
