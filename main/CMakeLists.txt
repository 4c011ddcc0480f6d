winnow_library(commands
  SOURCES
    bench.cpp
    check.cpp
    compare.cpp
    dump.cpp
    event_loop.cpp
    examples.cpp
    geometry.cpp
    inspect.cpp
    options.cpp
    overwriting.cpp
    report.cpp
    run.cpp
    run_geometry.cpp
    run_settings.cpp
    sequences.cpp
    simulate.cpp
    survey.cpp
    thresholds.cpp
    trigger.cpp
    trigger_run.cpp
    tune.cpp
  USES winnow_checker winnow_input winnow_sequences Boost::program_options)

add_executable(winnow main.cpp)
target_link_libraries(winnow PRIVATE winnow_commands)
target_compile_definitions(winnow PRIVATE WINNOW_VERSION="${PROJECT_VERSION}")
set_target_properties(winnow PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
