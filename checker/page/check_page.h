// The page of `winnow check --html`.
#pragma once

#include <string>

#include "host/system/file.h"

namespace winnow {

class CheckPage {
 public:
  /// Creates the file. `overlay` is the JSON of another check's report, or empty.
  CheckPage(const std::string& path, std::string overlay_name, std::string overlay);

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
