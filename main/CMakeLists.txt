winnow_embed(page_files main/page.h pages/*)

winnow_library(commands
  SOURCES
    ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp
    bench.cpp
    check.cpp
    check_page.cpp
    compare.cpp
    dump.cpp
    event_display.cpp
    event_loop.cpp
    examples.cpp
    geometry.cpp
    inspect.cpp
    inspect_output.cpp
    options.cpp
    overwriting.cpp
    page.cpp
    report.cpp
    report_file.cpp
    run.cpp
    run_options.cpp
    sequences.cpp
    simulate.cpp
    survey.cpp
    thresholds.cpp
    trigger_run.cpp
    tune.cpp
  USES winnow_integration Boost::program_options)

add_executable(winnow main.cpp processor_check.cpp)
target_link_libraries(winnow PRIVATE winnow_commands)
target_compile_definitions(winnow PRIVATE WINNOW_VERSION="${PROJECT_VERSION}")
set_target_properties(winnow PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS winnow DESTINATION winnow/bin COMPONENT python)
