#include "integration/trigger/warnings.h"

#include <fmt/format.h>

#include <numeric>

#include "device/event_model/calo.h"
#include "device/event_model/primary_vertices.h"
#include "device/event_model/tracks.h"
#include "integration/alignment/module_residuals.h"

namespace winnow {
namespace {

std::int64_t rows_of(int buffer, const Tally& tally) { return buffer == none ? 0 : tally.buffer_rows[buffer]; }

template <class SomeTable>
std::int64_t rows_of(const Sequence& sequence, const Tally& tally) {
  return rows_of(sequence.find<SomeTable>(), tally);
}

/// Whether under a tenth of enough rows of one buffer become rows of the other.
bool are_too_few(int before, int after, const Tally& tally) {
  constexpr std::int64_t enough_tracks = 400;
  constexpr std::int64_t min_one_in = 10;
  return after != none && rows_of(before, tally) >= enough_tracks &&
         min_one_in * rows_of(after, tally) < rows_of(before, tally);
}

/// Two tracks in three that reach the UT go on to the SciFi, and still one in five at ten times the pile-up.
bool do_trackers_disagree(const Sequence& sequence, const Tally& tally) {
  return are_too_few(sequence.find<UpstreamTracks>(), sequence.find<LongTracks>(), tally);
}

/// A third of the long tracks leave much of their momentum in the ECAL. Muons alone would not, but make few clusters.
bool does_ecal_disagree(const Sequence& sequence, const Tally& tally) {
  const auto electrons = std::ranges::find(sequence.networks, "network_electrons.json", &NetworkUse::file_name);
  return electrons != sequence.networks.end() &&
         are_too_few(sequence.link(electrons->features, "track"), electrons->features, tally) &&
         rows_of<CaloClusters>(sequence, tally) > rows_of<LongTracks>(sequence, tally);
}

/// A vertex has some 45 tracks. Single decays have few, and need none.
bool are_vertices_lacking(const Sequence& sequence, const Tally& tally) {
  constexpr std::int64_t enough_tracks = 400;
  constexpr std::int64_t enough_in_an_event = 20;
  constexpr std::int64_t max_per_vertex = 300;
  const std::int64_t tracks = rows_of<VeloTracks>(sequence, tally);
  return sequence.makes<PrimaryVertices>() && tracks >= std::max(enough_tracks, enough_in_an_event * tally.events) &&
         tracks > max_per_vertex * rows_of<PrimaryVertices>(sequence, tally);
}

/// The events that were sound, but that the lines for collisions were not let to judge.
std::int64_t events_without_collisions(const Sequence& sequence, const Tally& tally) {
  const auto filter = std::ranges::find(sequence.steps, "require_beams", &Step::name);
  return filter == sequence.steps.end() ? 0 : tally.events - tally.flagged - tally.step_events[filter->number];
}

/// The detectors that gave nothing, although another was busy.
std::vector<std::string_view> silent_detectors(const Sequence& sequence, const Tally& tally) {
  constexpr std::int64_t enough_hits = 5000;
  std::vector<std::string_view> names;
  std::int64_t hits = 0;
  for (const auto& [detector, table] : {std::pair{Detector::velo, sequence.find<VeloHits>()},
                                        {Detector::ut, sequence.find<UtHits>()},
                                        {Detector::scifi, sequence.find<ScifiHits>()},
                                        {Detector::muon, sequence.find<MuonHits>()},
                                        {Detector::ecal, sequence.find<CaloClusters>()}}) {
    const std::int64_t rows = rows_of(table, tally);
    hits += rows;
    if (rows == 0 && table != none) names.push_back(detector_names.at(static_cast<int>(detector)));
  }
  if (hits < enough_hits) names.clear();
  return names;
}

}  // namespace

/// Without a field nine long tracks in ten seem stiff, and few seem soft. With one, collisions give about one soft
/// track for every two that fly backwards in the Velo, whatever stiff ones a signal adds. A gun sends none backwards.
bool is_field_off(const Sequence& sequence, const Tally& tally) {
  constexpr std::int64_t enough_backward_tracks = 200;
  constexpr std::int64_t min_backward_per_soft_track = 6;
  const std::span histograms = tally.histograms.all();
  const auto curvature = std::ranges::find(histograms, "track_qop_per_gev", &Histograms::Histogram::name);
  const auto exits = std::ranges::find(sequence.buffers, std::string_view(EndVeloStates::type_name),
                                       [](const Buffer& it) { return std::string_view(it.type->name); });
  if (curvature == histograms.end() || exits == sequence.buffers.end()) return false;
  // The two bins in the middle have the tracks above 100 GeV.
  const std::size_t middle = curvature->counts.size() / 2;
  const std::int64_t stiff = curvature->counts[middle - 1] + curvature->counts[middle];
  const std::int64_t soft = std::reduce(curvature->counts.begin(), curvature->counts.end()) - stiff;
  const std::int64_t backward =
      rows_of<VeloTracks>(sequence, tally) - rows_of(static_cast<int>(exits - sequence.buffers.begin()), tally);
  return backward >= enough_backward_tracks && stiff > soft && backward > min_backward_per_soft_track * soft;
}

std::vector<std::string> warnings_of(const Sequence& sequence, const Tally& tally) {
  std::vector<std::string> lines;
  for (const auto& [cause, count] : tally.flagged_by_cause)
    lines.push_back(fmt::format("{} of {} events flagged for {}", count, tally.events, cause));
  for (const auto& [cause, count] : tally.incomplete_by_cause)
    lines.push_back(fmt::format("{} of {} events have {}", count, tally.events, cause));
  for (const std::string_view name : silent_detectors(sequence, tally))
    lines.push_back(fmt::format("the {} banks hold nothing in any event", name));
  if (are_vertices_lacking(sequence, tally))
    lines.emplace_back(
        "few Velo tracks form vertices: the beam may be too far from where beamline.bin puts it to be found");
  if (const std::int64_t count = events_without_collisions(sequence, tally); 2 * count > tally.events) {
    lines.push_back(
        fmt::format("the lines for collisions did not judge {} of {} events, since ODIN says that the beams do not "
                    "collide or that the Velo is open",
                    count, tally.events));
  }
  // Without a field the tracks' paths are misjudged, which is not the geometry's fault.
  const bool has_field = !is_field_off(sequence, tally);
  if (!has_field)
    lines.emplace_back(
        "the tracks are straight, so the magnet's field seems to be off and no momentum is right: use --sequence "
        "hlt1_no_field");
  if (has_field && do_trackers_disagree(sequence, tally))
    lines.emplace_back(
        "few tracks go on from the UT to the SciFi: the geometry does not seem to fit these events; if it is only "
        "misaligned, `winnow align` mends it");
  if (const auto line = alignment_warning(tally.histograms); line && has_field) lines.push_back(*line);
  if (has_field && does_ecal_disagree(sequence, tally))
    lines.emplace_back("few tracks point at energy in the ECAL: its geometry does not seem to fit these events");
  if (tally.beam.is_off()) {
    const Beamline offset = tally.beam.mean_offset();
    lines.push_back(
        fmt::format("the beam is not where beamline.bin puts it: {} of {} events show it alone, and the mean offset is "
                    "{:.2f} mm in x and {:.2f} mm in y",
                    tally.beam.events_off_beam, tally.beam.events, offset.x, offset.y));
  }
  return lines;
}

}  // namespace winnow
