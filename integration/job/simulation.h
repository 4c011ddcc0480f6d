// The work of `winnow simulate`.
#pragma once

#include <optional>

#include "input/generator/generator.h"
#include "input/simulation/imperfections/imperfection_settings.h"
#include "integration/job/notices.h"
#include "integration/trigger/detector_choice.h"

namespace winnow {

struct SimulationSettings {
  static constexpr std::int64_t max_events = 1'000'000'000'000;
  static constexpr std::int64_t max_seed = 4'000'000'000;
  static constexpr std::int64_t max_threads = 1024;
  static constexpr double max_collisions = 200;

  GeneratorSettings generator;
  DetectorChoice detector;
  ImperfectionSettings imperfections;
  bool is_magnet_off = false;
  std::int64_t events = 1000;
  std::int64_t seed = 1;
  /// 0 is one for each core.
  std::int64_t threads = 0;
  /// A path, or - for standard output.
  std::string output_file;
  std::string hepmc_file;
};

/// After a request to stop there are fewer events than were asked for, under a partial name.
struct SimulatedFile {
  std::int64_t events;
  std::string path;
};

SimulatedFile simulate_to_file(const SimulationSettings& settings, const Notices& notices);

/// The line that tells a user what a signal has left of the file.
std::string stopped_message(const SimulatedFile& file);

}  // namespace winnow
