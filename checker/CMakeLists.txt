winnow_library(checker
  SOURCES
    categories.cpp
    checker.cpp
    figures.cpp
    large_clusters.cpp
    mass_tally.cpp
    matching.cpp
    momentum_tally.cpp
    muon_tally.cpp
    residuals.cpp
    signal_tally.cpp
    survey.cpp
    threshold_search.cpp
    track_tally.cpp
    truth.cpp
    vertex_tally.cpp
  USES winnow_host)
