#include "stream/event_planner.h"

#include <algorithm>
#include <tuple>

#include "host/banks/bank_packing.h"

namespace winnow {
namespace {

std::uint32_t block_number(std::size_t offset) { return static_cast<std::uint32_t>(offset / memory_alignment); }

auto terms_of(const Capacity& it) {
  return std::tie(it.fixed, it.per_velo_byte, it.per_ut_byte, it.per_scifi_byte, it.per_muon_byte, it.power);
}

}  // namespace

bool is_returned(const Buffer& buffer, Download download) {
  const bool is_for_banks = buffer.type->info.is_for_output;
  return buffer.kind == Buffer::Kind::output &&
         (download == Download::tables || (download == Download::for_output && is_for_banks));
}

EventPlanner::EventPlanner(const Sequence& sequence, const RunConditions& conditions, const StreamSettings& settings)
    : conditions_(conditions),
      event_bytes_(settings.event_bytes),
      detectors_(sequence.detectors()),
      shared_plan_(sequence),
      rows_(sequence.buffers.size()),
      bytes_(sequence.buffers.size()) {
  if (settings.download == Download::tables) keeping_plan_.emplace(sequence, true);
  for (int index = 0; index < std::ssize(sequence.buffers); ++index) {
    const Buffer& buffer = sequence.buffers[index];
    const auto kind = std::ranges::find(capacities_, terms_of(buffer.capacity), terms_of) - capacities_.begin();
    if (kind == std::ssize(capacities_)) capacities_.push_back(buffer.capacity);
    tables_.push_back({static_cast<int>(kind), static_cast<std::uint32_t>(buffer.layout().bytes_per_row),
                       buffer.layout().array_bytes});
    if (buffer.kind == Buffer::Kind::banks) bank_buffers_.push_back({index, buffer.detector()});
    if (is_returned(buffer, settings.download)) returned_buffers_.push_back(index);
  }
  rows_of_capacity_.resize(capacities_.size());

  const auto is_velo_banks = [&](int index) {
    return sequence.buffers[index].kind == Buffer::Kind::banks && sequence.buffers[index].detector() == Detector::velo;
  };
  for (const Step& step : sequence.steps) {
    if (std::ranges::none_of(step.buffers, is_velo_banks)) continue;
    const auto choice = std::ranges::find(step.properties, step.name + ".prefer_retina", &Property::name);
    const bool is_stated = choice != step.properties.end() && std::holds_alternative<bool*>(choice->value);
    retina_choices_.push_back(is_stated ? std::get<bool*>(choice->value) : nullptr);
  }
}

/// Whether the steps that read the Velo's banks prefer the Retina's. Gives nothing unless they all agree.
std::optional<bool> EventPlanner::prefers_retina() const {
  const auto agrees = [&](const bool* choice) { return choice != nullptr && *choice == *retina_choices_.front(); };
  if (retina_choices_.empty() || !std::ranges::all_of(retina_choices_, agrees)) return std::nullopt;
  return *retina_choices_.front();
}

/// Whether the detector is ODIN with one ordinary bank. That is decoded in any event, so that a flagged one has its
/// number.
bool EventPlanner::is_identity(Detector detector) const {
  return detector == Detector::odin && banks_.count_of(detector) == 1 && banks_.bytes_of(detector) < memory_alignment;
}

void EventPlanner::take(const SavedEvent& event) {
  saved_ = &event;
  state_ = {.id = event.id};
  if (event.is_flagged) state_.add_fault(Outcome::missing_banks);
}

void EventPlanner::take(const IndexedEvent& event) {
  saved_ = nullptr;
  const int period = conditions_.period_of(event);
  banks_.sort(event);
  if (const std::optional<bool> choice = prefers_retina()) banks_.choose_velo_banks(*choice);
  state_ = {.period = std::max(period, 0)};
  board_faults_ = period == none ? BoardFaults{} : conditions_.boards(period).faults_in(banks_, detectors_);
  state_.dead_detectors = static_cast<std::uint16_t>(board_faults_.dead.to_ulong());
  for (const auto [buffer, detector] : bank_buffers_) {
    if (banks_.is_too_large(detector)) {
      state_.add_fault(Outcome::too_busy);
      state_.dead_detectors &= ~bit_of(detector);
    } else if (!banks_.has(detector) || board_faults_.dead[static_cast<int>(detector)]) {
      state_.add_fault(Outcome::missing_banks);
    } else if (period != none || is_identity(detector)) {
      state_.detectors |= bit_of(detector);
    }
  }
  if (period == none) state_.add_fault(Outcome::unfit_geometry);
}

void EventPlanner::refuse() {
  state_.detectors &= is_identity(Detector::odin) ? bit_of(Detector::odin) : 0;
  state_.add_fault(Outcome::overflow);
}

bool EventPlanner::plan(const RetryCapacities& capacities) {
  need_ = {.return_bytes = blocks_of_slots(static_cast<int>(rows_.size())) * memory_alignment};
  // A saved event does not say how large it was, and is run again if it needs more.
  RawSizes sizes = saved_ != nullptr ? typical_event_bytes : RawSizes{};
  if (saved_ != nullptr) need_.bank_bytes = (saved_->pieces.size() / memory_alignment + 1) * memory_alignment;
  for (const auto [buffer, detector] : bank_buffers_) {
    if (!state_.has(detector)) continue;
    sizes[static_cast<int>(detector)] = banks_.bytes_of(detector);
    need_.bank_bytes += packed_bytes(banks_, detector);
  }

  std::transform(capacities_.begin(), capacities_.end(), rows_of_capacity_.begin(),
                 RowEstimate(sizes, capacities.scale));
  for (std::size_t index = 0; index < tables_.size(); ++index) {
    const TableSize& table = tables_[index];
    int rows = rows_of_capacity_[table.capacity];
    if (!capacities.wanted_rows.empty())
      rows = std::max(rows, RowEstimate({}, {capacities.wanted_factor})({.fixed = capacities.wanted_rows[index]}));
    rows_[index] = rows;
    bytes_[index] = table.array_bytes + table.bytes_per_row * padded_rows(rows);
  }
  for (const int buffer : returned_buffers_) need_.return_bytes += bytes_[buffer];

  need_.pool_bytes = shared_plan_.place(bytes_);
  if (need_.pool_bytes > event_bytes_) return false;
  if (keeping_plan_) need_.pool_bytes = keeping_plan_->place(bytes_);
  return true;
}

void EventPlanner::write(std::span<BufferPlan> plans, std::size_t pool_offset, std::byte* bank_memory,
                         std::size_t bank_offset) const {
  const MemoryPlan& tables = keeping_plan_ ? *keeping_plan_ : shared_plan_;
  for (int index = 0; index < std::ssize(plans); ++index)
    plans[index] = {block_number(pool_offset + tables.offset(index)), rows_[index]};
  for (const auto [buffer, detector] : bank_buffers_) {
    const bool goes_up = state_.has(detector);
    plans[buffer] = {block_number(bank_offset), goes_up ? banks_.count_of(detector) : 0};
    if (!goes_up) continue;
    pack_banks(banks_, detector, bank_memory + bank_offset);
    bank_offset += packed_bytes(banks_, detector);
  }
  if (saved_ != nullptr) std::ranges::copy(saved_->pieces, bank_memory + bank_offset);
}

}  // namespace winnow
