#include <chrono>
#include <cstdio>

#include "device/backend/runtime.h"
#include "tests/support/catch.h"

namespace winnow::testing {
namespace {

/// A measurement for gpu-check, which checks nothing. It prints gigabytes a second, as JSON.
TEST_CASE("speed of copies", "[.speed]") {
  constexpr std::size_t bytes = std::size_t{64} << 20;
  constexpr int copies = 8;
  open_device(0);
  const Memory pinned = allocate_pinned(bytes);
  const Memory device = allocate_on_device(bytes);
  Queue queue;
  const auto gigabytes_per_second = [&](auto copy) {
    copy();
    queue.wait();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < copies; ++i) copy();
    queue.wait();
    return copies * bytes / std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
  };
  const double up = gigabytes_per_second([&] { queue.upload(device.get(), pinned.get(), bytes); });
  const double down = gigabytes_per_second([&] { queue.download(pinned.get(), device.get(), bytes); });
  std::printf("{\"up\": %.2f, \"down\": %.2f}\n", up, down);
}

}  // namespace
}  // namespace winnow::testing
