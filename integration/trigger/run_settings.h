// What a user asks of a run, from the command line or from Python.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/system/compression.h"

namespace winnow {

/// What a run gives besides its files and its report.
enum class Task {
  run,
  /// The comparison with the truth.
  check,
  /// The speed with the input in memory.
  bench,
  /// The objects of every event.
  objects,
};

/// A number that is 0 was not given, and is left to the back end or the command.
struct RunSettings {
  static constexpr const char* default_sequence = "hlt1_pp";
  /// A slot's 32-bit block number reaches this far.
  static constexpr std::int64_t max_pool_megabytes = 256 * 1024 - 1;
  static constexpr std::int64_t max_streams = 1024;
  static constexpr std::int64_t max_repetitions = 1'000'000'000;
  static constexpr std::int64_t max_events_per_batch = 100'000;
  static constexpr std::int64_t max_word = 0xFFFF'FFFF;
  static constexpr std::int64_t not_given = -1;
  static constexpr int max_device = 1023;
  static constexpr double min_server_timeout_s = 0.01;
  static constexpr double max_wait_s = 86'400;

  /// They take time, so they are made only for a report.
  bool wants_digests() const { return returns_report || !report_file.empty() || !page_file.empty(); }

  /// The words after `winnow`, for the report.
  std::vector<std::string> command;
  std::string input;
  std::string geometry_folder;
  std::string parameter_folder;
  std::string sequence;
  std::string configuration_file;
  std::vector<std::string> property_settings;
  /// The first two words of HltDecReports, for which 0 is a value.
  std::int64_t encoding_key = not_given;
  std::int64_t tck = not_given;
  std::int64_t max_events = 0;
  std::int64_t streams = 0;
  std::int64_t repetitions = 0;
  std::int64_t events_per_batch = 0;
  std::int64_t pool_megabytes = 0;
  std::vector<int> devices{0};
  bool ignores_checksums = false;
  std::string output_file;
  Codec output_codec = Codec::plain;
  std::string saved_configuration_file;
  std::string report_file;
  std::string dump_folder;
  std::string objects_file;
  std::vector<std::string> object_bounds;
  std::optional<double> control_share;
  std::string page_file;
  std::string overlay_file;
  /// For a check: the lines through which the signal is followed, and a CSV file of offline candidates.
  std::vector<std::string> flow_lines;
  std::string candidates_file;
  std::string monitor_address;
  bool resumes = false;
  std::optional<double> checkpoint_seconds;
  std::string server_address;
  std::optional<double> server_timeout_s;
  std::string key_file;
  /// Set only to make the examples on which a new network is trained.
  bool allows_untrained = false;
  /// Further tables of the sequence to save, dump or export, by name.
  std::vector<std::string> tables;
  /// Whether the caller takes the report's JSON, even without a `report_file`.
  bool returns_report = false;
};

/// Throws UsageError if the settings do not fit together, or do not fit the task.
void check_settings(const RunSettings& run, Task task);

/// Plain for an empty name. Throws UsageError for a codec that the output cannot have.
Codec output_codec_named(const std::string& name);

}  // namespace winnow
