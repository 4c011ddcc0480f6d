#include "integration/training/threshold_scan.h"

#include <fmt/format.h>

#include <algorithm>

#include "checker/truth/signal.h"
#include "device/event_model/prescale.h"
#include "stream/results/fired_candidates.h"
#include "stream/sequence/properties.h"

namespace winnow {
namespace {

/// The smallest of the listed prescales that keeps the event.
float prescale_value(const MovableCut& cut, const std::string& line, const EventId& id) {
  const std::uint32_t seed = prescale_seed((line + "_pre").c_str());
  float smallest = cut.values.front();
  for (const float share : cut.values) smallest = passes_prescale(seed, id, share) ? share : smallest;
  return smallest;
}

}  // namespace

ThresholdScan::ThresholdScan(Study& study, std::span<const MovableCut> cuts, bool is_signal) : is_signal_(is_signal) {
  Sequence& sequence = study.trigger().sequence;
  cuts_of_line_.resize(sequence.lines.size());
  for (const MovableCut& cut : cuts) {
    for (const int line : cut.lines) {
      set_property(sequence, sequence.lines[line] + '.' + cut.name, fmt::format("{}", cut.values.front()));
      const auto& thresholds = sequence.line_info[line].thresholds;
      cuts_of_line_[line].emplace_back(
          &cut, cut.is_prescale() ? none : std::ranges::find(thresholds, cut.name, &LineInfo::Threshold::name)->value);
    }
  }
}

void ThresholdScan::add(RecordedSample& share, const JobEvent& event) const {
  const EventResult& result = event.result;
  if (result.state.faults != 0) return;
  std::optional<checker::FoundSignal> signal;
  event.naming_origin([&] {
    if (!is_signal_) return;
    const std::vector<Bank> banks = result.event.banks();
    signal.emplace(banks, checker::EventTruth(banks, &result.conditions.scifi), event.reconstructed(),
                   result.conditions.ecal);
    if (signal->members.empty())
      throw std::runtime_error("it has no signal; make it with winnow simulate --process or --decay");
  });
  if (signal && !signal->is_reconstructible) return;

  std::vector<RecordedSample::Candidate>& recorded = share.events.emplace_back();
  for (std::size_t next = 0; const FiredCandidate& candidate : fired_candidates(result)) {
    if (signal && !signal->holds(event.reconstructed().selected.at(next++))) continue;
    const auto& cuts = cuts_of_line_[candidate.line];
    if (cuts.empty() && !recorded.empty() && recorded.back().line == candidate.line) continue;
    std::vector<float>& values = recorded.emplace_back(RecordedSample::Candidate{candidate.line}).values;
    for (const auto& [cut, place] : cuts) {
      const std::string& line = result.sequence.lines[candidate.line];
      values.push_back(cut->sign() *
                       (place == none ? prescale_value(*cut, line, result.state.id) : candidate.values[place]));
    }
  }
}

void ThresholdScan::take(RecordedSample share) { std::ranges::move(share.events, std::back_inserter(sample_.events)); }

}  // namespace winnow
