#include "integration/job/report/report_file.h"

#include <fmt/format.h>

#include "host/system/json_file.h"
#include "integration/job/report/report.h"

namespace winnow {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t max_report_bytes = std::size_t{1} << 20;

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
  Json report = read_json(path, max_report_bytes);
  try {
    if (const Json& version = report.at("format_version"); version != Report::format_version) {
      throw std::runtime_error(
          fmt::format("{} has format_version {}; winnow reads {}", path, version.dump(), Report::format_version));
    }
    check_keys(report);
    return report;
  } catch (const Json::exception& error) {
    throw std::runtime_error(fmt::format("{} is not a report: {}", path, cause_of(error)));
  }
}

}  // namespace winnow
