// Our own truth banks. LHCb's hold only particles with tracker hits; these add neutrals, decay trees, and links to ECAL
// cells and muon hits. docs/simulation.md has the layout.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "host/banks/bank.h"

namespace winnow {

struct TreeParticle {
  static constexpr std::int32_t no_mother = -1;

  std::int32_t key;         // the same as in LHCb's truth banks
  std::int32_t mother_key;  // the mother is in the tree too, and comes first
  std::int32_t pid;
  std::uint16_t collision;  // its index among the true vertices
  std::int8_t charge;
  /// Part of the decay that the sample was generated for, its head included.
  bool is_signal;
  /// Whether it is a signal particle whose daughters are signal too. The other signal particles are the final state.
  bool has_decayed;
  std::array<float, 3> origin;    // mm
  std::array<float, 3> momentum;  // MeV, at the origin
};

struct TreeEcalLink {
  std::int32_t key;
  std::uint32_t cell_index;
  float energy;  // MeV that the particle left in the cell
};

struct TreeMuonLink {
  std::int32_t key;
  std::uint32_t tile_id;
};

struct ParticleTree {
  std::vector<TreeParticle> particles;  // by rising key
  std::vector<TreeEcalLink> ecal_links;
  std::vector<TreeMuonLink> muon_links;
};

inline constexpr int particle_tree_version = 1;

/// The stream of bytes that is cut into the banks.
std::vector<std::byte> encode_particle_tree(const ParticleTree& tree);

/// Nothing if the event has no such banks, as in LHCb's own files. Throws if they are bad.
std::optional<ParticleTree> read_particle_tree(std::span<const Bank> banks);

}  // namespace winnow
