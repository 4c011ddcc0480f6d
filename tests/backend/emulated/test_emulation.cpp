// The emulated back end must show the mistakes that a GPU would punish.
#include <algorithm>
#include <future>
#include <numeric>
#include <set>
#include <vector>

#include "device/backend/emulated/emulation.h"
#include "device/primitives/loops.h"
#include "tests/backend/round_trip.h"
#include "tests/support/catch.h"

namespace winnow::testing {
namespace {

constexpr int size = 100;
constexpr int poisoned = 0x7F7F7F7F;
using Numbers = std::array<int, size>;

/// The output of one team that runs `kernel(team, scratch, output)`.
template <class Kernel>
Numbers run_team(Kernel kernel) {
  Numbers output{};
  round_trip(std::span{&output, 1}, [&](Queue& queue, Numbers* on_device) {
    launch_teams<Numbers>(queue, 1, size,
                          [=](const Team& team, int, Numbers& scratch) { kernel(team, scratch, *on_device); });
  });
  return output;
}

/// The same for `kernel(rank, shared, output)`, in which nothing adds barriers.
template <class Kernel>
Numbers run_block(Kernel kernel) {
  Numbers output{};
  round_trip(std::span{&output, 1}, [&](Queue& queue, Numbers* on_device) {
    gpu::launch<Numbers>(queue, 1, size,
                         [=](gpu::Thread thread, Numbers& shared) { kernel(thread.rank, shared, *on_device); });
  });
  return output;
}

template <class Action>
bool fails_with(const std::string& words, Action action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    UNSCOPED_INFO(error.what());
    return std::string(error.what()).find(words) != std::string::npos;
  }
  return false;
}

Numbers reversed(bool with_barrier) {
  return run_block([=](int rank, Numbers& shared, Numbers& output) {
    shared[rank] = rank;
    if (with_barrier) gpu::barrier();
    output[rank] = shared[size - 1 - rank];
  });
}

Numbers countdown() {
  Numbers numbers{};
  std::iota(numbers.rbegin(), numbers.rend(), 0);
  return numbers;
}

TEST_CASE("a missing barrier gives a wrong result under every schedule") {
  emulation() = {.warp_size = GENERATE(32, 64), .seed = GENERATE(range(0, 10))};
  CHECK(reversed(true) == countdown());
  CHECK(reversed(false) != countdown());
}

TEST_CASE("so does a write between collectives") {
  emulation() = {.seed = GENERATE(range(0, 10))};
  const Numbers output = run_team([](const Team& team, Numbers& scratch, Numbers& seen) {
    team.once([&] { scratch[0] = 0; });
    const int count = ++scratch[0];
    fill(team, size, seen, count);
  });
  CHECK(std::count(output.begin(), output.end(), 1) == 1);
}

TEST_CASE("the seed decides the schedule") {
  const auto order_under = [](int seed) {
    emulation() = {.seed = seed};
    return run_block([](int rank, Numbers&, Numbers& output) { output[rank] = ++output[0]; });
  };
  CHECK(order_under(1) == order_under(1));
  CHECK(std::set{order_under(1), order_under(2), order_under(3)}.size() == 3);
}

TEST_CASE("the settings decide the sizes of warps and teams") {
  const int warp_size = GENERATE(32, 64);
  emulation() = {.warp_size = warp_size, .team_size = 70};
  const Numbers lanes = run_block([](int rank, Numbers&, Numbers& output) {
    output[rank] = gpu::count_lanes(gpu::Warp{{.block_size = 70, .rank = rank}}.lanes_where(true));
  });
  CHECK(lanes[0] == warp_size);
  CHECK(lanes[69] == 6);
  CHECK(lanes[70] == 0);
}

TEST_CASE("a barrier that not all threads reach is reported") {
  emulation() = {.seed = GENERATE(1, 2, 3)};
  const auto some_leave = [](int rank, Numbers&, Numbers&) {
    if (rank >= 10) gpu::barrier();
  };
  const auto some_skip_a_ballot = [](int rank, Numbers&, Numbers&) {
    if (rank != 0 && rank < 32) gpu::ballot(0xFFFFFFFF, true);
    gpu::barrier();
  };
  const auto members_disagree = [](const Team& team, Numbers& scratch, Numbers&) {
    bool is_first = false;
    team.once([&] { is_first = true; });
    if (is_first) return team.once([] {});
    fill(team, size, scratch, 0);
  };
  const auto names_absent_lanes = [](int, Numbers&, Numbers&) { gpu::ballot(0xFFFFFFFF, true); };
  CHECK(fails_with("10 at the kernel's end", [&] { run_block(some_leave); }));
  CHECK(fails_with("31 at a ballot", [&] { run_block(some_skip_a_ballot); }));
  CHECK(fails_with("1 at once", [&] { run_team(members_disagree); }));
  CHECK(fails_with("other lanes than the 4 of its warp", [&] { run_block(names_absent_lanes); }));
  CHECK(reversed(true) == countdown());
}

TEST_CASE("scratch starts as poison in every block") {
  emulation() = {};
  reversed(true);
  CHECK(run_block([](int rank, Numbers& shared, Numbers& output) { output[rank] = shared[rank]; })[5] == poisoned);
}

TEST_CASE("host threads emulate side by side") {
  emulation() = {};
  const auto all_right = [] {
    return std::ranges::all_of(Numbers{}, [](int) { return reversed(true) == countdown(); });
  };
  std::array<std::future<bool>, 4> threads;
  for (auto& thread : threads) thread = std::async(std::launch::async, all_right);
  for (auto& thread : threads) CHECK(thread.get());
  CHECK(fails_with("without having opened", [] { std::async(std::launch::async, [] { Queue{}; }).get(); }));
}

TEST_CASE("a missing copy or wait shows") {
  emulation() = {};
  open_device(0);
  const Memory pinned = allocate_pinned(sizeof(int));
  Memory device = allocate_on_device(sizeof(int));
  int& on_host = *reinterpret_cast<int*>(pinned.get());
  int* const on_device = reinterpret_cast<int*>(device.get());
  on_host = 1;

  Queue queue;
  const auto upload = [&] { queue.upload(on_device, &on_host, sizeof(int)); };
  const auto download = [&] { queue.download(&on_host, on_device, sizeof(int)); };
  const auto increment = [&] {
    launch_teams<int>(queue, 1, 1, [=](const Team& team, int, int&) { team.once([=] { ++*on_device; }); });
  };

  SECTION("nothing arrives before the wait") {
    upload();
    increment();
    download();
    CHECK(on_host == 1);
    queue.wait();
    CHECK(on_host == 2);
  }
  SECTION("without an upload, a kernel reads poison") {
    increment();
    download();
    queue.wait();
    CHECK(on_host == poisoned + 1);
  }
  SECTION("without a download, the host keeps what it had") {
    upload();
    increment();
    queue.wait();
    CHECK(on_host == 1);
  }
  SECTION("an upload takes what its source holds at the wait") {
    upload();
    on_host = 7;
    increment();
    download();
    queue.wait();
    CHECK(on_host == 8);
  }
  SECTION("discarded memory is poison") {
    upload();
    queue.discard(on_device, sizeof(int));
    download();
    queue.wait();
    CHECK(on_host == poisoned);
  }
  SECTION("a copy must go the right way, between live allocations, and stay within them") {
    int unpinned = 0;
    CHECK(fails_with("source of an upload", [&] { queue.upload(&on_host, on_device, 1); }));
    CHECK(fails_with("source of a download", [&] { queue.download(on_device, &on_host, 1); }));
    CHECK(fails_with("of pinned memory", [&] { queue.download(&unpinned, on_device, 1); }));
    CHECK(fails_with("of device memory", [&] { queue.upload(device.get() + 1, &on_host, sizeof(int)); }));
    upload();
    device.reset();
    CHECK(fails_with("destination of an upload", [&] { queue.wait(); }));
  }
  SECTION("marks have no time before the wait") {
    queue.mark(0);
    queue.mark(1);
    CHECK(fails_with("before the queue has reached it", [&] { queue.seconds_between(0, 1); }));
    queue.wait();
    CHECK(queue.seconds_between(0, 1) >= 0);
  }
}

}  // namespace
}  // namespace winnow::testing
