#include "checker/validators/momentum_tally.h"

#include <algorithm>
#include <cmath>

#include "checker/validators/categories.h"
#include "device/event_model/units.h"

namespace winnow::checker {

void MomentumTally::add(const Matching& long_tracks) {
  const Category& category = main_category(TrackType::long_track);
  Curve& error_by_p = curves_.of("momentum_resolution", against::p, "long");
  Curve& error_by_eta = curves_.of("momentum_resolution", against::eta, "long");
  Curve& miss_by_pt = curves_.of("ip_resolution", against::pt, "long");
  for (const Matching::Particle& particle : long_tracks.particles) {
    const auto& [truth, hits, matches] = particle;
    if (matches.empty() || !category.holds(traits_of(*truth))) continue;
    const ReconstructedTrack& track = particle.purest_track();
    const auto* next_start = std::upper_bound(bin_starts_gev.begin() + 1, bin_starts_gev.end(), double{truth->p} / GeV);
    Bin& bin = bins_[next_start - bin_starts_gev.begin() - 1];
    const double relative_error = momentum(track) / truth->p - 1;
    bin.relative_error.add(relative_error);
    error_by_p.add(truth->p / GeV, relative_error);
    error_by_eta.add(truth->eta, relative_error);
    bin.wrong_charge.count(track.qop * truth->charge < 0);
    if (track.qop_variance == 0) continue;
    bin.pull.add((std::abs(track.qop) - 1 / truth->p) / std::sqrt(track.qop_variance));
    for (const auto& [distance, sigma] : misses_of(track, *truth)) {
      bin.miss.add(distance);
      miss_by_pt.add(truth->pt / GeV, distance);
      bin.miss_pull.add(distance / sigma);
    }
  }
}

void MomentumTally::Bin::merge(const Bin& other) {
  relative_error.merge(other.relative_error);
  wrong_charge.merge(other.wrong_charge);
  pull.merge(other.pull);
  miss.merge(other.miss);
  miss_pull.merge(other.miss_pull);
}

void MomentumTally::merge(const MomentumTally& other) {
  curves_.merge(other.curves_);
  for (std::size_t i = 0; i < bins_.size(); ++i) bins_[i].merge(other.bins_[i]);
}

Ratio MomentumTally::wrong_charges() const {
  Ratio all;
  for (const Bin& bin : bins_) all.merge(bin.wrong_charge);
  return all;
}

void MomentumTally::summarise(Summary& summary) const {
  curves_.summarise(summary);
  FigureTable table{.name = "long_momentum",
                    .title = "long momentum, dp/p",
                    .columns = {{"resolution", Style::percent},
                                {"median", Style::percent},
                                {"wrong_charge", Style::counts_and_percent},
                                {"pull_width", Style::number},
                                {"ip_resolution", Style::micrometres},
                                {"ip_pull_width", Style::number}}};
  const auto add_row = [&](const std::string& name, const Bin& bin) {
    table.rows.push_back({name,
                          {bin.relative_error.width(), bin.relative_error.median(), bin.wrong_charge.figure(),
                           bin.pull.width(), bin.miss.width(), bin.miss_pull.width()}});
  };

  Bin all;
  for (const Bin& bin : bins_) all.merge(bin);
  add_row("all", all);
  for (std::size_t i = 0; i < bins_.size(); ++i) {
    const std::string start = std::to_string(bin_starts_gev[i]);
    const bool is_last = i + 1 == bins_.size();
    add_row((is_last ? "P>" + start : start + "<P<" + std::to_string(bin_starts_gev[i + 1])) + "GeV", bins_[i]);
  }

  const std::vector<Figure>& overall = table.rows[0].figures;
  summary.headlines.emplace_back("long_dp_over_p_resolution", overall[0]);
  summary.headlines.emplace_back("long_dp_over_p_median", overall[1]);
  summary.headlines.emplace_back("long_wrong_charge", overall[2]);
  summary.tables.push_back(table);
}

}  // namespace winnow::checker
