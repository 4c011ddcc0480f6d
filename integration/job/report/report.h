// What a run has found, and the JSON of --report.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "integration/benchmark/benchmark.h"
#include "integration/job/report/input_account.h"
#include "integration/job/simulated_process.h"
#include "stream/batch.h"
#include "stream/results/tally.h"

namespace winnow {

/// The rate of bunch crossings, which a trigger has to keep up with.
inline constexpr double crossing_rate_hz = 30e6;
inline constexpr double crossing_rate_khz = crossing_rate_hz / 1e3;

class Checker;

struct Throughput {
  std::int64_t events;  // with repetitions
  double seconds;
  int streams;
  BatchCounts batches;
  /// Only from `bench`.
  std::optional<Benchmark> benchmark;

  double hertz() const { return seconds > 0 ? static_cast<double>(events) / seconds : 0; }
};

/// Who did the work, if not one process alone.
struct FarmAccount {
  int ranks = 1;
  int stopped_ranks = 0;
  /// That of any rank, or 0.
  int stopping_signal = 0;
  /// Only with a server.
  std::optional<std::int64_t> served_events;
  std::string server_failure;
};

struct Report {
  static constexpr int format_version = 1;

  const RunSettings& settings;
  const Trigger& trigger;
  const Tally& tally;
  const Throughput& throughput;
  const InputAccount& input;
  const FarmAccount& farm;
  /// Null unless the run was compared with the truth.
  const Checker* checker;
  /// The files of events that a stop has left under a partial name.
  std::vector<std::string> partial_paths;
  SampleKind sample_kind;

  /// Whether a share of the events means a rate.
  bool has_rates() const { return sample_kind == SampleKind::minimum_bias; }
  /// What so many of the events read would be at the rate of bunch crossings.
  double rate_khz(double events) const;
  /// The binomial error of that rate.
  double rate_error_khz(std::int64_t events) const;
  /// What the user should know although the run went through, one line each. The trigger's notes are not among them,
  /// since the user has heard those before the run.
  std::vector<std::string> warnings() const;
  /// The warnings, and where any partial files are.
  std::vector<std::string> last_words() const;
  /// Its digests are 0 unless the settings wanted them.
  std::string json() const;
};

}  // namespace winnow
