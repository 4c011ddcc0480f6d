#include "checker/page/check_page.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "checker/page/page.h"

namespace winnow {
namespace {

using Json = nlohmann::ordered_json;

}  // namespace

CheckPage::CheckPage(const std::string& path, std::string overlay_name, std::string overlay)
    : overlay_name_(std::move(overlay_name)), overlay_(std::move(overlay)), file_(File::create(path)) {}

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
