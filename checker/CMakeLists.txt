winnow_embed(page_files checker/page/page.h page/files/*)
# Its text is JavaScript, in which scripts/unity.py would find names.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

winnow_library(checker
  SOURCES
    ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp
    checker.cpp
    page/check_page.cpp
    page/page.cpp
    statistics/curves.cpp
    statistics/figures.cpp
    statistics/residuals.cpp
    statistics/threshold_grid.cpp
    statistics/threshold_search.cpp
    survey/survey.cpp
    transfer.cpp
    truth/matching.cpp
    truth/signal.cpp
    truth/true_photons.cpp
    truth/truth.cpp
    validators/categories.cpp
    validators/electron_tally.cpp
    validators/flow_tally.cpp
    validators/large_clusters.cpp
    validators/mass_tally.cpp
    validators/momentum_tally.cpp
    validators/muon_tally.cpp
    validators/offline_candidates.cpp
    validators/photon_tally.cpp
    validators/signal_tally.cpp
    validators/track_tally.cpp
    validators/vertex_tally.cpp
  USES winnow_host cereal::cereal)
