#include "device/kernel/batch_frame.h"

#include "device/backend/team.h"
#include "device/kernel/digest.h"

namespace winnow {
namespace {

constexpr int team_size = 64;
constexpr int scan_team_size = 256;

struct Nothing {};

struct FrameKernel {
  Pass pass;
  BatchFrame frame;

  WINNOW_DEVICE bool sends_tables(const EventState& event) const {
    return frame.returning == Returning::all || (frame.returning == Returning::accepted && event.is_accepted());
  }

  WINNOW_DEVICE bool is_made(int index, int buffer) const {
    return frame.roles[buffer].producer != none && pass.bits_of(index).is_done(frame.roles[buffer].producer);
  }

  WINNOW_DEVICE bool sends(int index, int buffer) const {
    return frame.roles[buffer].is_returned && sends_tables(pass.events[index]) && is_made(index, buffer);
  }

  /// Even a table without rows is padded, so it takes room only if it has arrays.
  WINNOW_DEVICE int blocks_to_send(int index, int buffer) const {
    if (!sends(index, buffer)) return 0;
    const TableLayout& layout = frame.layouts[buffer];
    const int rows = pass.slots_of(index)[buffer].size;
    return rows == 0 && layout.array_bytes == 0 ? 0 : static_cast<int>(layout.bytes(rows) / memory_alignment);
  }
};

struct OpenEvent : FrameKernel {
  WINNOW_DEVICE void operator()(const Team& team, int index, Nothing& /*scratch*/) const {
    const int event = frame.first_event + index;
    const bool is_vacant = event >= *frame.event_count;
    team.once(
        [&] { pass.events[index] = is_vacant ? EventState{.period = EventState::vacant} : frame.plans[event].state; });
    const EventBits bits = pass.bits_of(index);
    team.for_each(pass.bit_layout.words(),
                  [&](int word) { bits.words[word] = word == 0 ? pass.events[index].detectors : 0; });
    if (is_vacant) return;
    const BufferPlan* const plans = frame.buffer_plans + std::ptrdiff_t{event} * pass.buffer_count;
    team.for_each(pass.buffer_count, [&](int buffer) {
      const auto [block, rows] = plans[buffer];
      pass.slots_of(index)[buffer] = {
          .block = block, .capacity = rows, .size = frame.roles[buffer].is_banks ? rows : 0};
    });
  }
};

struct CloseEvent : FrameKernel {
  WINNOW_DEVICE void operator()(const Team& team, int index, Nothing& /*scratch*/) const {
    EventState& event = pass.events[index];
    int blocks = 0;
    if (event.period != EventState::vacant) {
      check_rows(team, index);
      team.once([&] {
        const EventBits bits = pass.bits_of(index);
        if (event.faults != 0) bits.set_fired(error_line);
        std::uint32_t any_line = 0;
        for (int word = 0; word < pass.bit_layout.line_words; ++word) any_line |= bits.decisions()[word];
        event.has_fired_line = any_line != 0;
      });
      const EventPlan& plan = frame.plans[frame.first_event + index];
      const bool has_overflow = event.has_fault(Outcome::overflow);
      std::uint64_t* const sums = frame.sums + std::ptrdiff_t{plan.group} * frame.sums_layout.size();
      if (event.faults == 0) add_counts(team, index, sums);
      if (frame.makes_digests && (!has_overflow || plan.counts_with_overflow)) add_digests(team, index, sums);
      if (has_overflow || sends_tables(event)) {
        const auto blocks_of = [&](int buffer) { return blocks_to_send(index, buffer); };
        blocks = blocks_of_slots(pass.buffer_count) +
                 team.reduce(pass.buffer_count, 0, blocks_of, [](int a, int b) { return a + b; });
      }
    }
    team.once([&] { frame.return_blocks[index] = blocks; });
  }

  WINNOW_DEVICE void check_rows(const Team& team, int index) const {
    const Slot* const slots = pass.slots_of(index);
    const auto if_wrong = [&](int buffer) {
      const int followed = frame.roles[buffer].follows;
      const bool differs = followed != none && slots[followed].size != slots[buffer].size;
      return differs && is_made(index, buffer) && is_made(index, followed) ? buffer : none;
    };
    const int wrong = team.reduce(pass.buffer_count, none, if_wrong, [](int a, int b) { return max(a, b); });
    if (wrong == none) return;
    team.once([&] {
      pass.events[index].add_fault(Outcome::wrong_rows);
      pass.bits_of(index).set_failed(frame.roles[wrong].producer);
    });
  }

  WINNOW_DEVICE void add_counts(const Team& team, int index, std::uint64_t* sums) const {
    const SumsLayout& layout = frame.sums_layout;
    const Slot* const slots = pass.slots_of(index);
    const auto add = [&](int place, int count) {
      if (count != 0) atomic_add(sums[place], static_cast<std::uint64_t>(count));
    };
    team.for_each(layout.buffers,
                  [&](int buffer) { add(layout.rows_of(buffer), is_made(index, buffer) ? slots[buffer].size : 0); });
    team.for_each(layout.histograms, [&](int histogram) {
      const HistogramSource& source = frame.histograms[histogram];
      if (source.kind != HistogramSource::Kind::rows || !is_made(index, source.buffer)) return;
      const int place = source.binning.place_of(static_cast<float>(slots[source.buffer].size));
      add(layout.first_count() + source.places_before + place, 1);
    });
    for (int histogram = 0; histogram < layout.histograms; ++histogram) {
      const HistogramSource& source = frame.histograms[histogram];
      if (source.kind == HistogramSource::Kind::rows || !is_made(index, source.buffer)) continue;
      const Slot& slot = slots[source.buffer];
      const int* const counts = reinterpret_cast<const int*>(pass.memory_of(slot) + source.place.offset(slot.capacity));
      const int first = layout.first_count() + source.places_before;
      if (source.kind == HistogramSource::Kind::entries) {
        team.for_each(slot.size, [&](int entry) { add(first + counts[entry], 1); });
      } else {
        team.for_each(source.binning.places(), [&](int place) { add(first + place, counts[place]); });
      }
    }
  }

  WINNOW_DEVICE void add_digests(const Team& team, int index, std::uint64_t* sums) const {
    const EventState& event = pass.events[index];
    const Slot* const slots = pass.slots_of(index);
    const std::uint64_t key = scramble(scramble(event.id.run + std::uint64_t{1}) + event.id.event);
    team.for_each(pass.buffer_count, [&](int buffer) {
      if (frame.roles[buffer].producer != none)
        atomic_add(sums[frame.sums_layout.digest_of(buffer)], scramble(key + slots[buffer].digest));
    });
    team.once([&] {
      std::uint64_t whole = key;
      for (int word = 0; word < pass.bit_layout.line_words; ++word)
        whole = scramble(whole + pass.bits_of(index).decisions()[word]);
      atomic_add(sums[SumsLayout::decisions_digest], whole);
      for (int buffer = 0; buffer < pass.buffer_count; ++buffer) {
        if (frame.roles[buffer].producer != none) whole = scramble(whole + slots[buffer].digest);
      }
      atomic_add(sums[SumsLayout::digest], whole);
    });
  }
};

/// A pass goes on where the one before has ended.
struct PlaceReturns : FrameKernel {
  WINNOW_DEVICE void operator()(const Team& team, int /*index*/, Nothing& /*scratch*/) const {
    int* const begin = frame.return_begin + frame.first_event;
    const int earlier = frame.first_event == 0 ? 0 : begin[0];
    const auto blocks_of = [&](int index) { return frame.return_blocks[index]; };
    team.scan(pass.event_count, blocks_of, begin);
    team.for_each(earlier == 0 ? 0 : pass.event_count + 1, [&](int index) { begin[index] += earlier; });
  }
};

struct ReturnTables : FrameKernel {
  WINNOW_DEVICE void operator()(const Team& team, int index, Nothing& /*scratch*/) const {
    if (frame.return_blocks[index] == 0) return;
    std::byte* const start = frame.returned + frame.return_begin[frame.first_event + index] * memory_alignment;
    auto* const sent = reinterpret_cast<Slot*>(start);
    const Slot* const slots = pass.slots_of(index);
    team.for_each(pass.buffer_count, [&](int buffer) {
      sent[buffer] = slots[buffer];
      sent[buffer].capacity = slots[buffer].size;
      sent[buffer].block = 0;
    });

    int next = blocks_of_slots(pass.buffer_count);
    for (int buffer = 0; buffer < pass.buffer_count; ++buffer) {
      if (!sends(index, buffer)) continue;
      team.once([&] { sent[buffer].block = next; });
      const int blocks = blocks_to_send(index, buffer);
      if (blocks > 0) copy_rows(team, frame.layouts[buffer], slots[buffer], start + next * memory_alignment);
      next += blocks;
    }
  }

  WINNOW_DEVICE void copy_rows(const Team& team, const TableLayout& layout, const Slot& slot, std::byte* copy) const {
    const auto* from = reinterpret_cast<const std::uint32_t*>(pass.memory_of(slot));
    auto* to = reinterpret_cast<std::uint32_t*>(copy);
    for (int index = 0; index < layout.run_count; ++index) {
      const TableLayout::Run run = layout.runs[index];
      const int words_per_value = run.value_bytes / static_cast<int>(sizeof(std::uint32_t));
      const int rows = run.length != 0 ? run.length : slot.size;
      for (int column = 0; column < run.count; ++column) {
        team.for_each(rows * words_per_value, [&](int word) { to[word] = from[word]; });
        from += padded_rows(run.length != 0 ? run.length : slot.capacity) * words_per_value;
        to += padded_rows(rows) * words_per_value;
      }
    }
  }
};

}  // namespace

void launch_opening(Queue& queue, const Pass& pass, const BatchFrame& frame) {
  launch_teams<Nothing>(queue, pass.event_count, team_size, OpenEvent{{pass, frame}});
}

void launch_closing(Queue& queue, const Pass& pass, const BatchFrame& frame) {
  launch_teams<Nothing>(queue, pass.event_count, team_size, CloseEvent{{pass, frame}});
  launch_teams<Nothing>(queue, 1, scan_team_size, PlaceReturns{{pass, frame}});
  launch_teams<Nothing>(queue, pass.event_count, team_size, ReturnTables{{pass, frame}});
}

}  // namespace winnow
