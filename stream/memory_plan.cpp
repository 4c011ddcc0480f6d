#include "stream/memory_plan.h"

#include <algorithm>
#include <set>

namespace winnow {

RowEstimate::RowEstimate(const RawSizes& sizes, CapacityScale scale) : factor_(scale.factor) {
  constexpr double usual_scifi_bytes = 9000;
  std::copy(sizes.begin(), sizes.end(), bytes_.begin());
  occupancy_ = std::clamp(bytes_[static_cast<int>(Detector::scifi)] / usual_scifi_bytes, 1., scale.max_occupancy);
}

int RowEstimate::operator()(const Capacity& capacity) const {
  // The limit on a table's rows: far more than any pool holds, and small enough that sums of rows fit an int.
  constexpr double max_rows = 1 << 29;
  const auto bytes = [&](Detector detector) { return bytes_[static_cast<int>(detector)]; };
  double rows = capacity.per_velo_byte * bytes(Detector::velo) + capacity.per_ut_byte * bytes(Detector::ut) +
                capacity.per_scifi_byte * bytes(Detector::scifi) + capacity.per_muon_byte * bytes(Detector::muon);
  for (int power = 1; power < capacity.power; ++power) rows *= occupancy_;
  return static_cast<int>(std::min((rows + capacity.fixed) * factor_, max_rows));
}

std::vector<std::size_t> typical_table_bytes(const Sequence& sequence) {
  const RowEstimate rows(typical_event_bytes);
  std::vector<std::size_t> bytes(sequence.buffers.size());
  std::ranges::transform(sequence.buffers, bytes.begin(),
                         [&](const Buffer& buffer) { return buffer.layout().bytes(rows(buffer.capacity)); });
  return bytes;
}

MemoryPlan::MemoryPlan(const Sequence& sequence, bool keeps_outputs) : offsets_(sequence.buffers.size()) {
  struct Lifetime {
    int buffer;
    int first_step;
    int end_step;
  };
  std::vector<Lifetime> lifetimes;
  for (int index = 0; index < std::ssize(sequence.buffers); ++index) {
    const Buffer& buffer = sequence.buffers[index];
    const bool is_kept = buffer.lives_to_end() || (keeps_outputs && buffer.kind == Buffer::Kind::output);
    const int end_step = is_kept ? static_cast<int>(sequence.steps.size()) : buffer.last_step + 1;
    if (buffer.kind != Buffer::Kind::banks) lifetimes.push_back({index, buffer.first_step, end_step});
  }
  // Longest first: a short-lived table under a long-lived one would leave a hole.
  std::ranges::stable_sort(lifetimes, std::greater{}, [](const Lifetime& it) { return it.end_step - it.first_step; });

  std::vector<int> top_at_step(sequence.steps.size(), none);
  for (const auto& [buffer, first_step, end_step] : lifetimes) {
    const std::span steps = std::span(top_at_step).first(end_step).subspan(first_step);
    for (const int below : std::set(steps.begin(), steps.end())) {
      if (below == none) continue;
      supports_.push_back({buffer, below});
      std::erase(tops_, below);
    }
    tops_.push_back(buffer);
    std::ranges::fill(steps, buffer);
  }
}

std::size_t MemoryPlan::place(std::span<const std::size_t> bytes) {
  std::fill(offsets_.begin(), offsets_.end(), 0);
  for (const auto [buffer, below] : supports_)
    offsets_[buffer] = std::max(offsets_[buffer], offsets_[below] + bytes[below]);
  std::size_t total = 0;
  for (const int top : tops_) total = std::max(total, offsets_[top] + bytes[top]);
  return total;
}

}  // namespace winnow
