#include "stream/memory_plan.h"

#include <algorithm>

namespace winnow {

int planned_rows(const Capacity& capacity, const RawSizes& sizes, Generosity generosity) {
  // Far more than any pool holds, and small enough that sums of rows fit an int.
  constexpr double most_rows = 1 << 29;
  const auto bytes = [&](Detector detector) { return static_cast<double>(sizes[static_cast<int>(detector)]); };
  const double linear_rows =
      capacity.per_velo_byte * bytes(Detector::velo) + capacity.per_ut_byte * bytes(Detector::ut) +
      capacity.per_scifi_byte * bytes(Detector::scifi) + capacity.per_muon_byte * bytes(Detector::muon);
  constexpr double usual_scifi_bytes = 9000;
  const double occupancy = std::clamp(bytes(Detector::scifi) / usual_scifi_bytes, 1., generosity.most_occupancy);
  double rows = linear_rows;
  for (int power = 1; power < capacity.power; ++power) rows *= occupancy;
  rows += capacity.fixed;
  return static_cast<int>(std::min(rows * generosity.factor, most_rows));
}

MemoryPlan::MemoryPlan(const Sequence& sequence)
    : top_at_step_(sequence.steps.size()), offsets_(sequence.buffers.size()) {
  for (int index = 0; index < std::ssize(sequence.buffers); ++index) {
    const Buffer& buffer = sequence.buffers[index];
    const int end_step = buffer.is_for_output ? static_cast<int>(sequence.steps.size()) : buffer.last_step + 1;
    if (buffer.kind != Buffer::Kind::banks) lifetimes_.push_back({index, buffer.first_step, end_step});
  }
  std::stable_sort(lifetimes_.begin(), lifetimes_.end(), [](const Lifetime& a, const Lifetime& b) {
    return a.end_step - a.first_step > b.end_step - b.first_step;
  });
}

std::size_t MemoryPlan::place(std::span<const std::size_t> bytes) {
  std::fill(top_at_step_.begin(), top_at_step_.end(), 0);
  for (const auto& [buffer, first_step, end_step] : lifetimes_) {
    const auto first = top_at_step_.begin() + first_step;
    const auto end = top_at_step_.begin() + end_step;
    offsets_[buffer] = *std::max_element(first, end);
    std::fill(first, end, offsets_[buffer] + bytes[buffer]);
  }
  return *std::max_element(top_at_step_.begin(), top_at_step_.end());
}

}  // namespace winnow
