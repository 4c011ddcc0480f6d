winnow_library(host
  SOURCES
    bank_packing.cpp
    decision_reports.cpp
    file.cpp
    geometry/geometry_file.cpp
    geometry/read_geometry.cpp
    geometry/read_velo.cpp
    input_files.cpp
    mdf_format.cpp
    mdf_output.cpp
    mdf_reader.cpp
    mdf_record.cpp
  USES winnow_event_model fmt::fmt nlohmann_json::nlohmann_json PkgConfig::deflate)
