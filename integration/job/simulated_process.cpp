#include "integration/job/simulated_process.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <stdexcept>
#include <utility>

#include "host/truth/particle_tree.h"
#include "input/generator/particle_data.h"
#include "input/generator/signals.h"

namespace winnow {
namespace {

/// No descriptor is longer, and damaged truth must not make the search through it slow.
constexpr std::size_t max_described_particles = 1000;

std::string descriptor_of(const TreeParticle& particle, std::span<const TreeParticle> signal, bool is_conjugate) {
  const int pid = is_conjugate ? antiparticle_of(particle.pid) : particle.pid;
  std::string text = pdg::name_of(pid).empty() ? "own" : std::string(pdg::name_of(pid));
  const char* separator = " -> ";
  for (const TreeParticle& daughter : signal) {
    if (daughter.mother_key != particle.key || daughter.key <= particle.key) continue;
    const std::string branch = descriptor_of(daughter, signal, is_conjugate);
    text += std::exchange(separator, " ") + (branch.find(' ') == std::string::npos ? branch : '(' + branch + ')');
  }
  return text;
}

SimulatedProcess process_in(std::vector<TreeParticle> signal) {
  std::erase_if(signal, [](const TreeParticle& particle) { return !particle.is_signal; });
  if (signal.empty()) return {.name = "minbias"};
  signal.resize(std::min(signal.size(), max_described_particles));
  SimulatedProcess process{.decay = descriptor_of(signal.front(), signal, signal.front().pid < 0)};
  for (const auto& [name, descriptor] : named_processes()) {
    if (descriptor == process.decay || descriptor == '[' + process.decay + "]cc") process.name = name;
  }
  return process;
}

std::optional<SampleKind> kind_of_first_event(MdfReader& input) {
  const MdfRecord* const record = input.peek_unpacked(0);
  if (record == nullptr) return std::nullopt;
  const std::optional<SimulatedProcess> process = simulated_process(record->events()[0].banks());
  if (!process) return std::nullopt;
  return process->decay.empty() ? SampleKind::minimum_bias : SampleKind::signal;
}

}  // namespace

std::optional<SimulatedProcess> simulated_process(RawEvent event) {
  try {
    std::optional<ParticleTree> tree = read_particle_tree(event);
    return tree ? std::optional(process_in(std::move(tree->particles))) : std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

SampleKind kind_of_sample(MdfReader& input, const std::vector<std::string>& paths) {
  const std::optional<SampleKind> first = kind_of_first_event(input);
  if (!first) return SampleKind::minimum_bias;
  for (const std::string& path : std::set(paths.begin(), paths.end())) {
    if (path == paths.front() || path == "-" || !std::filesystem::is_regular_file(path)) continue;
    // The run will meet any damage again, and report it.
    MdfReader file({path}, [](const Damage& /*damage*/) {});
    if (kind_of_first_event(file).value_or(*first) != first) return SampleKind::mixed;
  }
  return *first;
}

}  // namespace winnow
