get_property(stages GLOBAL PROPERTY WINNOW_STAGES)
winnow_tests(algorithms ON_DEVICE USES ${stages} winnow_input Eigen3::Eigen)
