#include "checker/validators/electron_tally.h"

#include "checker/truth/track_owners.h"
#include "device/event_model/units.h"

namespace winnow::checker {

void ElectronTally::Row::add(const ReconstructedTrack& track) {
  identified.count(track.is_electron);
  energy_over_p.add(track.energy_over_p);
}

void ElectronTally::add(const Matching& long_tracks) {
  static constexpr Variable energy_over_p{"E/p", 0, 2, 25};
  for (int index = 0; const TrueParticle* const owner : owners_behind_scifi(long_tracks)) {
    const ReconstructedTrack& track = *long_tracks.tracks[index++].track;
    if (!track.is_in_ecal) continue;
    if (owner == nullptr) {
      rows_[ghosts].add(track);
      continue;
    }
    const TrueParticle& truth = *owner;
    rows_[truth.is_electron() ? electrons : truth.is_pion() ? pions : others].add(track);
    if (truth.is_electron() && truth.from_b) rows_[electrons_from_b].add(track);
    if (!truth.is_electron() && !truth.is_pion()) continue;
    const char* const series = truth.is_electron() ? "electrons" : "pions";
    curves_.of("electron_id", against::p, series).count(momentum(track) / GeV, track.is_electron);
    curves_.of("energy_over_p", energy_over_p, series).fill(track.energy_over_p);
  }
}

void ElectronTally::merge(const ElectronTally& other) {
  curves_.merge(other.curves_);
  for (int row = 0; row < row_count; ++row) {
    rows_[row].identified.merge(other.rows_[row].identified);
    rows_[row].energy_over_p.merge(other.rows_[row].energy_over_p);
  }
}

void ElectronTally::summarise(Summary& summary) const {
  curves_.summarise(summary);
  constexpr std::array<const char*, row_count> names{"electrons", "electrons_fromB", "pions", "others", "ghosts"};
  FigureTable table{
      .name = "electron_id",
      .title = "electron identification",
      .columns = {{"identified", Style::counts_and_percent}, {"median_E/p", Style::number}, {"width", Style::number}}};
  for (int row = 0; row < row_count; ++row) {
    const auto& [identified, energy_over_p] = rows_[row];
    table.rows.push_back({names[row], {identified.figure(), energy_over_p.median(), energy_over_p.width()}});
  }
  summary.tables.push_back(table);
}

}  // namespace winnow::checker
