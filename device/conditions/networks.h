// The small networks, and the tables of their inputs. scripts/train.py fits them.
#pragma once

#include <array>

#include "device/event_model/calo.h"
#include "device/event_model/tracks.h"
#include "device/event_model/two_track_vertices.h"

namespace winnow {

/// One hidden layer, whose units are linear between 0 and a ceiling. It never falls with an input whose weights are
/// not negative, if the output's weights are not either.
template <int Inputs, int Units>
struct Network {
  static constexpr float ceiling = 6;

  std::array<std::array<float, Inputs>, Units> weights;
  std::array<float, Units> biases;
  std::array<float, Units> output_weights;
  float output_bias;
};

/// One row for each short Velo track.
struct VeloFeatures : Table {
  static constexpr int count = 14;

  WINNOW_TABLE(VeloFeatures, velo_track_capacity);
  WINNOW_COLUMN(int, track);
  WINNOW_COLUMNS(float, value, count);
};

/// One row for each seed, before the clones are removed.
struct SeedFeatures : Table {
  static constexpr int count = 11;

  WINNOW_TABLE(SeedFeatures, seed_capacity);
  WINNOW_COLUMNS(float, value, count);
};

/// One row for each match of a seed with a Velo track.
struct LongFeatures : Table {
  static constexpr int count = 18;

  WINNOW_TABLE(LongFeatures, match_capacity);
  WINNOW_COLUMNS(float, value, count);
};

/// One row for each seed that was pointed at the UT.
struct DownstreamFeatures : Table {
  static constexpr int count = 14;

  WINNOW_TABLE(DownstreamFeatures, seed_capacity);
  WINNOW_COLUMNS(float, value, count);
};

/// One row for each track that passes IsMuon.
struct MuonFeatures : Table {
  static constexpr int count = 12;

  WINNOW_TABLE(MuonFeatures, long_track_capacity);
  WINNOW_COLUMN(int, track);
  WINNOW_COLUMNS(float, value, count);
};

/// One row for each track whose E/p could be an electron's.
struct ElectronFeatures : Table {
  static constexpr int count = 14;

  WINNOW_TABLE(ElectronFeatures, long_track_capacity);
  WINNOW_COLUMN(int, track);
  WINNOW_COLUMNS(float, value, count);
};

/// One row for each cluster that could be a photon. The networks' x and y point away from the beam.
struct PhotonFeatures : Table {
  static constexpr int count = 14;

  WINNOW_TABLE(PhotonFeatures, cluster_capacity);
  WINNOW_COLUMN(int, cluster);
  /// The energy in the 3×3 cells around the seed, in MeV.
  WINNOW_COLUMN(float, energy);
  WINNOW_COLUMNS(float, value, count);
  /// The inputs with x and y exchanged, from which the position network gives y.
  WINNOW_COLUMNS(float, transposed, count);
};

/// One row for each vertex.
struct TwoTrackFeatures : Table {
  static constexpr int count = 8;

  WINNOW_TABLE(TwoTrackFeatures, TwoTrackVertices::planned_capacity);
  WINNOW_COLUMNS(float, value, count);
};

/// One row for each vertex: how much it looks like part of a heavy hadron's decay, from 0 to 1.
struct TwoTrackScores : Table {
  WINNOW_TABLE(TwoTrackScores, TwoTrackVertices::planned_capacity);
  WINNOW_COLUMN(float, score);
};

struct Networks {
  Network<VeloFeatures::count, 24> velo_tracks;
  Network<SeedFeatures::count, 24> seeds;
  Network<LongFeatures::count, 32> long_tracks;
  Network<LongFeatures::count, 32> long_tracks_without_ut;
  Network<DownstreamFeatures::count, 24> downstream_tracks;
  Network<MuonFeatures::count, 12> muons;
  Network<ElectronFeatures::count, 24> electrons;
  /// The logarithm of a photon's energy over that in the 3×3 cells, and its x from the seed's centre in cells.
  Network<PhotonFeatures::count, 16> photon_energy;
  Network<PhotonFeatures::count, 16> photon_position;
  Network<TwoTrackFeatures::count, 16> two_track;
};

}  // namespace winnow
