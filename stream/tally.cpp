#include "stream/tally.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "device/kernel/digest.h"
#include "host/text.h"

namespace winnow {
namespace {

/// Such as " (UT banks of version 9)", for the banks that a step reads.
std::string versions_read_by(const Step& step, const EventResult& result) {
  std::set<std::string> found;
  for (const int index : std::span(step.wiring.buffers).first(step.table_count)) {
    const Buffer& buffer = result.sequence.buffers[index];
    if (buffer.kind != Buffer::Kind::banks) continue;
    for (const Bank& bank : result.banks.of(buffer.detector)) {
      found.insert(fmt::format("{} version {}", name_of_bank_type(bank.type), bank.version));
    }
  }
  constexpr std::size_t most_named = 4;
  std::vector<std::string> versions(found.begin(), found.end());
  versions.resize(std::min(versions.size(), most_named));
  return versions.empty() ? "" : " (" + joined(versions) + ")";
}

/// Damage can make any number of causes, and memory must not grow with them.
void count(Tally::Causes& counts, const std::string& cause, std::int64_t events) {
  constexpr std::size_t most_causes = 200;
  counts[counts.size() < most_causes || counts.contains(cause) ? cause : "other causes"] += events;
}

template <class T>
void add_each(std::vector<T>& sums, const std::vector<T>& terms) {
  std::transform(sums.begin(), sums.end(), terms.begin(), sums.begin(), std::plus{});
}

}  // namespace

std::string cause_of_flag(const EventResult& result) {
  const EventState& state = result.state;
  std::string cause;
  const auto add = [&](std::string_view part) { cause += fmt::format("{}{}", cause.empty() ? "" : " and ", part); };
  for (const Buffer& buffer : result.sequence.buffers) {
    if (buffer.kind != Buffer::Kind::banks || result.banks.has(buffer.detector)) continue;
    add(fmt::format("no {} banks", detector_names.at(static_cast<int>(buffer.detector))));
  }
  if (state.has_fault(Outcome::damaged_bank)) add("a damaged bank");
  if (state.has_fault(Outcome::unknown_bank_version)) add("an unknown bank version");
  if (state.has_fault(Outcome::unfit_geometry)) add("banks that do not fit the geometry");
  if (state.has_fault(Outcome::too_busy)) add("an occupancy beyond the limit");
  if (state.has_fault(Outcome::overflow)) add("too little memory (raise -m)");

  const bool names_versions =
      state.has_fault(Outcome::unknown_bank_version) || state.has_fault(Outcome::unfit_geometry);
  const char* separator = " in ";
  for (const Step& step : result.sequence.steps) {
    if ((state.failed & bit_of_step(step.wiring.step)) == 0) continue;
    cause += std::exchange(separator, ", ") + step.name + (names_versions ? versions_read_by(step, result) : "");
  }
  return cause;
}

EventState with_error_line(EventState state) {
  if (state.faults != 0) state.decisions[0] |= 1U << Sequence::error_line;
  return state;
}

bool is_accepted(const EventState& state) {
  return std::any_of(state.decisions.begin(), state.decisions.end(), [](std::uint32_t word) { return word != 0; });
}

Tally::Tally(const Sequence& sequence)
    : line_events(sequence.lines.size()),
      buffer_rows(sequence.buffers.size()),
      histograms(sequence),
      buffer_digests(sequence.buffers.size()) {}

void Tally::add(const EventResult& result) {
  const EventState state = with_error_line(result.state);
  ++events;
  if (state.has(result.sequence.event_cut)) ++passed_event_cut;
  if (is_accepted(state)) ++accepted;
  if (state.faults != 0) {
    ++flagged;
    count(flagged_by_cause, cause_of_flag(result), 1);
  } else {
    histograms.add(result);
  }
  for (const std::string& fault : board_faults(result.banks, result.sequence.detectors(), result.conditions)) {
    count(incomplete_by_cause, fault, 1);
  }
  for (int line = 0; line < std::ssize(line_events); ++line) line_events[line] += state.fired(line) ? 1 : 0;

  const std::uint64_t key = scramble(scramble(state.id.run + std::uint64_t{1}) + state.id.event);
  std::uint64_t whole = key;
  for (const std::uint32_t word : state.decisions) whole = scramble(whole + word);
  decisions_digest += whole;
  for (std::size_t index = 0; index < buffer_digests.size(); ++index) {
    if (result.sequence.buffers[index].kind != Buffer::Kind::output) continue;
    if (state.faults == 0) buffer_rows[index] += result.slots[index].size;
    buffer_digests[index] += scramble(key + result.slots[index].digest);
    whole = scramble(whole + result.slots[index].digest);
  }
  digest += whole;
}

void Tally::merge(const Tally& other) {
  events += other.events;
  passed_event_cut += other.passed_event_cut;
  accepted += other.accepted;
  flagged += other.flagged;
  for (const auto& [cause, more] : other.flagged_by_cause) count(flagged_by_cause, cause, more);
  for (const auto& [cause, more] : other.incomplete_by_cause) count(incomplete_by_cause, cause, more);
  add_each(buffer_rows, other.buffer_rows);
  add_each(line_events, other.line_events);
  histograms.merge(other.histograms);
  digest += other.digest;
  decisions_digest += other.decisions_digest;
  add_each(buffer_digests, other.buffer_digests);
}

}  // namespace winnow
