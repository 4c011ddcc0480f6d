winnow_library(stream
  SOURCES
    array_codec.cpp
    conveyor.cpp
    histograms.cpp
    memory_plan.cpp
    object_file.cpp
    objects.cpp
    properties.cpp
    reconstruction.cpp
    replay.cpp
    reports.cpp
    run_conditions.cpp
    staging.cpp
    stream.cpp
    tally.cpp
    tally_json.cpp
  USES winnow_codec winnow_host winnow_kernel Threads::Threads)
