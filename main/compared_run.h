// What `winnow compare` takes from a report.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace winnow {

/// Names and values, in the order of the file.
template <class Value>
using Entries = std::vector<std::pair<std::string, Value>>;

template <class Value>
std::optional<Value> value_of(const Entries<Value>& entries, const std::string& name) {
  const auto entry = std::ranges::find(entries, name, &Entries<Value>::value_type::first);
  return entry == entries.end() ? std::nullopt : std::optional(entry->second);
}

struct ComparedRun {
  /// What two runs over the same events must share, whatever they ran on.
  struct Result {
    std::string sequence;
    Entries<std::string> events;
    Entries<std::string> stages;
    Entries<std::string> lines;
    std::string digest;
  };

  /// Throws if the file is no report.
  static ComparedRun read(const std::string& path);

  std::string path;
  std::string backend;
  std::string hardware;
  Result result;

  /// All else that may account for its speed. A setting that the report does not record is missing.
  Entries<std::string> settings;
  bool records_its_run = false;
  int device_count = 1;

  double throughput_hz = 0;
  // The rest is from `bench`.
  std::vector<double> staged_hz;
  std::vector<double> end_to_end_hz;
  std::optional<double> watts;
  std::optional<double> events_per_joule;
  Entries<double> algorithm_microseconds;
};

/// How two runs' results differ, one line each.
std::vector<std::string> differences(const ComparedRun::Result& a, const ComparedRun::Result& b);

}  // namespace winnow
