winnow_library(host
  SOURCES
    bank_packing.cpp
    geometry/geometry_file.cpp
    geometry/read_geometry.cpp
    geometry/read_velo.cpp
  USES winnow_event_model fmt::fmt nlohmann_json::nlohmann_json PkgConfig::deflate)
