winnow_library(commands
  SOURCES
    bench_report.cpp
    commands/align.cpp
    commands/bench.cpp
    commands/check.cpp
    commands/compare.cpp
    commands/examples.cpp
    commands/export.cpp
    commands/geometry.cpp
    commands/inspect.cpp
    commands/run.cpp
    commands/sequences.cpp
    commands/serve.cpp
    commands/simulate.cpp
    commands/survey.cpp
    commands/thresholds.cpp
    commands/train.cpp
    commands/tune.cpp
    compare_tables.cpp
    compared_run.cpp
    inspect_output.cpp
    line_tables.cpp
    options.cpp
    python_command.cpp
    run_options.cpp
    run_printing.cpp
    text_layout.cpp
  USES winnow_tasks Boost::program_options)

add_library(winnow_main OBJECT main.cpp processor_check.cpp)
target_link_libraries(winnow_main PUBLIC winnow_commands)
target_compile_definitions(winnow_main PRIVATE WINNOW_VERSION="${PROJECT_VERSION}")

add_executable(winnow)
target_link_libraries(winnow PRIVATE winnow_main winnow_commands winnow_tasks winnow_mpi winnow_prometheus winnow_zeromq)
# It needs few libraries, and so can be carried to another machine.
add_executable(winnow-plain)
target_link_libraries(winnow-plain
  PRIVATE winnow_main winnow_commands winnow_tasks winnow_without_mpi winnow_without_prometheus winnow_without_zeromq)
set_target_properties(winnow winnow-plain PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin ENABLE_EXPORTS ON)
install(TARGETS winnow)
install(TARGETS winnow DESTINATION winnow/bin COMPONENT python EXCLUDE_FROM_ALL)
