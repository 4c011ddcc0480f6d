// The work of `winnow survey`.
#pragma once

#include "integration/job/notices.h"
#include "integration/trigger/detector_choice.h"

namespace winnow {

struct SampleSurvey {
  /// The text for the user. It is empty for a sample without events.
  std::string table;
  std::int64_t flagged_events;
};

SampleSurvey survey_sample(const std::string& input, const DetectorChoice& detector, const Notices& notices);

}  // namespace winnow
