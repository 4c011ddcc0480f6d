# The parameter files are compiled in, so that the program runs from anywhere.
winnow_embed(built_in_parameter_files input/parameters.h parameters/*.json)

winnow_library(input
  SOURCES
    ${CMAKE_CURRENT_BINARY_DIR}/built_in_parameter_files.cpp
    detector/built_in_detector.cpp
    detector/dipole.cpp
    detector/dipole_fit.cpp
    detector/ecal_design.cpp
    detector/geometry_record.cpp
    detector/muon_design.cpp
    detector/scifi_design.cpp
    detector/ut_design.cpp
    detector/ut_field_tables.cpp
    detector/velo_design.cpp
    field_grid.cpp
    generator/collisions.cpp
    generator/decay_channels.cpp
    generator/decay_kinematics.cpp
    generator/decay_table.cpp
    generator/decays.cpp
    generator/generator.cpp
    generator/gun.cpp
    generator/hepmc_reader.cpp
    generator/particle_data.cpp
    generator/production.cpp
    generator/signals.cpp
    magnet_tuning.cpp
    noise_tuning.cpp
    parameters.cpp
    propagation.cpp
    random.cpp
    scattering_tuning.cpp
    simulation/absorbers.cpp
    simulation/ecal_cells.cpp
    simulation/ecal_encoder.cpp
    simulation/ecal_response.cpp
    simulation/interactions.cpp
    simulation/material.cpp
    simulation/muon_encoder.cpp
    simulation/muon_pads.cpp
    simulation/muon_response.cpp
    simulation/outer_detectors.cpp
    simulation/scifi_encoder.cpp
    simulation/scifi_response.cpp
    simulation/simulator.cpp
    simulation/strips.cpp
    simulation/transport.cpp
    simulation/truth_banks.cpp
    simulation/ut_encoder.cpp
    simulation/ut_response.cpp
    simulation/velo_response.cpp
    toy_tracks.cpp
  USES winnow_host Boost::headers)

if(WINNOW_HEPMC AND HEPMC_LIBRARY AND HEPMC_HEADERS)
  set_source_files_properties(generator/hepmc_reader.cpp PROPERTIES COMPILE_DEFINITIONS WINNOW_HEPMC)
  target_include_directories(winnow_input SYSTEM PRIVATE ${HEPMC_HEADERS})
  target_link_libraries(winnow_input PRIVATE ${HEPMC_LIBRARY})
endif()

# Packing a Vector3d into SIMD registers stalls on the stores that made it.
if(NOT WINNOW_SANITIZE)
  set_source_files_properties(
    simulation/interactions.cpp simulation/scifi_response.cpp simulation/transport.cpp simulation/velo_response.cpp
    PROPERTIES COMPILE_OPTIONS "-O3;-fno-tree-slp-vectorize")
endif()
