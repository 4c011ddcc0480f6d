winnow_library(stream
  SOURCES
    conveyor.cpp
    memory_plan.cpp
    properties.cpp
    reconstruction.cpp
    reports.cpp
    run_conditions.cpp
    staging.cpp
    stream.cpp
    tally.cpp
  USES winnow_host winnow_kernel Threads::Threads)
