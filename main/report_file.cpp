#include "main/report_file.h"

#include <fmt/core.h>

#include "host/file.h"
#include "main/report.h"

namespace winnow {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t max_report_bytes = std::size_t{1} << 20;
constexpr int max_report_depth = 16;

void check_keys(const Json& report) {
  for (const char* name : {"sequence", "digest", "backend", "hardware"}) report.at(name).get<std::string>();
  for (const char* name : {"read", "accepted", "flagged"}) report.at("events").at(name).get<std::int64_t>();
  for (const Json& digest : report.at("stage_digests")) digest.get<std::string>();
  for (const Json& line : report.at("lines")) line.at("events").get<std::int64_t>();
  report.at("throughput_hz").get<double>();
  report.value("algorithm_microseconds", std::map<std::string, double>{});
}

}  // namespace

Json read_report(const std::string& path) {
  const std::string text = read_text(path, max_report_bytes);
  const auto limit_depth = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > max_report_depth) throw std::runtime_error(path + " is not a report: it is nested too deeply");
    return true;
  };
  try {
    Json report = Json::parse(text, limit_depth);
    if (const Json& version = report.at("format_version"); version != Report::format_version) {
      throw std::runtime_error(
          fmt::format("{} has format_version {}; winnow reads {}", path, version.dump(), Report::format_version));
    }
    check_keys(report);
    return report;
  } catch (const Json::parse_error& error) {
    throw std::runtime_error(fmt::format("{} is not JSON: it goes wrong at byte {}", path, error.byte));
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();  // "[json.exception.kind.number] cause"
    throw std::runtime_error(fmt::format("{} is not a report:{}", path, what.substr(what.find(']') + 1)));
  }
}

}  // namespace winnow
