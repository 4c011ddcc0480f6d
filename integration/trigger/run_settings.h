// What a user asks of a run, from the command line or from Python.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/system/compression.h"

namespace winnow {

/// A number that is 0 was not given, and is left to the back end or the command.
struct RunSettings {
  static constexpr const char* default_sequence = "hlt1_pp";
  /// A slot's 32-bit block number reaches this far.
  static constexpr std::int64_t most_pool_megabytes = 256 * 1024 - 1;

  /// They take time, so they are made only for a report.
  bool wants_digests() const { return !report_file.empty() || !page_file.empty(); }

  /// The words after `winnow`, for the report.
  std::vector<std::string> command;
  std::string input;
  std::string geometry_folder;
  std::string parameter_folder;
  std::string sequence;
  std::string configuration_file;
  std::vector<std::string> property_settings;
  std::int64_t most_events = 0;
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
  std::string monitor_address;
  bool resumes = false;
  std::optional<double> checkpoint_seconds;
  std::string server_address;
  std::optional<double> server_timeout_s;
  std::string key_file;
};

}  // namespace winnow
