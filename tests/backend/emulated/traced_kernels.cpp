#include "tests/backend/emulated/traced_kernels.h"

#include "device/backend/team.h"

namespace winnow::testing {

int variable_on_host = 1;

namespace {

constexpr std::array<int, 4> constants{2, 3, 5, 7};

struct Planted {
  Plan plan;
  Words* words;
  const int* on_host;
  int repeats;

  struct Shared {
    Team::Board board;
    std::array<int, Words::threads> at;
  };

  void operator()(gpu::Thread thread, Shared& shared) const {
    const int rank = thread.rank;
    int* const all = words->at.data();
    int* const own = all + thread.block * Words::threads;
    int* const results = own + 2 * Words::threads;
    auto* const bytes = reinterpret_cast<std::uint8_t*>(own);
    const int other = Words::threads - 1 - rank;

    switch (plan) {
      case Plan::barrier_between:
        own[rank] = shared.at[rank] = rank;
        gpu::barrier();
        results[rank] = own[other] + shared.at[other];
        break;
      case Plan::all_read:
      case Plan::broadcast:
        results[rank] = all[0];
        break;
      case Plan::all_atomic:
        atomic_add(all[0], 1);
        break;
      case Plan::neighbouring_bytes:
        bytes[rank] = 1;
        break;
      case Plan::own_memory: {
        std::array<int, 4> on_stack{};
        atomic_add(on_stack[rank % 4], constants[rank % 4]);
        results[rank] = on_stack[repeats % 4];
        break;
      }
      case Plan::read_after_write:
        if (rank == 0) own[0] = 1;
        gpu::ballot(0xFFFFFFFF, true);
        if (rank == 1) results[0] = own[0];
        break;
      case Plan::write_after_read:
        results[rank] = own[0];
        gpu::ballot(0xFFFFFFFF, true);
        if (rank == 1) own[0] = 1;
        break;
      case Plan::plain_sum:
        own[0] += rank;
        break;
      case Plan::read_beside_atomics:
        atomic_add(own[0], 1);
        if (rank == 0) results[0] = own[0];
        break;
      case Plan::byte_within_word:
        if (rank == 0) own[0] = 1;
        if (rank == 1) bytes[3] = 1;
        break;
      case Plan::shared_race:
        shared.at[rank] = rank;
        results[rank] = shared.at[other];
        break;
      case Plan::blocks_write:
        all[rank] = rank;
        break;
      case Plan::block_reads_another:
        own[rank] = rank;
        gpu::barrier();
        results[rank] = all[rank];
        break;
      case Plan::host_pointer:
        own[rank] = *on_host;
        break;
      case Plan::host_variable:
        own[rank] = variable_on_host;
        break;
      case Plan::past_the_end:
        own[rank] = all[Words::count - Words::threads + repeats + rank];
        break;
      case Plan::misaligned_word:
        results[rank] = *reinterpret_cast<const int*>(bytes + 2 * repeats);
        break;
      case Plan::misaligned_wide:
        results[rank] = to_int(gpu::load_wide(own + 2)[0]);
        break;
      case Plan::coalesced:
        results[rank] = own[rank];
        break;
      case Plan::strided:
        results[rank] = all[Words::count / 2 + 16 * rank];
        break;
      case Plan::wide:
        results[rank] = to_int(gpu::load_wide(all + Words::count / 2 + 4 * rank)[0]);
        break;
      case Plan::chain:
        results[rank] = chain(rank, repeats);
        break;
      case Plan::chain_in_one_lane:
        results[rank] = chain(rank, rank % 32 == 0 ? repeats : 0);
        break;
      case Plan::chains_in_different_rounds:
        // The even lanes work in the first round, and the odd ones in the second.
        Team{thread, shared.board}.for_each(2 * Words::threads, [&](int item) {
          results[rank] = chain(rank, item / Words::threads == rank % 2 ? repeats : 0);
        });
        break;
    }
  }

  static int chain(int start, int times) {
    float value = to_float(start);
    WINNOW_NO_UNROLL
    for (int time = 0; time < times; ++time) {
      WINNOW_UNROLL
      for (int link = 0; link < Words::links; ++link) value = fma(value, value, value);
    }
    return to_int(value);
  }
};

}  // namespace

void launch_plan(Queue& queue, Plan plan, Words* words, const int* on_host, int repeats) {
  gpu::launch<Planted::Shared>(queue, 2, Words::threads, Planted{plan, words, on_host, repeats});
}

}  // namespace winnow::testing
