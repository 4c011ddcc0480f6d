#include "stream/tally.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "device/kernel/digest.h"

namespace winnow {
namespace {

/// Such as "no muon banks" or "damaged bank in decode_ut".
std::string cause_of_flag(const Sequence& sequence, const EventState& state) {
  std::string cause;
  const auto add = [&](std::string_view part) { cause += fmt::format("{}{}", cause.empty() ? "" : " and ", part); };
  for (const Buffer& buffer : sequence.buffers) {
    const bool is_absent = buffer.kind == Buffer::Kind::banks && !state.has(bit_of(buffer.detector));
    if (is_absent && state.has_fault(Outcome::missing_banks)) {
      add(fmt::format("no {} banks", detector_names.at(static_cast<int>(buffer.detector))));
    }
  }
  if (state.has_fault(Outcome::damaged_bank)) add("a damaged bank");
  if (state.has_fault(Outcome::unknown_bank_version)) add("an unknown bank version");
  if (state.has_fault(Outcome::overflow)) add("too little memory (raise -m)");

  const char* separator = " in ";
  for (const Step& step : sequence.steps) {
    if ((state.failed & bit_of_step(step.wiring.step)) != 0) cause += std::exchange(separator, ", ") + step.name;
  }
  return cause;
}

template <class T>
void add_each(std::vector<T>& sums, const std::vector<T>& terms) {
  std::transform(sums.begin(), sums.end(), terms.begin(), sums.begin(), std::plus{});
}

}  // namespace

EventState with_error_line(EventState state) {
  if (state.faults != 0) state.decisions[0] |= 1U << Sequence::error_line;
  return state;
}

bool is_accepted(const EventState& state) {
  return std::any_of(state.decisions.begin(), state.decisions.end(), [](std::uint32_t word) { return word != 0; });
}

Tally::Tally(const Sequence& sequence) : line_events(sequence.lines.size()), buffer_digests(sequence.buffers.size()) {}

void Tally::add(const EventResult& result) {
  const EventState state = with_error_line(result.state);
  ++events;
  if (state.has(result.sequence.event_cut)) ++passed_event_cut;
  if (is_accepted(state)) ++accepted;
  if (state.faults != 0) {
    ++flagged;
    ++flagged_by_cause[cause_of_flag(result.sequence, state)];
  }
  for (int line = 0; line < std::ssize(line_events); ++line) line_events[line] += state.fired(line) ? 1 : 0;

  const std::uint64_t key = scramble(scramble(state.id.run + std::uint64_t{1}) + state.id.event);
  std::uint64_t whole = key;
  for (const std::uint32_t word : state.decisions) whole = scramble(whole + word);
  decisions_digest += whole;
  for (std::size_t index = 0; index < buffer_digests.size(); ++index) {
    if (result.sequence.buffers[index].kind != Buffer::Kind::output) continue;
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
  for (const auto& [cause, count] : other.flagged_by_cause) flagged_by_cause[cause] += count;
  add_each(line_events, other.line_events);
  digest += other.digest;
  decisions_digest += other.decisions_digest;
  add_each(buffer_digests, other.buffer_digests);
}

}  // namespace winnow
