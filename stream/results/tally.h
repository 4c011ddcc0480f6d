// The counts and digests of a run. Tallies of parts of a sample add up to that of the whole.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "host/banks/board_faults.h"
#include "stream/results/beam_tally.h"
#include "stream/results/event_result.h"
#include "stream/results/histograms.h"

namespace winnow {

/// Why an event is flagged, such as "no muon banks" or "a damaged bank in decode_ut".
std::string cause_of_flag(const EventResult& result);

struct Tally {
  using Causes = std::map<std::string, std::int64_t>;

  explicit Tally(const Sequence& sequence);

  /// Each event goes through all three: `add_boards` when it is staged, `add` with its result, and `add_sums` with its
  /// batch.
  void add_boards(const SortedBanks& banks, const BoardFaults& faults);
  void add(const EventResult& result);
  void add_sums(std::span<const std::uint64_t> sums);
  void merge(const Tally& other);

  std::int64_t events = 0;
  std::int64_t passed_event_cut = 0;
  std::int64_t accepted = 0;
  std::int64_t flagged = 0;
  Causes flagged_by_cause;
  /// Events in which some boards gave no data. One event can have several causes.
  Causes incomplete_by_cause;
  std::vector<std::int64_t> line_events;
  /// For each line, the events that no other line has kept.
  std::vector<std::int64_t> exclusive_events;
  /// The events in which both of two lines fired. The lower number is the first.
  std::map<std::pair<int, int>, std::int64_t> overlaps;
  /// For each step, the events that were not flagged and in which it was done. For a filter, those passed it.
  std::vector<std::int64_t> step_events;
  /// The rows of each output buffer, summed over the events that were not flagged.
  std::vector<std::int64_t> buffer_rows;
  /// The histograms of the events that were not flagged.
  Histograms histograms;
  BeamTally beam;

  /// Wrapping sums of one hash for each event, keyed by its run and event number.
  std::uint64_t digest = 0;
  std::uint64_t decisions_digest = 0;
  std::vector<std::uint64_t> buffer_digests;
};

}  // namespace winnow
