#include "device/kernel/digest.h"

#include "device/backend/team.h"

namespace winnow {
namespace {

constexpr int team_size = 128;

WINNOW_DEVICE std::uint32_t canonical_float(std::uint32_t bits) {
  constexpr std::uint32_t without_sign = 0x7FFFFFFF;
  constexpr std::uint32_t infinite = 0x7F800000;
  const std::uint32_t magnitude = bits & without_sign;
  if (magnitude > infinite) return without_sign;
  return magnitude == 0 ? 0 : bits;
}

struct HashTable {
  struct Scratch {};

  Pass pass;
  int buffer;
  int producer;
  TableLayout layout;

  WINNOW_DEVICE void operator()(const Team& team, int event, Scratch& /*scratch*/) const {
    if (!pass.bits_of(event).is_done(producer)) return;
    Slot& slot = pass.slots_of(event)[buffer];
    const auto* words = reinterpret_cast<const std::uint32_t*>(pass.memory_of(slot));

    std::uint64_t digest = slot.size + 1;
    for (int index = 0; index < layout.run_count; ++index) {
      const TableLayout::Run run = layout.runs[index];
      const int words_per_value = run.value_bytes / static_cast<int>(sizeof(std::uint32_t));
      const int rows = run.length != 0 ? run.length : slot.size;
      for (int column = 0; column < run.count; ++column) {
        digest = scramble(digest) + hash_column(team, words, rows * words_per_value, run.is_float);
        words += padded_rows(run.length != 0 ? run.length : slot.capacity) * words_per_value;
      }
    }
    team.once([&] { slot.digest = digest; });
  }

  WINNOW_DEVICE static std::uint64_t hash_column(const Team& team, const std::uint32_t* words, int n, bool is_float) {
    const auto hash_word = [&](int i) {
      return scramble(static_cast<std::uint64_t>(i + 1) << 32 | (is_float ? canonical_float(words[i]) : words[i]));
    };
    return team.reduce(n, std::uint64_t{0}, hash_word, [](std::uint64_t a, std::uint64_t b) { return a + b; });
  }
};

}  // namespace

void launch_digest(Queue& queue, const Pass& pass, int buffer, int producer, const TableLayout& layout) {
  launch_teams<HashTable::Scratch>(queue, pass.event_count, team_size, HashTable{pass, buffer, producer, layout});
}

}  // namespace winnow
