# How kernels are compiled for the chosen back end.

# Marks source files that hold device code.
function(winnow_compile_as_kernels)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS -O3)
endfunction()
