#include "checker/validators/signal_tally.h"

#include <algorithm>
#include <cmath>

#include "checker/masses.h"
#include "checker/validators/categories.h"
#include "device/event_model/units.h"

namespace winnow::checker {
namespace {

/// Line 0 is that of flagged events, and selects nothing.
constexpr std::size_t first_selection_line = 1;

bool is_charged_daughter(const TreeParticle& member) { return !member.has_decayed && member.charge != 0; }

/// Whether each charged daughter is reconstructible. One without hits is not among the `particles`.
bool has_all_daughters(std::span<const TreeParticle> signal, std::span<const TrueParticle> particles) {
  return std::ranges::all_of(signal, [&](const TreeParticle& member) {
    if (!is_charged_daughter(member)) return true;
    const auto it = std::ranges::find(particles, member.key, &TrueParticle::key);
    return it != particles.end() && it->has_scifi && (it->has_velo || it->has_ut) && is_in_acceptance(*it);
  });
}

double lifetime_ps(const TreeParticle& head, const TreeParticle& daughter) {
  constexpr double light_mm_per_ps = 0.299792458;
  const auto* const known = std::ranges::find(kind::long_lived, std::abs(head.pid), &Kind::pid);
  if (known == kind::long_lived.end()) return 0;
  return (daughter.origin[2] - head.origin[2]) * known->mass / head.momentum[2] / light_mm_per_ps;
}

}  // namespace

SignalTracks::SignalTracks(std::span<const TreeParticle> signal, const EventTruth& truth,
                           std::span<const ReconstructedTrack> tracks)
    : is_reconstructible(has_all_daughters(signal, truth.particles)), is_signal_(tracks.size()) {
  if (signal.size() > 1) {
    parent_pt_gev = std::hypot(signal[0].momentum[0], signal[0].momentum[1]) / GeV;
    parent_lifetime_ps = lifetime_ps(signal[0], signal[1]);
  }
  for (const TrackType type : {TrackType::velo, TrackType::long_track, TrackType::downstream}) {
    for (const Matching::Particle& particle : truth.matcher.match(tracks, type).particles) {
      const auto member = std::ranges::find(signal, particle.truth->key, &TreeParticle::key);
      if (member == signal.end() || !is_charged_daughter(*member)) continue;
      for (const Match& match : particle.matches) is_signal_[match.track - tracks.data()] = true;
    }
  }
}

bool SignalTracks::holds(const std::vector<int>& tracks) const {
  return !tracks.empty() && std::ranges::all_of(tracks, [&](int track) { return is_signal_.at(track); });
}

std::vector<TreeParticle> read_signal(std::span<const Bank> banks) {
  std::vector<TreeParticle> signal = read_particle_tree(banks).value_or(ParticleTree{}).particles;
  std::erase_if(signal, [](const TreeParticle& particle) { return !particle.is_signal; });
  return signal;
}

SignalTally::SignalTally(std::span<const std::string> lines) : lines_(lines), rows_(lines.size() + 1) {}

void SignalTally::add(const SignalTracks& signal, const ReconstructedEvent& event) {
  std::vector<bool> fired(rows_.size());
  std::vector<bool> fired_on_signal(rows_.size());
  for (const auto& [line, tracks] : event.selected) {
    fired.at(line) = fired.back() = true;
    if (signal.holds(tracks)) fired_on_signal[line] = fired_on_signal.back() = true;
  }
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    rows_[row].all_events.count(fired[row]);
    if (!signal.is_reconstructible) continue;
    rows_[row].reconstructible.count(fired[row]);
    rows_[row].on_signal.count(fired_on_signal[row]);
    const auto curve = [&](const Variable& variable) { return &curves_.of("line_efficiency", variable, name_of(row)); };
    curve(against::parent_pt)->count(signal.parent_pt_gev, fired_on_signal[row]);
    curve(against::parent_lifetime)->count(signal.parent_lifetime_ps, fired_on_signal[row]);
  }
}

void SignalTally::merge(const SignalTally& other) {
  curves_.merge(other.curves_);
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    rows_[row].all_events.merge(other.rows_.at(row).all_events);
    rows_[row].reconstructible.merge(other.rows_[row].reconstructible);
    rows_[row].on_signal.merge(other.rows_[row].on_signal);
  }
}

void SignalTally::summarise(Summary& summary) const {
  curves_.summarise(summary);
  FigureTable table{.name = "line_efficiency",
                    .title = "line efficiency",
                    .columns = {{"all_events", Style::counts_and_percent},
                                {"reconstructible", Style::counts_and_percent},
                                {"on_signal", Style::counts_and_percent}}};
  for (std::size_t line = first_selection_line; line < rows_.size(); ++line) {
    const Row& row = rows_[line];
    table.rows.push_back(
        {name_of(line), {row.all_events.figure(), row.reconstructible.figure(), row.on_signal.figure()}});
  }
  summary.headlines.emplace_back("signal_efficiency", rows_.back().on_signal.figure());
  summary.tables.push_back(table);
}

}  // namespace winnow::checker
