// The page of `winnow check --html`.
#pragma once

#include <string>

#include "host/system/file.h"
#include "integration/trigger/run_settings.h"

namespace winnow {

class CheckPage {
 public:
  /// Reads the report to overlay, and creates the file.
  explicit CheckPage(const RunSettings& settings);

  /// The page shows the first accepted event that it is offered, or else the first.
  void offer(std::string display, bool is_accepted);
  void write(const std::string& report);

 private:
  std::string overlay_name_;
  std::string overlay_;
  std::string display_;
  bool shows_accepted_ = false;
  File file_;
};

}  // namespace winnow
