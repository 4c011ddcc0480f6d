get_property(stages GLOBAL PROPERTY WINNOW_STAGES)
winnow_tests(algorithms ON_DEVICE USES ${stages} winnow_input Eigen3::Eigen)

# The tests build the example against an installation. Here it gets the project's warnings.
set(example ${PROJECT_SOURCE_DIR}/examples/strange_tracks/score_strange_tracks.cpp)
add_library(example_algorithm OBJECT ${example})
winnow_compile_as_kernels(${example})
target_link_libraries(example_algorithm PRIVATE winnow_kernel winnow_primitives)
