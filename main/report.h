// What a run tells its user: on the terminal, and as JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/backend/runtime.h"
#include "integration/benchmark/benchmark.h"
#include "main/input_account.h"
#include "stream/batch.h"
#include "stream/results/tally.h"

namespace winnow {

/// The rate of bunch crossings, which a trigger has to keep up with.
inline constexpr double crossing_rate_hz = 30e6;

struct RunSettings;
struct StreamSettings;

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
  const StreamSettings& stream_settings;
  const DeviceInfo& device;
  const Sequence& sequence;
  const Tally& tally;
  const Throughput& throughput;
  const InputAccount& input;
  const FarmAccount& farm;
  std::uint32_t configuration_key;
  /// About the settings. The user has heard them before the run.
  const std::vector<std::string>& notes;
  std::vector<std::string> check_warnings;

  void print() const;
  /// What the user should know although the run went through, one line each, but for the `notes`.
  std::vector<std::string> warnings() const;
  /// `physics` is the checker's JSON, or empty.
  std::string json(const std::string& physics) const;
};

}  // namespace winnow
