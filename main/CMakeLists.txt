winnow_embed(page_files main/page.h pages/*)

winnow_library(commands
  SOURCES
    ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp
    bench.cpp
    bench_report.cpp
    check.cpp
    check_page.cpp
    compare.cpp
    compare_tables.cpp
    compared_run.cpp
    dump.cpp
    event_display.cpp
    event_loop.cpp
    examples.cpp
    geometry.cpp
    inspect.cpp
    inspect_output.cpp
    options.cpp
    page.cpp
    rank_part.cpp
    rank_results.cpp
    report.cpp
    report_file.cpp
    resume_point.cpp
    run.cpp
    run_counts.cpp
    run_options.cpp
    sequences.cpp
    serve.cpp
    simulate.cpp
    survey.cpp
    text_layout.cpp
    thresholds.cpp
    trigger_run.cpp
    tune.cpp
  USES winnow_integration Boost::program_options)
winnow_add_build_info(winnow_commands)

add_library(winnow_main OBJECT main.cpp processor_check.cpp)
target_link_libraries(winnow_main PUBLIC winnow_commands)
target_compile_definitions(winnow_main PRIVATE WINNOW_VERSION="${PROJECT_VERSION}")

add_executable(winnow)
target_link_libraries(winnow PRIVATE winnow_main winnow_commands winnow_mpi winnow_prometheus winnow_zeromq)
# It needs few libraries, and so can be carried to another machine.
add_executable(winnow-plain)
target_link_libraries(winnow-plain
  PRIVATE winnow_main winnow_commands winnow_without_mpi winnow_without_prometheus winnow_without_zeromq)
set_target_properties(winnow winnow-plain PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS winnow)
install(TARGETS winnow DESTINATION winnow/bin COMPONENT python EXCLUDE_FROM_ALL)
