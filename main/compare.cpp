#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/file.h"
#include "main/commands.h"
#include "main/options.h"
#include "main/overwriting.h"
#include "main/page.h"
#include "main/report.h"
#include "main/report_file.h"

namespace winnow {
namespace {

using Json = nlohmann::ordered_json;
using TextTable = std::vector<std::vector<std::string>>;

constexpr int most_reports = 8;

/// Names and values, in the order of the file.
using Entries = std::vector<std::pair<std::string, std::string>>;

/// What two runs over the same events must share, whatever they ran on.
struct RunResult {
  std::string sequence;
  Entries events;
  Entries stages;
  Entries lines;
  std::string digest;
};

RunResult result_of(const Json& report) {
  const auto count = [](const Json& number) { return std::to_string(number.get<std::int64_t>()); };
  RunResult result{.sequence = report.at("sequence"), .digest = report.at("digest")};
  for (const char* name : {"read", "accepted", "flagged"}) {
    result.events.emplace_back(name, count(report.at("events").at(name)));
  }
  for (const auto& [name, digest] : report.at("stage_digests").items()) {
    result.stages.emplace_back(name, digest.get<std::string>());
  }
  for (const auto& [name, line] : report.at("lines").items()) result.lines.emplace_back(name, count(line.at("events")));
  return result;
}

std::string value_of(const Entries& entries, const std::string& name) {
  const auto entry = std::find_if(entries.begin(), entries.end(), [&](const auto& it) { return it.first == name; });
  return entry == entries.end() ? "none" : entry->second;
}

/// "name (a against b)" for each entry that differs, in the order of `a` and then of `b`.
std::vector<std::string> differing_entries(const Entries& a, const Entries& b) {
  std::vector<std::string> found;
  const auto add = [&](const std::string& name) {
    found.push_back(fmt::format("{} ({} against {})", name, value_of(a, name), value_of(b, name)));
  };
  for (const auto& [name, value] : a) {
    if (value != value_of(b, name)) add(name);
  }
  for (const auto& [name, value] : b) {
    if (std::none_of(a.begin(), a.end(), [&name = name](const auto& entry) { return entry.first == name; })) add(name);
  }
  return found;
}

std::vector<std::string> differences(const RunResult& a, const RunResult& b) {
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

/// With a column for each run.
TextTable summary_of(const std::vector<std::string>& paths, const std::vector<Json>& reports) {
  TextTable table;
  const auto add_row = [&](const std::string& name, auto&& cell) {
    std::vector<std::string>& row = table.emplace_back(1, name);
    for (const Json& report : reports) row.push_back(cell(report));
  };
  const auto hertz = [](const Json& report) { return report.at("throughput_hz").get<double>(); };
  add_row("", [&](const Json& report) { return paths[&report - reports.data()]; });
  for (const char* key : {"backend", "hardware", "sequence"}) {
    add_row(key, [&](const Json& report) { return report.at(key).get<std::string>(); });
  }
  add_row("events/s", [&](const Json& report) { return fmt::format("{:.0f}", hertz(report)); });
  add_row("over the first",
          [&](const Json& report) { return fmt::format("{:.2f}", hertz(report) / hertz(reports[0])); });
  add_row("devices for 30 MHz",
          [&](const Json& report) { return fmt::format("{:.0f}", std::ceil(crossing_rate_hz / hertz(report))); });
  add_row("agrees with the first", [&](const Json& report) {
    return differences(result_of(reports[0]), result_of(report)).empty() ? "yes" : "no";
  });
  return table;
}

Json times_of(const Json& report) { return report.value("algorithm_microseconds", Json::object()); }

void add_times(TextTable& table, const std::vector<Json>& reports) {
  Json algorithms = Json::object();
  for (const Json& report : reports) algorithms.update(times_of(report));
  for (const auto& [name, ignored] : algorithms.items()) {
    std::vector<std::string>& row = table.emplace_back(1, name + ", us/event");
    for (const Json& report : reports) {
      const Json times = times_of(report);
      row.push_back(times.contains(name) ? fmt::format("{:.2f}", times.at(name).get<double>()) : "-");
    }
  }
}

void print(const TextTable& table) {
  std::vector<std::size_t> widths(table[0].size());
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const auto& row : table) {
    std::string line = fmt::format("{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) line += fmt::format("   {:>{}}", row[i], widths[i]);
    fmt::print("{}\n", printable(line));
  }
}

void write_page(const std::string& path, const TextTable& summary, const std::vector<Json>& reports) {
  Json data{{"table", summary}};
  for (std::size_t run = 0; run < reports.size(); ++run) {
    data["runs"].push_back({{"name", summary[0][run + 1]},
                            {"throughput_hz", reports[run].at("throughput_hz")},
                            {"algorithm_microseconds", times_of(reports[run])}});
  }
  write_text(path, page_text("winnow compare", "compare.js", data));
}

}  // namespace

int compare_command(const Arguments& arguments) {
  std::vector<std::string> paths;
  std::string page_file;
  Options options("winnow compare A.json B.json... [--html F.html]\n\nExits with 0 if all agree, and with 1 if not.");
  options.operands(paths, 2, most_reports);
  options.text("html", "F.html", page_file, "write a page with plots of the throughputs and the algorithms' times");
  if (!options.parse(arguments)) return exit_status::done;
  refuse_to_overwrite(paths, page_file);

  std::vector<Json> reports(paths.size());
  std::ranges::transform(paths, reports.begin(), read_report);
  TextTable table = summary_of(paths, reports);
  if (!page_file.empty()) write_page(page_file, table, reports);

  const RunResult first = result_of(reports[0]);
  bool all_agree = true;
  for (std::size_t run = 1; run < reports.size(); ++run) {
    const std::vector<std::string> found = differences(first, result_of(reports[run]));
    if (found.empty()) continue;
    all_agree = false;
    fmt::print("{}\n", printable(fmt::format("The runs {} and {} differ", paths[0], paths[run])));
    for (const std::string& difference : found) fmt::print("  {}\n", printable(difference));
  }
  if (all_agree) {
    fmt::print("The runs agree: {} events, {} stages, digest {}\n", value_of(first.events, "read"), first.stages.size(),
               printable(first.digest));
  }
  fmt::print("\n");
  add_times(table, reports);
  print(table);
  return all_agree ? exit_status::done : exit_status::failed;
}

}  // namespace winnow
