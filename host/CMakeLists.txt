winnow_library(host
  SOURCES
    bank_packing.cpp
  USES winnow_event_model fmt::fmt nlohmann_json::nlohmann_json PkgConfig::deflate)
