#include "stream/results/tally.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "device/conditions/conditions.h"
#include "host/banks/bank_kinds.h"
#include "host/system/text.h"

namespace winnow {
namespace {

constexpr auto causes_of_losses = std::to_array<std::pair<Loss, std::string_view>>({
    {Loss::overflowed_ut_bank, "a UT bank dropped for a lane that overflowed"},
    {Loss::unreadable_ut_error_bank, "a UTError bank dropped as unreadable"},
    {Loss::wide_ut_cluster, "a UT cluster dropped as too wide"},
    {Loss::ut_cluster_without_charge, "a UT cluster dropped for having no charge"},
    {Loss::unpaired_scifi_word, "a wide SciFi cluster dropped for words that form no pair"},
    {Loss::unconnected_scifi_link, "SciFi words dropped for a link that is not connected"},
    {Loss::corrupt_muon_link, "a muon bank dropped for a corrupt link record"},
});

/// The versions of the banks that a step reads, such as " (UT version 9)".
std::string versions_read_by(const Step& step, const Sequence& sequence, const SortedBanks& banks) {
  std::set<std::string> found;
  for (const int index : step.buffers) {
    const Buffer& buffer = sequence.buffers[index];
    if (buffer.kind != Buffer::Kind::banks) continue;
    for (const SortedBanks::Run& run : banks.of(buffer.detector())) {
      found.insert(fmt::format("{} version {}", name_of_bank_type(run.head.type), run.head.version));
    }
  }
  constexpr std::size_t max_named = 4;
  std::vector<std::string> versions(found.begin(), found.end());
  versions.resize(std::min(versions.size(), max_named));
  return versions.empty() ? "" : " (" + joined(versions) + ")";
}

/// Counts events under a cause. Damage can make any number of causes, so those beyond a limit share one entry.
void count(Tally::Causes& counts, const std::string& cause, std::int64_t events) {
  constexpr std::size_t max_causes = 200;
  static const std::string others = "other causes";
  counts[counts.size() < max_causes || counts.contains(cause) ? cause : others] += events;
}

template <class T>
void add_each(std::vector<T>& sums, const std::vector<T>& terms) {
  std::transform(sums.begin(), sums.end(), terms.begin(), sums.begin(), std::plus{});
}

}  // namespace

std::string cause_of_flag(const EventResult& result) {
  const EventState& state = result.state;
  const SortedBanks banks(result.event);
  std::string cause;
  const auto add = [&](std::string_view part) { cause += fmt::format("{}{}", cause.empty() ? "" : " and ", part); };
  for (const Buffer& buffer : result.sequence.buffers) {
    if (buffer.kind != Buffer::Kind::banks) continue;
    const std::string_view name = detector_names.at(static_cast<int>(buffer.detector()));
    if (!banks.has(buffer.detector())) add(fmt::format("no {} banks", name));
    if ((state.dead_detectors & bit_of(buffer.detector())) != 0) add(fmt::format("no data from most {} boards", name));
  }
  if (state.has_fault(Outcome::damaged_bank)) add("a damaged bank");
  if (state.has_fault(Outcome::unknown_bank_version)) add("an unknown bank version");
  if (state.has_fault(Outcome::unfit_geometry)) add("banks that do not fit the geometry");
  if (state.has_fault(Outcome::too_busy)) add("an occupancy beyond the limit");
  if (state.has_fault(Outcome::wrong_rows)) add("an output that was not resized to the table that it follows");
  if (state.has_fault(Outcome::overflow)) add("too little memory (raise -m)");

  const bool names_versions =
      state.has_fault(Outcome::unknown_bank_version) || state.has_fault(Outcome::unfit_geometry);
  const char* separator = " in ";
  for (const Step& step : result.sequence.steps) {
    if (!result.bits.has_failed(step.number)) continue;
    cause += std::exchange(separator, ", ") + step.name +
             (names_versions ? versions_read_by(step, result.sequence, banks) : "");
  }
  return cause;
}

Tally::Tally(const Sequence& sequence)
    : line_events(sequence.lines.size()),
      exclusive_events(sequence.lines.size()),
      step_events(sequence.steps.size()),
      buffer_rows(sequence.buffers.size()),
      histograms(sequence),
      buffer_digests(sequence.buffers.size()) {}

void Tally::add_boards(const SortedBanks& banks, const BoardFaults& faults) {
  static const auto causes = [] {
    std::array<std::pair<std::string, std::string>, detector_count> texts;
    for (int index = 0; index < detector_count; ++index)
      texts[index] = {fmt::format("absent {} boards", detector_names[index]),
                      fmt::format("{} boards that the geometry does not list", detector_names[index])};
    return texts;
  }();
  for (int index = 0; index < detector_count; ++index) {
    if (faults.absent[index]) count(incomplete_by_cause, causes[index].first, 1);
    if (faults.unlisted[index]) count(incomplete_by_cause, causes[index].second, 1);
  }
  for (const std::string& error : board_errors(banks)) count(incomplete_by_cause, error, 1);
}

void Tally::add(const EventResult& result) {
  const EventState& state = result.state;
  ++events;
  if (result.passes_event_cut()) ++passed_event_cut;
  beam.add(state.collisions, result.conditions.beamline);
  for (const auto& [loss, cause] : causes_of_losses) {
    if ((state.losses & bit_of(loss)) != 0) count(incomplete_by_cause, std::string(cause), 1);
  }
  for (int step = 0; step < std::ssize(step_events); ++step)
    step_events[step] += state.faults == 0 && result.bits.is_done(step) ? 1 : 0;
  if (!state.is_accepted()) return;
  ++accepted;
  std::vector<int> fired;
  for (int line = 0; line < std::ssize(line_events); ++line) {
    if (!result.bits.fired(line)) continue;
    ++line_events[line];
    for (const int earlier : fired) ++overlaps[{earlier, line}];
    fired.push_back(line);
  }
  if (fired.size() == 1) ++exclusive_events[fired.front()];
  if (state.faults == 0) return;
  ++flagged;
  count(flagged_by_cause, cause_of_flag(result), 1);
}

void Tally::add_sums(std::span<const std::uint64_t> sums) {
  const SumsLayout layout{.buffers = static_cast<int>(buffer_rows.size())};
  digest += sums[SumsLayout::digest];
  decisions_digest += sums[SumsLayout::decisions_digest];
  for (int buffer = 0; buffer < layout.buffers; ++buffer) {
    buffer_digests[buffer] += sums[layout.digest_of(buffer)];
    buffer_rows[buffer] += static_cast<std::int64_t>(sums[layout.rows_of(buffer)]);
  }
  histograms.add(sums.subspan(layout.first_count()));
}

void Tally::merge(const Tally& other) {
  events += other.events;
  passed_event_cut += other.passed_event_cut;
  accepted += other.accepted;
  flagged += other.flagged;
  for (const auto& [cause, more] : other.flagged_by_cause) count(flagged_by_cause, cause, more);
  for (const auto& [cause, more] : other.incomplete_by_cause) count(incomplete_by_cause, cause, more);
  add_each(buffer_rows, other.buffer_rows);
  add_each(step_events, other.step_events);
  add_each(line_events, other.line_events);
  add_each(exclusive_events, other.exclusive_events);
  for (const auto& [lines, more] : other.overlaps) overlaps[lines] += more;
  histograms.merge(other.histograms);
  beam.merge(other.beam);
  digest += other.digest;
  decisions_digest += other.decisions_digest;
  add_each(buffer_digests, other.buffer_digests);
}

}  // namespace winnow
