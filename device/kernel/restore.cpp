#include "device/kernel/restore.h"

#include "device/backend/team.h"

namespace winnow {
namespace {

constexpr int team_size = 64;

struct RestoreStep {
  struct Scratch {};

  Pass pass;
  int step;
  int saved_buffer;

  WINNOW_DEVICE void operator()(const Team& team, int index, Scratch& /*scratch*/) const {
    if (pass.events[index].period == EventState::vacant) return;
    bool is_saved = false;
    bool fits = true;
    const auto* piece = reinterpret_cast<const SavedPiece*>(pass.banks_of(pass.slots_of(index)[saved_buffer]));
    while (piece->step != none) {
      const auto* const words = reinterpret_cast<const std::uint32_t*>(piece + 1);
      is_saved |= piece->step == step;
      if (piece->step == step && piece->buffer != none) fits &= restore(team, index, *piece, words);
      piece = reinterpret_cast<const SavedPiece*>(words + piece->rows);
    }
    team.once([&] {
      pass.bits_of(index).set_done(step, is_saved && fits);
      if (!fits) pass.events[index].add_fault(Outcome::overflow);
    });
  }

  WINNOW_DEVICE bool restore(const Team& team, int index, const SavedPiece& piece, const std::uint32_t* words) const {
    constexpr int word_bytes = sizeof(std::uint32_t);
    Slot& slot = pass.slots_of(index)[piece.buffer];
    const bool fits = piece.rows <= slot.capacity;
    team.once([&] { (fits ? slot.size : slot.rows_wanted) = piece.rows; });
    if (!fits) return false;
    auto* const table = reinterpret_cast<std::uint32_t*>(pass.memory_of(slot));
    const int rows = static_cast<int>(padded_rows(slot.capacity));
    const int cleared =
        piece.clears != 0 ? piece.bytes_per_row / word_bytes * rows + piece.array_bytes / word_bytes : 0;
    team.for_each(cleared, [&](int word) { table[word] = 0; });
    const int first = piece.bytes_per_row_before / word_bytes * rows + piece.array_bytes_before / word_bytes;
    team.for_each(piece.rows, [&](int word) { table[first + word] = words[word]; });
    return true;
  }
};

}  // namespace

void launch_restoring(const Launch& where) {
  launch_teams<RestoreStep::Scratch>(where.queue, where.pass.event_count, team_size,
                                     RestoreStep{where.pass, where.step, where.buffers[0]});
}

}  // namespace winnow
