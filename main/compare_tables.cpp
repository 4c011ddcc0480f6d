#include "main/compare_tables.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "host/system/median.h"
#include "integration/job/report/report.h"

namespace winnow {
namespace {

using Measured = std::optional<double>;

std::string figure_cell(Measured figure, int decimals) {
  return figure && std::isfinite(*figure) ? fmt::format("{:.{}f}", *figure, decimals) : "-";
}

Measured quotient(Measured numerator, Measured denominator) {
  return numerator && denominator > 0 ? Measured(*numerator / *denominator) : std::nullopt;
}

Measured spread_percent(const std::vector<double>& rounds) {
  if (rounds.size() < 2) return std::nullopt;
  const auto [slowest, fastest] = std::ranges::minmax(rounds);
  return quotient(100 * (fastest - slowest), median_of(rounds));
}

Measured devices_for_all_crossings(const ComparedRun& run) {
  const Measured devices = quotient(crossing_rate_hz * run.device_count, run.throughput_hz);
  return devices ? Measured(std::ceil(*devices)) : std::nullopt;
}

/// The names that the runs have, each once, in the order in which they come.
template <class Value>
std::vector<std::string> names_in(std::span<const ComparedRun> runs, Entries<Value> ComparedRun::*entries) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const ComparedRun& run : runs) {
    for (const auto& [name, value] : run.*entries) {
      if (seen.insert(name).second) names.push_back(name);
    }
  }
  return names;
}

/// Nothing if the run has none of the algorithms.
Measured microseconds_of(const ComparedRun& run, std::span<const std::string> algorithms) {
  Measured sum;
  for (const std::string& name : algorithms) {
    if (const Measured time = value_of(run.algorithm_microseconds, name)) sum = sum.value_or(0) + *time;
  }
  return sum;
}

std::vector<std::string> by_largest_share(std::span<const ComparedRun> runs, std::vector<std::string> algorithms) {
  std::map<std::string, double> shares;
  for (const ComparedRun& run : runs) {
    const Measured total = microseconds_of(run, algorithms);
    for (const auto& [name, time] : run.algorithm_microseconds)
      shares[name] = std::max(shares[name], quotient(time, total).value_or(0));
  }
  std::ranges::stable_sort(algorithms, std::greater{}, [&](const std::string& name) { return shares[name]; });
  return algorithms;
}

}  // namespace

TextTable differing_settings(std::span<const ComparedRun> runs) {
  TextTable table;
  for (const std::string& name : names_in(runs, &ComparedRun::settings)) {
    std::vector<std::string> row{name};
    std::set<std::string> values;
    for (const ComparedRun& run : runs) {
      const std::optional<std::string> value = value_of(run.settings, name);
      if (value) values.insert(*value);
      row.push_back(value.value_or("not recorded"));
    }
    if (values.size() > 1) table.push_back(std::move(row));
  }
  return table;
}

TextTable speed_table(std::span<const ComparedRun> runs, std::span<const double> prices) {
  TextTable table{{""}};
  for (std::size_t run = 1; run <= runs.size(); ++run) table[0].push_back(std::to_string(run));
  const auto add_row = [&](const char* name, int decimals, auto figure) {
    std::vector<std::string> row{name};
    for (const ComparedRun& run : runs) row.push_back(figure_cell(figure(run), decimals));
    if (std::ranges::count(row, "-") < std::ssize(runs)) table.push_back(std::move(row));
  };
  const auto add_ratio = [&](auto figure) {
    add_row("  over the first", 2, [&](const ComparedRun& run) { return quotient(figure(run), figure(runs[0])); });
  };

  const auto hertz = [](const ComparedRun& run) { return Measured(run.throughput_hz); };
  add_row("events/s", 0, hertz);
  add_row("  spread, %", 1, [](const ComparedRun& run) { return spread_percent(run.staged_hz); });
  add_ratio(hertz);

  const auto end_to_end = [](const ComparedRun& run) {
    return run.end_to_end_hz.empty() ? Measured() : median_of(run.end_to_end_hz);
  };
  add_row("events/s, end to end", 0, end_to_end);
  add_row("  spread, %", 1, [](const ComparedRun& run) { return spread_percent(run.end_to_end_hz); });
  add_ratio(end_to_end);

  const auto per_joule = [](const ComparedRun& run) { return run.events_per_joule; };
  add_row("watts", 0, [](const ComparedRun& run) { return run.watts; });
  add_row("events/J", 1, per_joule);
  add_ratio(per_joule);

  add_row("devices for 30 MHz", 0, devices_for_all_crossings);
  add_row("  their cost", 0, [&](const ComparedRun& run) {
    const Measured devices = devices_for_all_crossings(run);
    return devices && !prices.empty() ? Measured(*devices * prices[&run - runs.data()]) : std::nullopt;
  });

  std::vector<std::string>& agrees = table.emplace_back(1, "agrees with the first");
  for (const ComparedRun& run : runs)
    agrees.emplace_back(differences(runs[0].result, run.result).empty() ? "yes" : "no");
  return table;
}

TextTable algorithm_table(std::span<const ComparedRun> runs, std::size_t rows) {
  TextTable table{{"us/event in one stream"}};
  for (std::size_t run = 1; run <= runs.size(); ++run) table[0].push_back(std::to_string(run));
  for (std::size_t run = 2; run <= runs.size(); ++run) table[0].push_back(fmt::format("speed {}/1", run));
  const auto add_row = [&](const std::string& label, std::span<const std::string> algorithms) {
    const auto time = [&](const ComparedRun& run) { return microseconds_of(run, algorithms); };
    std::vector<std::string>& row = table.emplace_back(1, label);
    for (const ComparedRun& run : runs) row.push_back(figure_cell(time(run), 3));
    for (const ComparedRun& run : runs.subspan(1)) row.push_back(figure_cell(quotient(time(runs[0]), time(run)), 2));
  };

  const std::vector<std::string> names = names_in(runs, &ComparedRun::algorithm_microseconds);
  const std::vector<std::string> ordered = names.size() > rows ? by_largest_share(runs, names) : names;
  const std::span listed = std::span{ordered}.first(std::min(rows, ordered.size()));
  const std::span others = std::span{ordered}.subspan(listed.size());
  for (const std::string& name : listed) add_row(name, {&name, 1});
  if (!others.empty()) add_row(fmt::format("the other {}", others.size()), others);
  return table;
}

}  // namespace winnow
