// Kernels with one mistake each, and kernels whose cost is known.
#pragma once

#include <array>
#include <cstdint>

#include "device/backend/runtime.h"

namespace winnow::testing {

enum class Plan {
  // Right.
  barrier_between,
  all_read,
  all_atomic,
  neighbouring_bytes,
  own_memory,
  // Wrong.
  read_after_write,
  write_after_read,
  plain_sum,
  read_beside_atomics,
  byte_within_word,
  shared_race,
  blocks_write,
  block_reads_another,
  host_pointer,
  host_variable,
  past_the_end,
  misaligned_word,
  misaligned_wide,
  // Of known cost.
  coalesced,
  strided,
  broadcast,
  wide,
  chain,
  chain_in_one_lane,
  chains_in_different_rounds,
};

struct Words {
  static constexpr int threads = 64;
  static constexpr int count = 32 * threads;
  /// Of a chain: each is one fused multiply-add.
  static constexpr int links = 16;

  alignas(16) std::array<int, count> at;
};

/// Queues two blocks. A chain is run `repeats` times.
void launch_plan(Queue& queue, Plan plan, Words* words, const int* on_host, int repeats);

}  // namespace winnow::testing
