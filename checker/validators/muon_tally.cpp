#include "checker/validators/muon_tally.h"

#include <algorithm>

#include "device/event_model/units.h"

namespace winnow::checker {

void MuonTally::add(const Matching& long_tracks) {
  Curve& muons = curves_.of("muon_id", against::p, "muons");
  Curve& pions = curves_.of("muon_id", against::p, "pions");
  for (const auto& [truth, hits, matches] : long_tracks.particles) {
    if (hits == HitCounts{}) continue;
    rows_[among_all].count(truth->is_muon());
    if (matches.empty()) continue;
    rows_[among_found].count(truth->is_muon());

    const bool is_tagged =
        std::any_of(matches.begin(), matches.end(), [](const Match& match) { return match.track->is_muon; });
    rows_[truth->is_muon() ? efficiency : misidentification].count(is_tagged);
    if (truth->is_muon() || truth->is_pion()) (truth->is_muon() ? muons : pions).count(truth->p / GeV, is_tagged);
    if (truth->is_muon() && truth->from_strange) rows_[from_strange].count(is_tagged);
    if (truth->p > 10 * GeV && truth->is_muon()) rows_[fast_muons].count(is_tagged);
    if (truth->p > 10 * GeV && truth->is_pion()) rows_[fast_pions].count(is_tagged);
    if (truth->is_muon() && truth->from_b) rows_[from_b].count(is_tagged);
  }
  for (const Matching::Track& judged : long_tracks.tracks) {
    if (judged.is_ghost) rows_[ghosts].count(judged.track->is_muon);
  }
}

void MuonTally::merge(const MuonTally& other) {
  curves_.merge(other.curves_);
  for (int row = 0; row < row_count; ++row) rows_[row].merge(other.rows_[row]);
}

void MuonTally::summarise(Summary& summary) const {
  curves_.summarise(summary);
  summary.tables.push_back({.name = "muon_id",
                            .title = "muon identification",
                            .columns = {{"rate", Style::counts_and_percent}},
                            .rows = {{"muons_among_all", {rows_[among_all].figure()}},
                                     {"muons_among_found", {rows_[among_found].figure()}},
                                     {"efficiency", {rows_[efficiency].figure()}},
                                     {"efficiency_strange", {rows_[from_strange].figure()}},
                                     {"efficiency_fromB", {rows_[from_b].figure()}},
                                     {"efficiency_P>10GeV", {rows_[fast_muons].figure()}},
                                     {"misidentification", {rows_[misidentification].figure()}},
                                     {"pions_P>10GeV", {rows_[fast_pions].figure()}},
                                     {"ghosts", {rows_[ghosts].figure()}}}});
}

}  // namespace winnow::checker
