winnow_library(integration
  SOURCES
    alignment/module_residuals.cpp
    job/job.cpp
    job/mdf_source.cpp
    job/object_replay.cpp
    job/truth_columns.cpp
    trigger/configuration.cpp
    trigger/files_read.cpp
    trigger/geometry_folder.cpp
    trigger/line_thresholds.cpp
    trigger/run_geometry.cpp
    trigger/run_settings.cpp
    trigger/sequence_file.cpp
    trigger/sequence_library.cpp
    trigger/trigger.cpp
    trigger/warnings.cpp
  USES ${CMAKE_DL_LIBS} winnow_checker winnow_input winnow_sequences)
target_compile_definitions(winnow_integration PRIVATE WINNOW_VERSION="${PROJECT_VERSION}")
set_source_files_properties(trigger/sequence_file.cpp PROPERTIES COMPILE_DEFINITIONS WINNOW_KIT="${WINNOW_KIT}")

# What the commands and Python do with a job. It calls the optional parts, so a program names those after it.
add_library(winnow_tasks STATIC
  alignment/align.cpp
  alignment/alignment_pass.cpp
  alignment/alignment_report.cpp
  alignment/beam_line.cpp
  alignment/channel_counts.cpp
  alignment/movement_fit.cpp
  alignment/normal_equations.cpp
  benchmark/benchmark.cpp
  benchmark/file_rate.cpp
  benchmark/sample.cpp
  benchmark/staged_rate.cpp
  farm/rank_part.cpp
  farm/rank_results.cpp
  farm/resume_point.cpp
  job/object_reader.cpp
  job/report/report.cpp
  job/report/report_file.cpp
  job/report/run_counts.cpp
  job/simulated_process.cpp
  job/simulation.cpp
  job/sinks/dump.cpp
  job/sinks/event_display.cpp
  job/sinks/signal_flow.cpp
  job/sinks/truth_check.cpp
  job/trigger_run.cpp
  training/examples.cpp
  training/labels.cpp
  training/model_tuning.cpp
  training/sample_survey.cpp
  training/study.cpp
  training/movable_cuts.cpp
  training/threshold_report.cpp
  training/threshold_scan.cpp
  training/threshold_tuning.cpp
  training/tuning_samples.cpp)
target_link_libraries(winnow_tasks PUBLIC winnow_integration PRIVATE Eigen3::Eigen)
winnow_add_build_info(winnow_tasks)

# optional_part(NAME MODULES pkg-config-module... ABSENT file SOURCES file...)
#
# A program links either winnow_NAME or winnow_without_NAME, which refuses what it is asked. Without the library that
# the part needs, both are the second.
function(optional_part name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" ABSENT "MODULES;SOURCES")
  add_library(winnow_without_${name} STATIC ${arg_ABSENT})
  target_link_libraries(winnow_without_${name} PUBLIC winnow_integration)
  string(TOUPPER WINNOW_${name} option)
  if(${option})
    pkg_check_modules(${name} QUIET IMPORTED_TARGET ${arg_MODULES})
  endif()
  if(TARGET PkgConfig::${name})
    add_library(winnow_${name} STATIC ${arg_SOURCES})
    target_link_libraries(winnow_${name} PUBLIC winnow_integration PRIVATE PkgConfig::${name})
  else()
    message(STATUS "Building without ${name}")
    add_library(winnow_${name} ALIAS winnow_without_${name})
  endif()
endfunction()

optional_part(mpi MODULES ompi-c ABSENT farm/ranks_absent.cpp SOURCES farm/ranks_mpi.cpp)
optional_part(prometheus MODULES prometheus-cpp-core prometheus-cpp-pull
  ABSENT monitoring/endpoint_absent.cpp SOURCES monitoring/endpoint_prometheus.cpp)
optional_part(zeromq MODULES cppzmq>=4.8 libzmq ABSENT offload/offload_absent.cpp
  SOURCES offload/batch_worker.cpp offload/client.cpp offload/keys.cpp offload/server.cpp)
set_source_files_properties(farm/ranks_mpi.cpp PROPERTIES COMPILE_DEFINITIONS OMPI_SKIP_MPICXX)

add_subdirectory(embedding)
if(WINNOW_PYTHON)
  add_subdirectory(python)
endif()
