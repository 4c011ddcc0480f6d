#include "main/check_page.h"

#include <filesystem>

#include "main/page.h"
#include "main/report_file.h"

namespace winnow {
namespace {

using Json = nlohmann::ordered_json;

std::string read_overlay(const std::string& path) {
  if (path.empty()) return "";
  const Json report = read_report(path);
  if (!report.contains("/physics/curves"_json_pointer)) {
    throw std::runtime_error(path + " has nothing to overlay: make it with winnow check --report");
  }
  return report.dump();
}

}  // namespace

CheckPage::CheckPage(const RunSettings& settings)
    : overlay_name_(std::filesystem::path(settings.overlay_file).filename()),
      overlay_(read_overlay(settings.overlay_file)),
      file_(File::create(settings.page_file)) {}

void CheckPage::offer(std::string display, bool is_accepted) {
  if (display.empty() || shows_accepted_ || (!is_accepted && !display_.empty())) return;
  display_ = std::move(display);
  shows_accepted_ = is_accepted;
}

void CheckPage::write(const std::string& report) {
  Json data;
  data["runs"].push_back({{"name", "this run"}, {"report", Json::parse(report)}});
  if (!overlay_.empty()) data["runs"].push_back({{"name", overlay_name_}, {"report", Json::parse(overlay_)}});
  // A page is passed on, and should not carry the user's paths unseen.
  for (Json& run : data["runs"]) run["report"].erase("run");
  if (!display_.empty()) data["display"] = Json::parse(display_);
  const std::string text = page_text("winnow check", "check.js", data);
  file_.write(std::as_bytes(std::span{text}));
  file_.close(File::IfStopped::spare_earlier);
}

}  // namespace winnow
