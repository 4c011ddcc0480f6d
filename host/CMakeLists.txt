winnow_library(host
  SOURCES
    bank_kinds.cpp
    bank_packing.cpp
    bank_sorting.cpp
    board_faults.cpp
    compression.cpp
    decision_reports.cpp
    file.cpp
    file_lock.cpp
    geometry/geometry_file.cpp
    geometry/geometry_files.cpp
    geometry/muon_tables.cpp
    geometry/read_ecal.cpp
    geometry/read_geometry.cpp
    geometry/read_muon.cpp
    geometry/read_scifi.cpp
    geometry/read_ut.cpp
    geometry/read_velo.cpp
    header_scouts.cpp
    hit_dumps.cpp
    indexed_event.cpp
    input_buffer.cpp
    input_files.cpp
    json_file.cpp
    least_squares.cpp
    luminosity_summary.cpp
    mdf_format.cpp
    mdf_hash.cpp
    mdf_output.cpp
    mdf_reader.cpp
    mdf_record.cpp
    multi_event_packet.cpp
    overwriting.cpp
    particle_tree.cpp
    plume_bank.cpp
    record_batch.cpp
    record_finder.cpp
    record_starts.cpp
    routing_bits.cpp
    salvage.cpp
    selection_reports.cpp
    stop.cpp
    text.cpp
    track_dumps.cpp
  USES winnow_event_model fmt::fmt nlohmann_json::nlohmann_json PkgConfig::codecs PkgConfig::pcre)
target_link_libraries(winnow_host PRIVATE Boost::headers Eigen3::Eigen)

# At -O2, GCC leaves their loops over whole events scalar.
set_source_files_properties(bank_packing.cpp record_starts.cpp PROPERTIES COMPILE_OPTIONS -O3)
