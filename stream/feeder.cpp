#include "stream/feeder.h"

#include <algorithm>
#include <stdexcept>

namespace winnow {
namespace {

/// Where one table overflows, others are likely to. So a retry gets the first of these plans that one event may take,
/// each with a factor for the rows that tables have asked for.
constexpr auto retry_plans = std::to_array<std::pair<CapacityScale, int>>(
    {{{4}, 2}, {{1}, 2}, {{1, 6}, 2}, {{1, 5}, 2}, {{1, 4}, 2}, {{1, 3}, 2}, {{1, 2}, 2}, {{1, 1}, 2}, {{1, 1}, 1}});

/// Limits on an event's retries, so that none can stall a stream. The work of a try grows with the rows that it fills,
/// so all tries together may also fill only a few times the memory of one event.
constexpr int max_tries = 24;
constexpr std::size_t max_event_limits_in_all_tries = 6;

std::span<const Slot> slots_in(std::span<const std::byte> returned, const Sequence& sequence) {
  return {reinterpret_cast<const Slot*>(returned.data()), returned.empty() ? 0 : sequence.buffers.size()};
}

}  // namespace

Feeder::Feeder(Stream& stream)
    : stream_(stream),
      makes_digests_(stream.settings().make_digests),
      planner_(stream.sequence(), stream.conditions(), stream.settings()),
      batch_(stream, Batch::Kind::first_try, counts_),
      retry_batch_(stream, Batch::Kind::retry, counts_) {}

void Feeder::process(const Source& next, int repetitions, const Receiver& receive) {
  for (Entry entry = next(); entry.event != nullptr;) {
    clear();
    while (entry.event != nullptr && stage(entry)) entry = next();
    run(repetitions, receive);
  }
}

void Feeder::process(RecordBatch& records, Tally* tally, int repetitions, const Receiver& receive) {
  process([&] { return Entry{records.next_event(), tally, &records, records.place()}; }, repetitions, receive);
}

void Feeder::process(std::span<const IndexedEvent> events, Tally* tally, const Receiver& receive) {
  std::size_t next = 0;
  process([&] { return Entry{next < events.size() ? &events[next++] : nullptr, tally}; }, 1, receive);
}

void Feeder::clear() {
  batch_.clear();
  members_.clear();
  groups_.clear();
}

bool Feeder::stage(Entry entry) {
  entry.saved != nullptr ? planner_.take(*entry.saved) : planner_.take(*entry.event);
  int place = none;
  if (planner_.plan()) {
    const bool starts_group = groups_.empty() || groups_.back() != entry.tally;
    place = batch_.size();
    if (!batch_.add(planner_, static_cast<int>(groups_.size()) - (starts_group ? 0 : 1))) return false;
    if (starts_group) groups_.push_back(entry.tally);
  }
  members_.push_back({entry, place});
  if (entry.tally != nullptr) entry.tally->add_boards(planner_.banks(), planner_.board_faults());
  return true;
}

void Feeder::run(int repetitions, const Receiver& receive) {
  batch_.run(repetitions, makes_digests_);
  for (int group = 0; group < std::ssize(groups_); ++group) {
    if (groups_[group] != nullptr) groups_[group]->add_sums(batch_.sums(group));
  }

  std::vector<Retry> retries = run_retries(repetitions);
  auto retry = retries.begin();
  for (const Member& member : members_) {
    if (retry != retries.end() && retry->member == &member) {
      if (member.tally != nullptr) member.tally->add_sums(retry->sums);
      deliver(member, retry->state, {retry->bits.data(), stream_.sequence().bit_layout()}, retry->returned, receive);
      ++retry;
    } else {
      deliver(member, batch_.state(member.place), batch_.bits(member.place), batch_.returned(member.place), receive);
    }
  }
}

void Feeder::deliver(const Member& member, const EventState& state, EventBits bits, std::span<std::byte> returned,
                     const Receiver& receive) const {
  static constexpr IndexedEvent no_banks{};
  const EventResult result{stream_.sequence(),
                           stream_.conditions()[state.period],
                           state.faults != 0 || !returned.empty() ? member.recall() : no_banks,
                           state,
                           bits,
                           slots_in(returned, stream_.sequence()),
                           returned.data()};
  if (member.tally != nullptr) member.tally->add(result);
  receive(result);
}

std::vector<Feeder::Retry> Feeder::run_retries(int repetitions) {
  std::vector<Retry> retries;
  for (const Member& member : members_) {
    if (member.place != none && !batch_.state(member.place).has_fault(Outcome::overflow)) continue;
    Retry& retry = retries.emplace_back(Retry{&member, std::vector<int>(stream_.sequence().buffers.size())});
    if (member.place == none) continue;
    std::ranges::transform(slots_in(batch_.returned(member.place), stream_.sequence()), retry.wanted_rows.begin(),
                           &Slot::rows_wanted);
  }
  counts_.retried_events += std::ssize(retries) * repetitions;

  std::vector<Retry*> waiting(retries.size());
  std::ranges::transform(retries, waiting.begin(), [](Retry& retry) { return &retry; });
  for (std::size_t next = 0; next < waiting.size();) {
    std::vector<Retry*> staged;
    retry_batch_.clear();
    for (; next < waiting.size(); ++next) {
      if (!plan_retry(*waiting[next])) continue;
      if (!retry_batch_.add(planner_, retry_batch_.size())) break;
      staged.push_back(waiting[next]);
    }
    retry_batch_.run(repetitions, makes_digests_);
    for (int place = 0; place < std::ssize(staged); ++place) {
      if (take_result(*staged[place], place)) waiting.push_back(staged[place]);
    }
  }
  return retries;
}

/// Plans an event's next try. Returns false if no plan is left, so that its latest try stands.
bool Feeder::plan_retry(const Retry& retry) {
  const Member& member = *retry.member;
  member.saved != nullptr ? planner_.take(*member.saved) : planner_.take(member.recall());
  for (const auto& [scale, wanted_factor] : retry_plans) {
    if (planner_.plan({scale, retry.wanted_rows, wanted_factor})) return true;
  }
  if (retry.tries > 0) return false;
  // The plan that has overflowed still gives the results that do not need that table.
  if (member.place != none) return planner_.plan();
  planner_.refuse();
  if (!planner_.plan()) throw std::runtime_error("the memory pool cannot hold even an empty event; raise -m");
  return true;
}

/// Keeps the results of a try. Returns whether another try could help.
bool Feeder::take_result(Retry& retry, int place) const {
  const std::span<const std::byte> returned = retry_batch_.returned(place);
  const std::span<const std::uint64_t> sums = retry_batch_.sums(place);
  retry.state = retry_batch_.state(place);
  const EventBits bits = retry_batch_.bits(place);
  retry.bits.assign(bits.words, bits.words + bits.layout.words());
  retry.returned.assign(returned.begin(), returned.end());
  retry.sums.assign(sums.begin(), sums.end());

  bool wants_more = false;
  for (std::size_t buffer = 0; const Slot& slot : slots_in(returned, stream_.sequence())) {
    wants_more |= slot.rows_wanted > retry.wanted_rows[buffer];
    retry.wanted_rows[buffer] = std::max(retry.wanted_rows[buffer], slot.rows_wanted);
    retry.filled_bytes += slot.size * stream_.sequence().buffers[buffer].layout().bytes_per_row;
    ++buffer;
  }
  return ++retry.tries < max_tries &&
         retry.filled_bytes < max_event_limits_in_all_tries * stream_.settings().event_bytes && wants_more;
}

}  // namespace winnow
