#include "input/generator/decay_table.h"

#include <cmath>
#include <cstdlib>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <unordered_map>

#include "input/generator/decay_channels.h"
#include "input/generator/line_shape.h"
#include "input/generator/particle_data.h"

namespace winnow {
namespace {

struct FinalState {
  double share;
  std::vector<int> daughters;
};
using FinalStates = std::vector<FinalState>;
using Alternatives = std::map<std::string, FinalStates, std::less<>>;

FinalStates all_combinations(const FinalStates& heads, const FinalStates& tails) {
  FinalStates combinations;
  for (const FinalState& head : heads) {
    for (const FinalState& tail : tails) {
      FinalState& both = combinations.emplace_back(head);
      both.share *= tail.share;
      both.daughters.insert(both.daughters.end(), tail.daughters.begin(), tail.daughters.end());
    }
  }
  return combinations;
}

/// Writes out the alternatives, and makes the shares add up to 1.
FinalStates parse(std::string_view channels, const Alternatives& alternatives) {
  FinalStates states;
  double total = 0;
  std::istringstream list{std::string(channels)};
  for (std::string channel; std::getline(list, channel, ';');) {
    std::istringstream words(channel);
    FinalStates variants(1);
    words >> variants[0].share;
    total += variants[0].share;
    for (std::string name; words >> name;) {
      const auto found = alternatives.find(name);
      variants =
          all_combinations(variants, found != alternatives.end() ? found->second : FinalStates{{1, {pid_named(name)}}});
    }
    states.insert(states.end(), variants.begin(), variants.end());
  }
  for (FinalState& state : states) state.share /= total;
  return states;
}

Dynamics dynamics_of(const std::vector<int>& daughters) {
  if (daughters.size() < 3) return Dynamics::phase_space;
  const int last = daughters.back();
  const int second_last = daughters[daughters.size() - 2];
  if (is_hadron(second_last) || charge_of(second_last) == 0) return Dynamics::phase_space;
  if (is_neutrino(last)) return Dynamics::semileptonic;
  return daughters.size() == 3 && last == -second_last ? Dynamics::dalitz : Dynamics::phase_space;
}

class DecayTable {
 public:
  struct Entry {
    FinalStates states;
    WeightedChoice<DecayChannel> channels;
    LineShape shape;
  };

  DecayTable() {
    Alternatives alternatives;
    for (const auto& [parent, channels] : decay_channels()) {
      FinalStates states = parse(channels, alternatives);
      (parent.starts_with('<') ? alternatives[std::string(parent)] : entries_[pid_named(parent)].states) = states;
    }
    for (auto& [pid, entry] : entries_) {
      for (const FinalState& state : entry.states) {
        DecayChannel channel{state.daughters, dynamics_of(state.daughters), 0};
        for (const int daughter : state.daughters) channel.lightest_parent += lowest_mass(daughter);
        entry.channels.add(state.share, channel);
      }
      const ParticleData& data = *find_particle_data(pid);
      entry.shape = {data.mass, data.width, lowest_mass(pid)};
    }
  }

  /// A resonance stays heavy enough for its first channel.
  double lowest_mass(int pid) const {
    constexpr double min_release = 5;  // MeV
    const ParticleData& data = *find_particle_data(pid);
    if (data.width == 0) return data.mass;
    double threshold = min_release;
    for (const int daughter : (*this)[pid].states.front().daughters) threshold += mass_of(daughter);
    return std::max(threshold, data.mass - LineShape::cutoff_widths * data.width);
  }

  const Entry& operator[](int pid) const {
    const auto found = entries_.find(std::abs(pid));
    if (found == entries_.end()) throw std::logic_error("no decays of the particle " + std::to_string(pid));
    return found->second;
  }

 private:
  std::unordered_map<int, Entry> entries_;
};

const DecayTable& decay_table() {
  static const DecayTable table;
  return table;
}

}  // namespace

int pid_named(std::string_view name) {
  const std::optional<int> pid = find_pid(name);
  if (!pid) throw std::logic_error("there is no particle " + std::string(name));
  return *pid;
}

const WeightedChoice<DecayChannel>& channels_of(int pid) { return decay_table()[pid].channels; }

double lowest_mass_of(int pid) { return decay_table().lowest_mass(pid); }

double draw_mass(int pid, Random& random) {
  const ParticleData* data = find_particle_data(pid);
  if (data == nullptr) return mass_of(pid);
  if (data->width == 0) return data->mass;
  return decay_table()[pid].shape.draw(random);
}

}  // namespace winnow
