#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "checker/page/page.h"
#include "host/system/file.h"
#include "host/system/overwriting.h"
#include "host/system/text.h"
#include "host/system/usage_error.h"
#include "main/commands.h"
#include "main/compare_tables.h"
#include "main/options.h"
#include "main/text_layout.h"

namespace winnow {
namespace {

using Json = nlohmann::ordered_json;

constexpr int max_reports = 8;

std::vector<double> parse_prices(const std::string& list, std::size_t report_count) {
  if (list.empty()) return {};
  std::vector<double> prices;
  for (const std::string& text : split(list, ',')) {
    double& price = prices.emplace_back();
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, price).ptr != end || !std::isfinite(price) || price <= 0) {
      throw UsageError(fmt::format("--prices takes plain numbers above 0, such as 900,25000, not '{}'", text));
    }
  }
  if (prices.size() != report_count) {
    throw UsageError(fmt::format("--prices needs one for each of {} reports, not {}", report_count, prices.size()));
  }
  return prices;
}

/// Returns whether all agree.
bool print_verdict(std::span<const ComparedRun> runs) {
  const ComparedRun::Result& first = runs[0].result;
  bool all_agree = true;
  for (const ComparedRun& run : runs.subspan(1)) {
    const std::vector<std::string> found = differences(first, run.result);
    if (found.empty()) continue;
    all_agree = false;
    print_wrapped("", fmt::format("The runs {} and {} differ", runs[0].path, run.path));
    for (const std::string& difference : found) print_wrapped("  ", difference);
  }
  if (all_agree) {
    print_wrapped("", fmt::format("The runs agree: {} events, {} stages, digest {}", *value_of(first.events, "read"),
                                  first.stages.size(), first.digest));
  }
  return all_agree;
}

void print_runs(std::span<const ComparedRun> runs) {
  fmt::print("\n");
  for (int number = 1; const ComparedRun& run : runs) {
    print_wrapped(fmt::format("{}  ", number++), run.path);
    print_wrapped("   ", fmt::format("{} on {} ({})", run.result.sequence, run.backend, run.hardware));
    if (run.records_its_run) continue;
    print_wrapped("   ", "It does not record its command, input, threads, batch, pool, release or compilers.");
  }
}

/// Each value of a setting comes once, after the numbers of the runs that have it.
void print_settings(std::span<const ComparedRun> runs) {
  const TextTable settings = differing_settings(runs);
  fmt::print("\n{}\n",
             settings.empty() ? "They differ in no setting that they record." : "They differ in these settings:");
  for (const std::vector<std::string>& row : settings) {
    print_wrapped("  ", row[0]);
    for (auto value = row.begin() + 1; value != row.end(); ++value) {
      if (std::find(row.begin() + 1, value, *value) != value) continue;
      std::vector<std::string> numbers;
      for (std::size_t run = 1; run < row.size(); ++run) {
        if (row[run] == *value) numbers.push_back(std::to_string(run));
      }
      print_wrapped(fmt::format("    {}: ", joined(numbers)), *value);
    }
  }
}

void write_page(const std::string& path, std::span<const ComparedRun> runs, const TextTable& speeds) {
  TextTable table{{""}, {"backend"}, {"hardware"}, {"sequence"}, {"records its settings"}};
  Json data;
  for (const ComparedRun& run : runs) {
    const std::array<std::string, 5> cells{run.path, run.backend, run.hardware, run.result.sequence,
                                           run.records_its_run ? "yes" : "no"};
    for (std::size_t row = 0; row < cells.size(); ++row) table[row].push_back(cells[row]);
    Json times = Json::object();
    for (const auto& [name, microseconds] : run.algorithm_microseconds) times[name] = microseconds;
    data["runs"].push_back(
        {{"name", run.path}, {"throughput_hz", run.throughput_hz}, {"algorithm_microseconds", times}});
  }
  std::ranges::copy(differing_settings(runs), std::back_inserter(table));
  table.insert(table.end(), speeds.begin() + 1, speeds.end());
  data["table"] = table;
  write_text(path, page_text("winnow compare", "compare.js", data));
}

}  // namespace

int compare_command(const Arguments& arguments) {
  std::vector<std::string> paths;
  std::string page_file;
  std::string price_list;
  bool shows_details = false;
  Options options("winnow compare A.json B.json... [OPTION]...\n\nExits with 0 if all agree, and with 1 if not.",
                  "winnow compare here.json there.json --html both.html");
  options.operands(paths, 2, max_reports);
  options.text("prices", "A,B", price_list, "the price of one device of each report, for the cost of a farm");
  options.text("html", "F.html", page_file, "write a page with plots of the throughputs and the algorithms' times");
  options.flag("details", shows_details, "print the time of every algorithm, and not just of the slowest");
  if (!options.parse(arguments)) return exit_status::done;
  const std::vector<double> prices = parse_prices(price_list, paths.size());
  refuse_clashes(paths, {page_file});

  std::vector<ComparedRun> runs(paths.size());
  std::ranges::transform(paths, runs.begin(), ComparedRun::read);
  const TextTable speeds = speed_table(runs, prices);
  if (!page_file.empty()) write_page(page_file, runs, speeds);

  const bool all_agree = print_verdict(runs);
  print_runs(runs);
  print_settings(runs);
  print_table(speeds);
  const TextTable algorithms = algorithm_table(runs, shows_details ? SIZE_MAX : listed_algorithms);
  if (algorithms.size() > 1) print_table(algorithms);
  return all_agree ? exit_status::done : exit_status::failed;
}

}  // namespace winnow
