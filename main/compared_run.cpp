#include "main/compared_run.h"

#include <fmt/format.h>

#include "host/system/json_file.h"
#include "integration/job/report/report_file.h"

namespace winnow {
namespace {

using Json = nlohmann::ordered_json;

ComparedRun::Result result_of(const Json& report) {
  const auto count = [](const Json& number) { return std::to_string(number.get<std::int64_t>()); };
  ComparedRun::Result result{.sequence = report.at("sequence"), .digest = report.at("digest")};
  for (const char* name : {"read", "accepted", "flagged"}) {
    result.events.emplace_back(name, count(report.at("events").at(name)));
  }
  for (const auto& [name, digest] : report.at("stage_digests").items()) {
    result.stages.emplace_back(name, digest.get<std::string>());
  }
  for (const auto& [name, line] : report.at("lines").items()) result.lines.emplace_back(name, count(line.at("events")));
  return result;
}

/// Without the name of the report, which always differs.
std::string command_line(const std::vector<std::string>& words) {
  std::string line = "winnow";
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "--report") {
      ++i;
    } else if (!words[i].starts_with("--report=")) {
      line += " " + words[i];
    }
  }
  return line;
}

Entries<std::string> settings_of(const Json& report) {
  Entries<std::string> settings;
  const auto add = [&](const std::string& name, const Json& value) {
    settings.emplace_back(name, value.is_string() ? value.get<std::string>() : value.dump());
  };
  const Json run = report.value("run", Json::object());
  for (const auto& [name, value] : run.get_ref<const Json::object_t&>()) {
    add(name, name == "command" ? Json(command_line(value)) : value);
  }
  for (const char* name : {"configuration_key", "ranks", "served_events"}) {
    if (report.contains(name)) add(name, report.at(name));
  }
  if (!report.value("stopped_by", Json()).is_null()) add("stopped_by", report.at("stopped_by"));
  if (const Json input = report.value("input", Json::object()); input.contains("bytes_read")) {
    add("bytes_read", input.at("bytes_read"));
  }
  return settings;
}

std::optional<double> number_if_any(const Json& object, const char* name) {
  const Json value = object.value(name, Json());
  return value.is_null() ? std::nullopt : std::optional(value.get<double>());
}

ComparedRun run_of(const Json& report, const std::string& path) {
  const Json bench = report.value("bench", Json::object());
  ComparedRun run{.path = path,
                  .backend = report.at("backend"),
                  .hardware = report.at("hardware"),
                  .result = result_of(report),
                  .settings = settings_of(report),
                  .records_its_run = report.contains("run"),
                  .throughput_hz = report.at("throughput_hz"),
                  .staged_hz = bench.value("staged_hz", std::vector<double>{}),
                  .end_to_end_hz = bench.value("end_to_end_hz", std::vector<double>{}),
                  .watts = number_if_any(bench, "watts"),
                  .events_per_joule = number_if_any(bench, "events_per_joule")};
  if (run.records_its_run) run.device_count = std::max(static_cast<int>(report.at("run").at("devices").size()), 1);
  const Json times = report.value("algorithm_microseconds", Json::object());
  for (const auto& [name, time] : times.items()) run.algorithm_microseconds.emplace_back(name, time.get<double>());
  return run;
}

/// "name (a against b)" for each entry that differs, in the order of `a` and then of `b`.
std::vector<std::string> differing_entries(const Entries<std::string>& a, const Entries<std::string>& b) {
  std::vector<std::string> found;
  const auto add = [&](const std::string& name) {
    found.push_back(fmt::format("{} ({} against {})", name, value_of(a, name).value_or("none"),
                                value_of(b, name).value_or("none")));
  };
  for (const auto& [name, value] : a) {
    if (value != value_of(b, name)) add(name);
  }
  for (const auto& [name, value] : b) {
    if (!value_of(a, name)) add(name);
  }
  return found;
}

}  // namespace

ComparedRun ComparedRun::read(const std::string& path) {
  const Json report = read_report(path);
  try {
    return run_of(report, path);
  } catch (const Json::exception& error) {
    throw std::runtime_error(fmt::format("{} is not a report: {}", path, cause_of(error)));
  }
}

std::vector<std::string> differences(const ComparedRun::Result& a, const ComparedRun::Result& b) {
  std::vector<std::string> found;
  if (a.sequence != b.sequence) found.push_back(fmt::format("sequence: {} against {}", a.sequence, b.sequence));
  for (const std::string& count : differing_entries(a.events, b.events)) found.push_back("events " + count);
  // Later stages differ as a rule once one does, which says nothing more.
  if (const auto stages = differing_entries(a.stages, b.stages); !stages.empty()) {
    found.push_back("first stage that differs: " + stages.front());
  }
  for (const std::string& line : differing_entries(a.lines, b.lines)) found.push_back("events of " + line);
  if (a.digest != b.digest) found.push_back(fmt::format("digest: {} against {}", a.digest, b.digest));
  return found;
}

}  // namespace winnow
