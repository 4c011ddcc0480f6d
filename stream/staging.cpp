#include "stream/staging.h"

#include <algorithm>

#include "host/bank_packing.h"

namespace winnow {
namespace {

std::size_t aligned(std::size_t bytes) { return (bytes + memory_alignment - 1) / memory_alignment * memory_alignment; }

std::uint32_t block_at(std::size_t offset) { return static_cast<std::uint32_t>(offset / memory_alignment); }

/// Room for a batch of events that are twice the usual size, and for one enormous event.
std::size_t pinned_bytes_for(const StreamSettings& settings) {
  const std::size_t bytes_per_event = settings.download_tables ? 1 << 20 : 128 << 10;
  constexpr std::size_t largest_event_bytes = 64 << 20;
  return std::max(settings.events_per_batch * bytes_per_event, largest_event_bytes);
}

}  // namespace

Staging::Staging(const Sequence& sequence, const RunConditions& conditions, const StreamSettings& settings)
    : sequence_(sequence),
      conditions_(conditions),
      settings_(settings),
      plan_(sequence),
      pinned_bytes_(pinned_bytes_for(settings)),
      pinned_(allocate_pinned(pinned_bytes_)),
      table_memory_(settings.events_per_batch * sequence.buffers.size()) {}

int Staging::load(std::span<const RawEvent> events, const Room& room) {
  const Demand nothing{.table_bytes = std::vector<std::size_t>(sequence_.buffers.size())};
  const int most = std::min(static_cast<int>(events.size()), settings_.events_per_batch);
  int loaded = 0;
  while (loaded < most) {
    std::vector<MeasuredEvent> members;
    Demand demand = nothing;
    while (demand.events < std::min(most - loaded, settings_.events_per_pass)) {
      MeasuredEvent event = measure(events[loaded + demand.events], room);
      Demand larger = demand;
      add(larger, event);
      if (!fits(larger, loaded == 0 ? 0 : staged_bytes_)) break;
      demand = std::move(larger);
      members.push_back(std::move(event));
    }
    if (members.empty()) break;

    if (loaded == 0) {
      staged_bytes_ = 0;
      passes_.clear();
      results_.clear();
      banks_.clear();
    }
    stage_pass(members, demand);
    loaded += demand.events;
  }
  return loaded;
}

Staging::MeasuredEvent Staging::measure(RawEvent event, const Room& room) const {
  const int period = conditions_.period_of(event);
  MeasuredEvent measured{SortedBanks(event), {.period = std::max(period, 0)}};
  RawSizes sizes{};
  for (const Buffer& buffer : sequence_.buffers) {
    if (buffer.kind != Buffer::Kind::banks) continue;
    const bool is_identity = buffer.detector == Detector::odin &&
                             measured.banks.bytes_of(Detector::odin) < memory_alignment &&
                             measured.banks.of(Detector::odin).size() == 1;
    if (!measured.banks.has(buffer.detector)) {
      measured.state.add_fault(Outcome::missing_banks);
    } else if (measured.banks.is_too_large(buffer.detector)) {
      measured.state.add_fault(Outcome::too_busy);
    } else if ((period != none && !room.is_refused) || is_identity) {
      measured.state.done |= bit_of(buffer.detector);
      sizes[static_cast<int>(buffer.detector)] = measured.banks.bytes_of(buffer.detector);
    }
  }
  if (period == none) measured.state.add_fault(Outcome::unfit_geometry);
  if (room.is_refused) measured.state.add_fault(Outcome::overflow);
  for (const Buffer& buffer : sequence_.buffers) {
    const int wanted = room.wanted_rows.empty() ? 0 : room.wanted_rows[measured.rows.size()];
    measured.rows.push_back(std::max(planned_rows(buffer.capacity, sizes, room.planned),
                                     planned_rows({.fixed = wanted}, sizes, {room.wanted_factor})));
  }
  return measured;
}

void Staging::add(Demand& demand, const MeasuredEvent& event) const {
  ++demand.events;
  for (std::size_t index = 0; index < sequence_.buffers.size(); ++index) {
    const Buffer& buffer = sequence_.buffers[index];
    if (buffer.kind == Buffer::Kind::banks) demand.bank_bytes += packed_bytes(event.uploaded(buffer.detector));
    const std::size_t bytes = buffer.layout.bytes(event.rows[index]);
    demand.table_bytes[index] += bytes;
    if (is_downloaded(buffer)) demand.download_bytes += bytes;
  }
}

bool Staging::fits(const Demand& demand, std::size_t staged_bytes) {
  const std::size_t header = header_bytes(demand.events);
  return header + demand.bank_bytes + plan_.place(demand.table_bytes) <= settings_.pool_bytes &&
         staged_bytes + 2 * header + demand.bank_bytes + demand.download_bytes <= pinned_bytes_;
}

void Staging::stage_pass(std::span<MeasuredEvent> events, const Demand& demand) {
  const std::size_t buffer_count = sequence_.buffers.size();
  const std::size_t header = header_bytes(demand.events);
  const std::size_t tables_offset = header + demand.bank_bytes;
  PlannedPass pass{.event_count = demand.events,
                   .upload = take(tables_offset),
                   .returned = take(header),
                   .slots_offset = aligned(events.size() * sizeof(EventState)),
                   .pool_bytes = tables_offset + plan_.place(demand.table_bytes)};

  auto* const states = reinterpret_cast<EventState*>(pass.upload.data());
  auto* const slots = reinterpret_cast<Slot*>(pass.upload.data() + pass.slots_offset);
  std::byte** const table_memory = &table_memory_[results_.size() * buffer_count];
  std::ranges::transform(events, states, &MeasuredEvent::state);

  std::size_t next_banks = header;
  for (std::size_t index = 0; index < buffer_count; ++index) {
    const Buffer& buffer = sequence_.buffers[index];
    const std::size_t first_table = tables_offset + plan_.offset(static_cast<int>(index));
    std::byte* const destination = is_downloaded(buffer) ? take(demand.table_bytes[index]).data() : nullptr;
    if (destination != nullptr) {
      pass.downloads.push_back(
          {buffer.is_for_output ? none : buffer.first_step, first_table, demand.table_bytes[index], destination});
    }

    std::size_t used = 0;
    for (std::size_t event = 0; event < events.size(); ++event) {
      const std::size_t entry = event * buffer_count + index;
      table_memory[entry] = destination != nullptr ? destination + used : nullptr;
      if (buffer.kind == Buffer::Kind::banks) {
        const std::span<const Bank> banks = events[event].uploaded(buffer.detector);
        pack_banks(banks, pass.upload.data() + next_banks);
        slots[entry] = {.block = block_at(next_banks), .size = static_cast<int>(banks.size())};
        next_banks += packed_bytes(banks);
      } else {
        slots[entry] = {.block = block_at(first_table + used), .capacity = events[event].rows[index]};
        used += buffer.layout.bytes(events[event].rows[index]);
      }
    }
  }

  const auto* const returned_states = reinterpret_cast<const EventState*>(pass.returned.data());
  const auto* const returned_slots = reinterpret_cast<const Slot*>(pass.returned.data() + pass.slots_offset);
  for (std::size_t event = 0; event < events.size(); ++event) {
    const std::size_t first = event * buffer_count;
    results_.push_back({sequence_,
                        conditions_[states[event].period],
                        banks_.emplace_back(std::move(events[event].banks)),
                        returned_states[event],
                        {returned_slots + first, buffer_count},
                        {table_memory + first, buffer_count}});
  }
  passes_.push_back(std::move(pass));
}

bool Staging::is_downloaded(const Buffer& buffer) const {
  return buffer.kind == Buffer::Kind::output &&
         (buffer.is_monitor || settings_.download_tables || (settings_.download_reports && buffer.is_for_output));
}

std::size_t Staging::header_bytes(int events) const {
  return aligned(events * sizeof(EventState)) + aligned(events * sequence_.buffers.size() * sizeof(Slot));
}

std::span<std::byte> Staging::take(std::size_t bytes) {
  const std::span<std::byte> taken{pinned_.get() + staged_bytes_, bytes};
  staged_bytes_ += bytes;
  return taken;
}

}  // namespace winnow
