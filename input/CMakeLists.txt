# The parameter files are compiled in, so that the program runs from anywhere.
winnow_embed(built_in_parameter_files input/parameters.h parameters/*.json)

winnow_library(input
  SOURCES
    ${CMAKE_CURRENT_BINARY_DIR}/built_in_parameter_files.cpp
    detector/built_in_detector.cpp
    detector/ecal_design.cpp
    detector/geometry_record.cpp
    detector/muon_design.cpp
    detector/scifi_design.cpp
    detector/ut_design.cpp
    detector/ut_field_tables.cpp
    detector/velo_design.cpp
    field/dipole.cpp
    field/field_grid.cpp
    field/propagation.cpp
    generator/collisions.cpp
    generator/decay_channels.cpp
    generator/decay_descriptor.cpp
    generator/decay_kinematics.cpp
    generator/decay_table.cpp
    generator/decays.cpp
    generator/generator.cpp
    generator/gun.cpp
    generator/hepmc_reader.cpp
    generator/particle_data.cpp
    generator/production.cpp
    generator/signals.cpp
    parameters.cpp
    random.cpp
    simulation/encoders/ecal_encoder.cpp
    simulation/encoders/muon_encoder.cpp
    simulation/encoders/scifi_encoder.cpp
    simulation/encoders/truth_banks.cpp
    simulation/encoders/ut_encoder.cpp
    simulation/imperfections/imperfections.cpp
    simulation/imperfections/readout_faults.cpp
    simulation/imperfections/specification.cpp
    simulation/outer_detectors.cpp
    simulation/response/ecal_cells.cpp
    simulation/response/ecal_response.cpp
    simulation/response/muon_pads.cpp
    simulation/response/muon_response.cpp
    simulation/response/scifi_response.cpp
    simulation/response/strips.cpp
    simulation/response/ut_response.cpp
    simulation/response/velo_response.cpp
    simulation/simulator.cpp
    simulation/transport/absorbers.cpp
    simulation/transport/interactions.cpp
    simulation/transport/material.cpp
    simulation/transport/transport.cpp
    tuning/dipole_fit.cpp
    tuning/magnet_tuning.cpp
    tuning/noise_tuning.cpp
    tuning/scattering_tuning.cpp
    tuning/toy_tracks.cpp
  USES winnow_host Boost::headers)

if(WINNOW_HEPMC AND HEPMC_LIBRARY AND HEPMC_HEADERS)
  target_sources(winnow_input PRIVATE generator/hepmc_file.cpp)
  set_source_files_properties(generator/hepmc_file.cpp generator/hepmc_reader.cpp PROPERTIES COMPILE_DEFINITIONS WINNOW_HEPMC)
  target_include_directories(winnow_input SYSTEM PRIVATE ${HEPMC_HEADERS})
  find_package(Boost CONFIG REQUIRED COMPONENTS iostreams)
  target_link_libraries(winnow_input PRIVATE ${HEPMC_LIBRARY} Boost::iostreams)
else()
  message(STATUS "Building without HepMC3")
endif()

# Packing a Vector3d into SIMD registers stalls on the stores that made it.
if(NOT WINNOW_SANITIZE AND NOT WINNOW_SANITIZE_THREADS)
  set_source_files_properties(
    simulation/transport/interactions.cpp simulation/response/scifi_response.cpp simulation/transport/transport.cpp simulation/response/velo_response.cpp
    PROPERTIES COMPILE_OPTIONS "-O3;-fno-tree-slp-vectorize")
endif()
