#include "checker/validators/track_tally.h"

#include <algorithm>
#include <cmath>

#include "checker/validators/categories.h"
#include "device/event_model/units.h"
#include "host/reports/track_dumps.h"

namespace winnow::checker {
namespace {

/// Whether the track has the p and pT that most selections start from.
bool is_fast(const ReconstructedTrack& track) {
  return std::isfinite(momentum(track)) && momentum(track) > 3 * GeV && transverse_momentum(track) > 500 * MeV;
}

/// The hit efficiency is for the detector that a type of track adds.
Tracker last_tracker(TrackType type) {
  if (type == TrackType::velo) return velo;
  return type == TrackType::upstream ? ut : scifi;
}

std::string prefixed(TrackType type, std::string_view rest) { return std::string(name_of(type)).append(rest); }

}  // namespace

TrackTally::TrackTally(TrackType type) : type_(type), rows_(categories(type).size()) {}

void TrackTally::add(const Matching& event) {
  for (const auto& [track, is_malformed, is_ghost] : event.tracks) {
    malformed_.count(is_malformed);
    ghosts_.count(is_ghost);
    if (is_fast(*track)) fast_ghosts_.count(is_ghost);
  }
  add_particles(event);
  if (type_ != TrackType::upstream && type_ != TrackType::seed) add_to_curves(event);
}

void TrackTally::add_to_curves(const Matching& event) {
  const auto occupancy = static_cast<double>(
      std::ranges::count_if(event.particles, [](const Matching::Particle& it) { return it.truth->has_velo; }));
  const auto curves_of = [&](std::string_view measure) {
    const auto of = [&](const Variable& variable) { return &curves_.of(measure, variable, name_of(type_)); };
    return std::array{of(against::p), of(against::pt), of(against::eta), of(against::phi), of(against::occupancy)};
  };
  const auto count = [](const auto& curves, std::array<double, 5> places, bool passes) {
    for (std::size_t i = 0; i < places.size(); ++i) curves.at(i)->count(places.at(i), passes);
  };

  const auto efficiency = curves_of("efficiency");
  for (const auto& [truth, hits, matches] : event.particles) {
    if (!main_category(type_).holds(traits_of(*truth))) continue;
    count(efficiency, {truth->p / GeV, truth->pt / GeV, truth->eta, truth->phi, occupancy}, !matches.empty());
  }
  // A Velo track's momentum is infinite, and so in no bin.
  const auto ghost_rate = curves_of("ghost_rate");
  for (const auto& [track, is_malformed, is_ghost] : event.tracks) {
    const double eta = std::asinh(1 / std::hypot(double{track->tx}, double{track->ty}));
    count(ghost_rate,
          {momentum(*track) / GeV, transverse_momentum(*track) / GeV, eta, std::atan2(track->ty, track->tx), occupancy},
          is_ghost);
  }
}

void TrackTally::add_particles(const Matching& event) {
  const Tracker tracker = last_tracker(type_);
  std::vector<Traits> traits;
  traits.reserve(event.particles.size());
  for (const Matching::Particle& particle : event.particles) traits.push_back(traits_of(*particle.truth));

  for (auto row = rows_.begin(); const Category& category : categories(type_)) {
    Ratio found;
    for (std::size_t i = 0; i < traits.size(); ++i) {
      if (!category.holds(traits[i])) continue;
      const auto& [truth, hits, matches] = event.particles[i];
      found.count(!matches.empty());
      for (const Match& match : matches) {
        row->clones.count(&match != matches.data());
        row->purity.add(match.purity);
        // A mother and her daughter pool their hits, which can then be more than either has.
        const double own_hits = std::min(match.shared_hits[tracker], hits[tracker]);
        if (hits[tracker] > 0) row->hit_efficiency.add(own_hits / hits[tracker]);
      }
    }
    row->efficiency.merge(found);
    if (const auto efficiency = found.figure().value) row->event_efficiency.add(*efficiency);
    ++row;
  }
}

void TrackTally::merge(const TrackTally& other) {
  curves_.merge(other.curves_);
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    rows_[i].efficiency.merge(other.rows_[i].efficiency);
    rows_[i].event_efficiency.merge(other.rows_[i].event_efficiency);
    rows_[i].clones.merge(other.rows_[i].clones);
    rows_[i].purity.merge(other.rows_[i].purity);
    rows_[i].hit_efficiency.merge(other.rows_[i].hit_efficiency);
  }
  ghosts_.merge(other.ghosts_);
  fast_ghosts_.merge(other.fast_ghosts_);
  malformed_.merge(other.malformed_);
}

void TrackTally::summarise(Summary& summary) const {
  curves_.summarise(summary);
  summarise_efficiencies(summary);
  summarise_ghosts(summary);
}

void TrackTally::summarise_efficiencies(Summary& summary) const {
  FigureTable table{.name = prefixed(type_, "_tracks"),
                    .title = prefixed(type_, " tracks"),
                    .columns = {{"efficiency", Style::counts_and_percent},
                                {"per_event", Style::percent},
                                {"clones", Style::counts_and_percent},
                                {"purity", Style::percent},
                                {"hit_efficiency", Style::percent}}};
  const std::string prefix = prefixed(type_, "_");
  for (auto row = rows_.begin(); const auto& [name, required, headline] : categories(type_)) {
    table.rows.push_back({std::string(name),
                          {row->efficiency.figure(), row->event_efficiency.figure(), row->clones.figure(),
                           row->purity.figure(), row->hit_efficiency.figure()}});
    if (!headline.empty()) summary.headlines.emplace_back(prefix + std::string(headline), row->efficiency.figure());
    if (name == main_category(type_).name) summary.headlines.emplace_back(prefix + "clone_rate", row->clones.figure());
    ++row;
  }
  summary.tables.push_back(table);
}

void TrackTally::summarise_ghosts(Summary& summary) const {
  FigureTable table{.name = prefixed(type_, "_ghosts"),
                    .title = prefixed(type_, " ghosts"),
                    .columns = {{"rate", Style::counts_and_percent}},
                    .rows = {{"all", {ghosts_.figure()}}}};
  summary.headlines.emplace_back(prefixed(type_, "_ghost_rate"), ghosts_.figure());
  if (type_ == TrackType::long_track) {
    table.rows.push_back({"P>3GeV_AND_Pt>500MeV", {fast_ghosts_.figure()}});
    summary.headlines.emplace_back(prefixed(type_, "_ghost_rate_p3_pt05"), fast_ghosts_.figure());
  }
  table.rows.push_back({"malformed", {malformed_.figure()}});
  summary.tables.push_back(table);
}

}  // namespace winnow::checker
