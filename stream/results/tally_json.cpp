#include "stream/results/tally_json.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace winnow {
namespace {

template <class SomeTally, class Visit>
void for_each_field(SomeTally& tally, Visit visit) {
  visit("events", tally.events);
  visit("passed_event_cut", tally.passed_event_cut);
  visit("accepted", tally.accepted);
  visit("flagged", tally.flagged);
  visit("flagged_by_cause", tally.flagged_by_cause);
  visit("incomplete_by_cause", tally.incomplete_by_cause);
  visit("line_events", tally.line_events);
  visit("exclusive_events", tally.exclusive_events);
  visit("overlaps", tally.overlaps);
  visit("step_events", tally.step_events);
  visit("buffer_rows", tally.buffer_rows);
  visit("collisions", tally.beam.collisions);
  visit("positive_um", tally.beam.positive_um);
  visit("negative_um", tally.beam.negative_um);
  visit("offset_um", tally.beam.offset_um);
  visit("events_with_collisions", tally.beam.events);
  visit("events_off_beam", tally.beam.events_off_beam);
  visit("digest", tally.digest);
  visit("decisions_digest", tally.decisions_digest);
  visit("buffer_digests", tally.buffer_digests);
  for (auto& histogram : tally.histograms.all()) visit(histogram.name, histogram.counts);
}

}  // namespace

nlohmann::json json_of(const Tally& tally) {
  nlohmann::json json;
  for_each_field(tally, [&](const std::string& name, const auto& field) { json[name] = field; });
  return json;
}

Tally tally_from(const nlohmann::json& json, const Sequence& sequence) {
  Tally tally(sequence);
  for_each_field(tally, [&](const std::string& name, auto& field) { json.at(name).get_to(field); });
  const std::size_t buffers = sequence.buffers.size();
  const auto has_other_bins = [](const Histograms::Histogram& histogram) {
    return std::ssize(histogram.counts) != histogram.binning.places();
  };
  const auto is_other_pair = [&](const auto& overlap) {
    const auto [first, second] = overlap.first;
    return first < 0 || first >= second || second >= std::ssize(sequence.lines);
  };
  if (tally.line_events.size() != sequence.lines.size() || tally.exclusive_events.size() != sequence.lines.size() ||
      std::ranges::any_of(tally.overlaps, is_other_pair) || tally.buffer_rows.size() != buffers ||
      tally.step_events.size() != sequence.steps.size() ||
      std::ranges::any_of(tally.histograms.all(), has_other_bins) || tally.buffer_digests.size() != buffers) {
    throw std::runtime_error("the counts are of another sequence");
  }
  return tally;
}

}  // namespace winnow
