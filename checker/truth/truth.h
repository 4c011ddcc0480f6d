// What really happened in a simulated event, from its truth banks.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "host/banks/bank.h"

namespace winnow::checker {

/// Indexes the arrays that have an entry for each tracking detector.
enum Tracker : int { velo, ut, scifi, tracker_count };

struct TrueParticle {
  std::int32_t key;
  std::int32_t mother_key;  // its own key if it has no mother
  std::int32_t pid;
  std::int32_t mother_pid;
  float p;
  float pt;
  float eta;
  float phi;
  std::array<float, 3> origin;
  float charge;
  // Whether it left enough hits to be reconstructed in each tracker. Long means in both the Velo and the SciFi.
  bool is_long;
  bool has_velo;
  bool has_ut;
  bool has_scifi;
  bool from_b;
  bool from_strange;
  bool from_signal;
  std::array<std::vector<std::uint32_t>, tracker_count> lhcb_ids;  // with the new detector tags, whichever the file has

  bool is_electron() const { return pid == 11 || pid == -11; }
  bool is_pion() const { return pid == 211 || pid == -211; }
  bool is_muon() const { return pid == 13 || pid == -13; }
};

struct TrueVertex {
  int track_count;
  double x;
  double y;
  double z;
};

/// Throws if the event has no such banks, or bad ones.
std::vector<TrueParticle> read_true_particles(std::span<const Bank> banks);

/// Empty for an event without vertex banks, as in some files that have true particles. Throws if the banks are bad.
std::vector<TrueVertex> read_true_vertices(std::span<const Bank> banks);

}  // namespace winnow::checker
