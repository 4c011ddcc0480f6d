// The checks must find each planted mistake, and the counts must be those of kernels whose cost is known.
#include <array>
#include <future>
#include <string>

#include "device/backend/emulated/emulation.h"
#include "device/backend/emulated/kernel_profile.h"
#include "tests/backend/emulated/traced_kernels.h"
#include "tests/backend/round_trip.h"
#include "tests/support/catch.h"

namespace winnow::testing {
namespace {

constexpr int warps = 2 * Words::threads / 32;

/// Empty if the kernel ran to its end.
std::string fault_of(Plan plan, int repeats = 1) {
  const int on_host = 1;
  Words words{};
  try {
    round_trip(std::span{&words, 1},
               [&](Queue& queue, Words* on_device) { launch_plan(queue, plan, on_device, &on_host, repeats); });
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return {};
}

bool is_reported(Plan plan, const std::string& mistake, const std::string& detail) {
  const std::string fault = fault_of(plan);
  UNSCOPED_INFO(fault);
  const auto says = [&](const std::string& words) { return fault.find(words) != std::string::npos; };
  return says("of the kernel testing::Planted") && says(mistake) && says(detail);
}

gpu::KernelProfile profile_of(Plan plan, int repeats = 1) {
  emulation() = {.profile = true};
  REQUIRE(fault_of(plan, repeats).empty());
  const std::vector<gpu::KernelProfile> kernels = gpu::take_profile();
  REQUIRE(kernels.size() == 1);
  return kernels.front();
}

TEST_CASE("right kernels pass the checks") {
  emulation() = {.seed = GENERATE(1, 2, 3), .checks = true};
  const Plan plan =
      GENERATE(Plan::barrier_between, Plan::all_read, Plan::all_atomic, Plan::neighbouring_bytes, Plan::own_memory);
  CHECK(fault_of(plan).empty());
}

TEST_CASE("a race is found under every schedule") {
  emulation() = {.seed = GENERATE(range(0, 5)), .checks = true};
  const std::string within = "a race within the block";
  CHECK(
      is_reported(Plan::read_after_write, within, "thread 1 reads 4 bytes of global memory that another thread wrote"));
  CHECK(
      is_reported(Plan::write_after_read, within, "thread 1 writes 4 bytes of global memory that another thread read"));
  CHECK(is_reported(Plan::plain_sum, within, "global memory"));
  CHECK(is_reported(Plan::read_beside_atomics, within, "atomically"));
  CHECK(is_reported(Plan::byte_within_word, within, "global memory"));
  CHECK(is_reported(Plan::shared_race, within, "shared memory"));
  CHECK(is_reported(Plan::blocks_write, "a race between blocks", "that another block wrote"));
  CHECK(is_reported(Plan::block_reads_another, "a race between blocks", "global memory"));
  CHECK(fault_of(Plan::barrier_between).empty());
}

TEST_CASE("host pointers and misaligned accesses are found") {
  emulation() = {.checks = true};
  CHECK(is_reported(Plan::host_pointer, "a host pointer", "reads 4 bytes"));
  CHECK(is_reported(Plan::host_variable, "a host pointer", "reads 4 bytes"));
  CHECK(is_reported(Plan::past_the_end, "a host pointer", "thread 63"));
  CHECK(is_reported(Plan::misaligned_word, "a misaligned access", "no multiple of 4"));
  CHECK(is_reported(Plan::misaligned_wide, "a misaligned access", "no multiple of 16"));
}

TEST_CASE("each host thread has checks of its own") {
  emulation() = {.checks = true};
  const auto judges_rightly = [] {
    bool is_right = true;
    for (int i = 0; i < 20; ++i)
      is_right &= fault_of(Plan::barrier_between).empty() && !fault_of(Plan::plain_sum).empty();
    return is_right;
  };
  std::array<std::future<bool>, 4> threads;
  for (auto& thread : threads) thread = std::async(std::launch::async, judges_rightly);
  for (auto& thread : threads) CHECK(thread.get());
}

#if defined(__x86_64__)
TEST_CASE("a request costs as many cache lines as its lanes touch") {
  // Each warp loads once, and stores one line.
  const auto [plan, lines_loaded] =
      GENERATE(table<Plan, int>({{Plan::coalesced, 1}, {Plan::broadcast, 1}, {Plan::strided, 16}, {Plan::wide, 4}}));
  const gpu::KernelCounts counts = profile_of(plan).counts;
  CHECK(counts.requests == 2 * warps);
  CHECK(counts.cache_lines == (lines_loaded + 1) * warps);
}

TEST_CASE("a warp runs an instruction once, however many of its lanes need it") {
  constexpr int more = 100;
  const auto cost_of_more = [](Plan plan) {
    const gpu::Visits few = profile_of(plan, 1).instructions;
    const gpu::Visits many = profile_of(plan, 1 + more).instructions;
    return gpu::Visits{many.by_warps - few.by_warps, many.by_lanes - few.by_lanes};
  };
  const gpu::Visits all_lanes = cost_of_more(Plan::chain);
  // The loop adds a step, a branch, and perhaps a comparison.
  CHECK(all_lanes.by_warps >= (Words::links + 2) * more * warps);
  CHECK(all_lanes.by_warps <= (Words::links + 3) * more * warps);
  CHECK(all_lanes.by_lanes == 32 * all_lanes.by_warps);

  const gpu::Visits one_lane = cost_of_more(Plan::chain_in_one_lane);
  CHECK(one_lane.by_warps == all_lanes.by_warps);
  CHECK(one_lane.by_lanes == one_lane.by_warps);

  const gpu::Visits in_turns = cost_of_more(Plan::chains_in_different_rounds);
  CHECK(in_turns.by_warps == 2 * all_lanes.by_warps);
  CHECK(in_turns.by_lanes == all_lanes.by_lanes);
}
#endif

}  // namespace
}  // namespace winnow::testing
