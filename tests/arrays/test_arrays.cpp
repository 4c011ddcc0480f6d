// The reducers and the codec without Python, so that the bundle for a GPU can test and time them.
#include <fmt/format.h>

#include <bit>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <random>

#include "device/arrays/jagged/reduce_lists.h"
#include "host/system/compression.h"
#include "stream/objects/array_codec.h"
#include "tests/support/catch.h"

namespace winnow::testing {
namespace {

using namespace jagged;

/// An array with a copy on each side.
template <class T>
struct Mirror {
  Mirror(Job& job, const std::vector<T>& values)
      : pinned(allocate_pinned(values.size() * sizeof(T))), device(job.allocate<T>(std::ssize(values))) {
    std::ranges::copy(values, host());
    job.queue.upload(device.data, host(), values.size() * sizeof(T));
  }

  T* host() const { return reinterpret_cast<T*>(pinned.get()); }

  std::vector<T> fetch(Job& job) const {
    job.queue.download(host(), device.data, device.size * sizeof(T));
    job.queue.wait();
    return {host(), host() + device.size};
  }

  Memory pinned;
  Span<T> device;
};

/// Short lists, and one that takes half of the elements. The values are whole, so sums are exact.
struct Lists {
  explicit Lists(int elements) : longest(elements / 2) {
    open_device(0);
    std::mt19937 random(1);
    while (offsets.back() < elements) {
      offsets.push_back(offsets.back() + (offsets.size() == 9 ? longest : static_cast<Index>(random() % 10)));
    }
    for (Index i = 0; i < offsets.back(); ++i) values.push_back(static_cast<float>(random() % 201) - 100);
  }

  Index longest;
  std::vector<Index> offsets{0};
  std::vector<float> values;
};

std::vector<std::uint32_t> hill(int side) {
  std::vector<std::uint32_t> bits;
  for (int i = 0; i < side * side; ++i) {
    const int x = i % side;
    const int y = i / side;
    bits.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(x * x + 3 * x * y + i * 7 % 11) / 256));
  }
  return bits;
}

TEST_CASE("segmented sums and argmins are those of a plain loop") {
  const Lists lists(150'000);
  std::vector<float> sums;
  std::vector<Index> places;
  for (std::size_t list = 0; list + 1 < lists.offsets.size(); ++list) {
    const auto begin = lists.values.begin() + lists.offsets[list];
    const auto end = lists.values.begin() + lists.offsets[list + 1];
    sums.push_back(std::accumulate(begin, end, 0.F));
    places.push_back(begin == end ? -1 : std::min_element(begin, end) - begin);
  }
  Job job;
  const Mirror offsets(job, lists.offsets);
  const Mirror values(job, lists.values);
  const Mirror found_sums(job, std::vector<float>(sums.size()));
  const Mirror found_places(job, std::vector<Index>(sums.size()));
  Reducers<float>::sum(job, offsets.device, lists.longest, values.device, {}, found_sums.device);
  Reducers<float>::argmin(job, offsets.device, lists.longest, values.device, {}, found_places.device);
  CHECK(found_sums.fetch(job) == sums);
  CHECK(found_places.fetch(job) == places);
}

TEST_CASE("the codec keeps its bound, and writes the bytes that a CPU does") {
  ArrayCodec codec;
  const std::vector<std::uint32_t> bits = hill(300);
  const std::vector<std::byte> bytes = codec.compress(bits, {300, 300}, absolute_bound(0.01));
  CHECK(crc32_of(std::span{bytes}.first(bytes.size() - 4)) == 0xc9cec163);
  const auto is_near = [](std::uint32_t a, std::uint32_t b) {
    return std::abs(std::bit_cast<float>(a) - std::bit_cast<float>(b)) <= 0.01F;
  };
  CHECK(std::ranges::equal(codec.decompress(bytes).bits, bits, is_near));
}

template <class Work>
double megabytes_per_second(std::size_t bytes, Work work) {
  work();
  const auto start = std::chrono::steady_clock::now();
  work();
  return static_cast<double>(bytes) /
         std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

/// A measurement that checks nothing. It prints JSON for WINNOW_ARRAY_SIDE² values; the codec's time includes the
/// copies.
TEST_CASE("speed of the reducers and the codec", "[.speed]") {
  const char* const text = std::getenv("WINNOW_ARRAY_SIDE");
  const int side = text != nullptr ? std::stoi(text) : 4000;
  const Lists lists(side * side);
  Job job;
  const Mirror offsets(job, lists.offsets);
  const Mirror values(job, lists.values);
  const auto time =
      [&]<class Result>(void (*reduce)(Job&, Offsets, Index, Span<const float>, Span<const bool>, Span<Result>)) {
        const Span<Result> out = job.allocate<Result>(offsets.device.size - 1);
        return megabytes_per_second(lists.values.size() * sizeof(float), [&] {
          reduce(job, offsets.device, lists.longest, values.device, {}, out);
          job.queue.wait();
        });
      };
  ArrayCodec codec;
  const std::vector<std::uint32_t> bits = hill(side);
  const std::vector<std::uint64_t> shape(2, side);
  std::vector<std::byte> bytes;
  const double compress =
      megabytes_per_second(4 * bits.size(), [&] { bytes = codec.compress(bits, shape, absolute_bound(0.01)); });
  fmt::print("{{\"sum\": {:.1f}, \"argmin\": {:.1f}, \"compress\": {:.1f}, \"decompress\": {:.1f}}}\n",
             time(Reducers<float>::sum), time(Reducers<float>::argmin), compress,
             megabytes_per_second(4 * bits.size(), [&] { codec.decompress(bytes); }));
}

}  // namespace
}  // namespace winnow::testing
