// The work of `winnow align`. docs/alignment.md has the method.
#pragma once

#include "integration/alignment/alignment_report.h"
#include "integration/job/notices.h"
#include "integration/trigger/run_settings.h"

namespace winnow {

struct AlignmentSettings {
  /// More events gain little, and each is read about ten times.
  static constexpr std::int64_t default_events = 10'000;

  /// Of these it takes the input, the geometry, the parameters, the properties, the events, the streams and the
  /// devices.
  RunSettings run;
  /// A whole geometry folder, or the four files that change if it is named run-N.
  std::string output_folder;
};

/// Fits the alignment and writes it, with its report and its page. It writes nothing if it throws. `on_pass` hears of
/// each pass as it ends.
AlignmentReport align(const AlignmentSettings& settings, const Notices& notices,
                      const std::function<void(const AlignmentReport::Pass&)>& on_pass);

}  // namespace winnow
