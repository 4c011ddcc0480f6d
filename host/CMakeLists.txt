winnow_library(host
  SOURCES
    banks/bank_kinds.cpp
    banks/bank_packing.cpp
    banks/bank_sorting.cpp
    banks/board_faults.cpp
    banks/own_banks.cpp
    banks/plume_bank.cpp
    geometry/elements.cpp
    geometry/geometry_file.cpp
    geometry/geometry_files.cpp
    geometry/movements.cpp
    geometry/muon_tables.cpp
    geometry/read_ecal.cpp
    geometry/read_geometry.cpp
    geometry/read_muon.cpp
    geometry/read_scifi.cpp
    geometry/read_ut.cpp
    geometry/read_velo.cpp
    mdf/header_scouts.cpp
    mdf/indexed_event.cpp
    mdf/mdf_format.cpp
    mdf/mdf_hash.cpp
    mdf/mdf_reader.cpp
    mdf/mdf_record.cpp
    mdf/multi_event_packet.cpp
    mdf/record_batch.cpp
    mdf/record_finder.cpp
    mdf/record_starts.cpp
    mdf/salvage.cpp
    reports/decision_reports.cpp
    reports/hit_dumps.cpp
    reports/luminosity_layout.cpp
    reports/luminosity_summary.cpp
    reports/mdf_output.cpp
    reports/routing_bits.cpp
    reports/selection_reports.cpp
    reports/track_dumps.cpp
    system/compression.cpp
    system/file.cpp
    system/file_lock.cpp
    system/input_buffer.cpp
    system/input_files.cpp
    system/json_file.cpp
    system/least_squares.cpp
    system/overwriting.cpp
    system/stop.cpp
    system/text.cpp
    truth/particle_tree.cpp
  USES winnow_event_model fmt::fmt nlohmann_json::nlohmann_json PkgConfig::codecs PkgConfig::pcre)
target_link_libraries(winnow_host PRIVATE Boost::headers Eigen3::Eigen)

# At -O2, GCC does not vectorise these files' loops over whole events.
set_source_files_properties(banks/bank_packing.cpp mdf/record_starts.cpp PROPERTIES COMPILE_OPTIONS -O3)
