#include "integration/warnings.h"

#include <fmt/core.h>

#include "device/event_model/calo.h"
#include "device/event_model/networks.h"
#include "device/event_model/tracks.h"

namespace winnow {
namespace {

std::int64_t rows_of(std::string_view type, const Sequence& sequence, const Tally& tally) {
  const int buffer = sequence.find_output(type);
  return buffer == none ? 0 : tally.buffer_rows[buffer];
}

/// Whether under a tenth of enough tracks of one kind become the other.
template <class Before, class After>
bool are_too_few(const Sequence& sequence, const Tally& tally) {
  constexpr std::int64_t enough_tracks = 400;
  constexpr std::int64_t least_one_in = 10;
  const std::int64_t before = rows_of(Before::type_name, sequence, tally);
  return sequence.makes<After>() && before >= enough_tracks &&
         least_one_in * rows_of(After::type_name, sequence, tally) < before;
}

/// Two tracks in three that reach the UT go on to the SciFi, and still one in five at ten times the pile-up.
bool do_trackers_disagree(const Sequence& sequence, const Tally& tally) {
  return are_too_few<UpstreamTracks, LongTracks>(sequence, tally);
}

/// A third of the long tracks leave much of their momentum in the ECAL. Muons alone would not, but make few clusters.
bool does_ecal_disagree(const Sequence& sequence, const Tally& tally) {
  return are_too_few<LongTracks, ElectronFeatures>(sequence, tally) &&
         rows_of(CaloClusters::type_name, sequence, tally) > rows_of(LongTracks::type_name, sequence, tally);
}

}  // namespace

std::vector<std::string> warnings_of(const Sequence& sequence, const Tally& tally) {
  std::vector<std::string> lines;
  for (const auto& [cause, count] : tally.flagged_by_cause)
    lines.push_back(fmt::format("{} of {} events flagged for {}", count, tally.events, cause));
  for (int index = 0; index < detector_count; ++index) {
    if (const auto found = tally.incomplete_by_cause.find(unlisted_boards_of(Detector{index}));
        found != tally.incomplete_by_cause.end())
      lines.push_back(fmt::format("{} of {} events have {}", found->second, tally.events, found->first));
  }
  if (do_trackers_disagree(sequence, tally))
    lines.emplace_back("few tracks go on from the UT to the SciFi: the geometry does not seem to fit these events");
  if (does_ecal_disagree(sequence, tally))
    lines.emplace_back("few tracks point at energy in the ECAL: its geometry does not seem to fit these events");
  if (tally.beam.is_off()) {
    const auto [x, y] = tally.beam.mean_offset();
    lines.push_back(fmt::format(
        "the beam is not where beamline.bin puts it: on average it is off by {:.2f} mm in x and {:.2f} mm in y", x, y));
  }
  return lines;
}

std::vector<std::string> incomplete_events_of(const Tally& tally) {
  std::vector<std::string> lines;
  for (const auto& [cause, count] : tally.incomplete_by_cause)
    lines.push_back(fmt::format("{} events with {}", count, cause));
  return lines;
}

}  // namespace winnow
