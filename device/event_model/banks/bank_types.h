// LHCb's numbers for the bank types that winnow reads or writes.
#pragma once

namespace winnow::bank_type {

inline constexpr int velo_legacy = 8;
inline constexpr int muon = 13;
inline constexpr int daq = 15;
inline constexpr int odin = 16;
inline constexpr int decision_reports = 17;
inline constexpr int ecal_packed = 21;
inline constexpr int truth_particles = 32;
inline constexpr int truth_vertices = 33;
inline constexpr int time_alignment = 48;
inline constexpr int muon_error = 50;
inline constexpr int test_detector = 51;
inline constexpr int routing_bits = 53;
inline constexpr int selection_reports = 54;
inline constexpr int luminosity_summary = 56;
inline constexpr int velo_superpixels = 63;
inline constexpr int scifi = 64;
inline constexpr int ut = 66;
inline constexpr int ut_error = 68;
inline constexpr int velo_retina = 73;
inline constexpr int calorimeter = 77;
inline constexpr int plume = 84;
inline constexpr int malformed_fragment = 95;

// winnow's own types, which go into a file only inside another bank: see host/banks/own_banks.h.
inline constexpr int particle_tree = 200;
inline constexpr int geometry_record = 201;

}  // namespace winnow::bank_type
