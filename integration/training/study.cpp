#include "integration/training/study.h"

#include <algorithm>

#include "host/system/input_files.h"
#include "host/system/stop.h"
#include "integration/job/job.h"
#include "integration/trigger/warnings.h"

namespace winnow {

Study::Study(const RunSettings& settings)
    : input_(settings.input),
      source_(input_files(input_), Checksums::verify, refuse_damage),
      geometry_(settings.geometry_folder, source_.reader()),
      trigger_(settings, geometry_) {}

std::int64_t Study::run(Sink& sink, const Notices& notices) {
  // The sink's work on the host outweighs the trigger's, and small slices share it out evenly.
  constexpr int max_events_per_slice = 16;
  StreamSettings settings = trigger_.stream_settings;
  settings.events_per_batch = std::min(settings.events_per_batch, max_events_per_slice);
  settings.feeders_per_stream = 1;

  Tally tally(trigger_.sequence);
  EventSink guard(Download::tables, [&](const JobEvent& event) {
    if (geometry_.period_of(event.result.event) == none) geometry_.refuse(event.result.event, event.origin());
  });
  SliceSink progress([&](Slice& /*slice*/) { notices.progress({tally.events, tally.accepted, tally.flagged}); });
  Job(source_, trigger_.sequence, trigger_.conditions, settings, {&guard, &sink, &progress}).run(tally);
  if (is_stop_requested()) throw std::runtime_error("stopped before the end of " + input_);
  for (const std::string& line : warnings_of(trigger_.sequence, tally)) notices.note(input_ + ": " + line);
  return tally.flagged;
}

}  // namespace winnow
