#include "stream/objects/array_codec.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "host/system/compression.h"

namespace winnow {

using namespace codec;

namespace {

constexpr std::uint32_t magic = 0x5A4E4957;  // "WINZ"
constexpr std::size_t word_bytes = sizeof(std::uint32_t);
constexpr std::uint64_t max_values = std::uint64_t{1} << 40;

[[noreturn]] void refuse(std::string_view cause) {
  throw std::runtime_error(fmt::format("cannot decompress: {}", cause));
}

void check_bound(double bound) {
  if (!(bound >= 0 && std::isfinite(bound)))
    throw std::invalid_argument("an error bound must be finite and not negative");
}

std::span<const std::uint32_t> take(std::span<const std::uint32_t>& words, std::uint64_t count) {
  if (count > words.size()) refuse("it is cut short");
  return std::exchange(words, words.subspan(count)).first(count);
}

}  // namespace

Quantiser absolute_bound(double error) {
  check_bound(error);
  if (error == 0 || std::ilogb(error) + 1 <= Quantiser::min_step_exponent) return {Quantiser::lossless, 0};
  return {Quantiser::absolute, std::min(std::ilogb(error) + 1, Quantiser::max_step_exponent)};
}

Quantiser relative_bound(double share) {
  check_bound(share);
  // Rounding k bits away changes a value by at most 2^(k − 24) of it.
  const int bits =
      share == 0 ? 0 : std::min(std::ilogb(share) + Quantiser::mantissa_bits + 1, Quantiser::mantissa_bits);
  return bits > 0 ? Quantiser{Quantiser::relative, bits} : Quantiser{Quantiser::lossless, 0};
}

/// How an array is cut into chunks of nearly equal shape.
class ArrayCodec::Grid {
 public:
  explicit Grid(const std::vector<std::uint64_t>& shape) {
    std::ranges::copy(shape, shape_.end() - std::ssize(shape));
    // Short axes go first, so that the others can have the part of a chunk that they leave.
    std::array<int, 3> axes{0, 1, 2};
    std::ranges::stable_sort(axes, {}, [&](int axis) { return shape_[axis]; });
    std::uint64_t values_left = max_chunk_values;
    for (int left = 3; const int axis : axes) {
      std::uint64_t side = left == 1 ? values_left : 1;
      while ((left == 3 ? side + 1 : 1) * (side + 1) * (side + 1) <= values_left) ++side;
      --left;
      cuts_[axis] = (shape_[axis] + side - 1) / side;
      values_left /= std::clamp<std::uint64_t>(shape_[axis], 1, side);
    }
  }

  std::uint64_t values() const { return shape_[0] * shape_[1] * shape_[2]; }
  std::uint64_t chunks() const { return cuts_[0] * cuts_[1] * cuts_[2]; }

  /// Calls `copy(place in the array, place in the chunk, count)` for each row of a chunk.
  template <class Copy>
  Chunk for_each_row(std::uint64_t index, Copy copy) const {
    Chunk chunk{};
    std::array<std::uint64_t, 3> first{};
    for (int axis = 2; axis >= 0; index /= cuts_[axis--]) {
      const std::uint64_t cut = index % cuts_[axis];
      const std::uint64_t longer = shape_[axis] % cuts_[axis];
      first[axis] = cut * (shape_[axis] / cuts_[axis]) + std::min(cut, longer);
      chunk.shape[axis] = static_cast<int>(shape_[axis] / cuts_[axis]) + (cut < longer ? 1 : 0);
    }
    for (int row = 0; row < chunk.shape[0] * chunk.shape[1]; ++row) {
      const std::uint64_t line = (first[0] + row / chunk.shape[1]) * shape_[1] + first[1] + row % chunk.shape[1];
      copy(line * shape_[2] + first[2], row * chunk.shape[2], chunk.shape[2]);
    }
    return chunk;
  }

 private:
  std::array<std::uint64_t, 3> shape_{1, 1, 1};
  std::array<std::uint64_t, 3> cuts_{};
};

ArrayCodec::ArrayCodec(int device)
    // A CPU keeps one chunk in its cache.
    : chunks_per_batch_(open_device(device).runs_events_side_by_side ? 128 : 1),
      host_(make_side(allocate_pinned)),
      device_(make_side(allocate_on_device)) {
  std::memcpy(host_.memory.get(), &code_books(), sizeof(CodeBooks));
  queue_.upload(device_.memory.get(), host_.memory.get(), sizeof(CodeBooks));
  queue_.wait();
}

ArrayCodec::Side ArrayCodec::make_side(Memory (*allocate)(std::size_t)) const {
  const std::size_t count = chunks_per_batch_;
  const std::size_t words = 2 * max_chunk_values + max_chunk_words;
  Side side{allocate(sizeof(CodeBooks) + count * (words * word_bytes + sizeof(Chunk)))};
  auto* const values = reinterpret_cast<std::uint32_t*>(side.memory.get() + sizeof(CodeBooks));
  side.batch = {.values = values,
                .spare = values + count * max_chunk_values,
                .coded = values + 2 * count * max_chunk_values,
                .chunks = reinterpret_cast<Chunk*>(values + count * words),
                .books = reinterpret_cast<const CodeBooks*>(side.memory.get())};
  return side;
}

/// Appends the length of each chunk in words, and then the chunks.
void ArrayCodec::encode(std::span<const std::uint32_t> bits, const Grid& grid, Quantiser quantiser, Books books,
                        std::vector<std::uint32_t>& words) {
  const ChunkBatch& host = host_.batch;
  ChunkBatch& device = device_.batch;
  const std::size_t index = words.size();
  words.resize(index + grid.chunks());
  for (std::uint64_t first = 0; first < grid.chunks(); first += chunks_per_batch_) {
    const std::size_t count = std::min<std::uint64_t>(chunks_per_batch_, grid.chunks() - first);
    device.count = static_cast<int>(count);
    for (std::size_t i = 0; i < count; ++i) {
      std::uint32_t* const values = host.values + i * max_chunk_values;
      host.chunks[i] = grid.for_each_row(
          first + i, [&](std::uint64_t from, int to, int length) { std::copy_n(&bits[from], length, values + to); });
      queue_.upload(device.values + i * max_chunk_values, values, host.chunks[i].size() * word_bytes);
    }
    queue_.upload(device.chunks, host.chunks, count * sizeof(Chunk));
    encode_chunks(queue_, device, quantiser, books);
    queue_.download(host.chunks, device.chunks, count * sizeof(Chunk));
    queue_.wait();

    std::uint32_t* end = host.coded;
    for (std::size_t i = 0; i < count; end += host.chunks[i++].words) {
      words[index + first + i] = host.chunks[i].words;
      queue_.download(end, device.coded + i * max_chunk_words, host.chunks[i].words * word_bytes);
    }
    queue_.wait();
    words.insert(words.end(), host.coded, end);
  }
}

std::vector<std::uint32_t> ArrayCodec::decode(std::span<const std::uint32_t>& words, const Grid& grid,
                                              Quantiser quantiser) {
  if (!quantiser.is_valid()) refuse("its error bound is of no known kind");
  // A value takes at least one bit, so a few bytes cannot ask for much memory.
  if (grid.values() / 32 > words.size()) refuse("it is too short for its shape");
  const std::span<const std::uint32_t> index = take(words, grid.chunks());
  std::vector<std::uint32_t> bits(grid.values());
  const ChunkBatch& host = host_.batch;
  ChunkBatch& device = device_.batch;
  for (std::uint64_t first = 0; first < grid.chunks(); first += chunks_per_batch_) {
    const std::size_t count = std::min<std::uint64_t>(chunks_per_batch_, grid.chunks() - first);
    device.count = static_cast<int>(count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t length = index[first + i];
      if (length < 2 || length > max_chunk_words) refuse("a chunk has an impossible length");
      std::uint32_t* const coded = host.coded + i * max_chunk_words;
      std::ranges::copy(take(words, length), coded);
      host.chunks[i] = {grid.for_each_row(first + i, [](auto...) {}).shape, static_cast<int>(length)};
      queue_.upload(device.coded + i * max_chunk_words, coded, length * word_bytes);
    }
    queue_.upload(device.chunks, host.chunks, count * sizeof(Chunk));
    decode_chunks(queue_, device, quantiser);
    for (std::size_t i = 0; i < count; ++i) {
      queue_.download(host.values + i * max_chunk_values, device.values + i * max_chunk_values,
                      host.chunks[i].size() * word_bytes);
    }
    queue_.download(host.chunks, device.chunks, count * sizeof(Chunk));
    queue_.wait();

    for (std::size_t i = 0; i < count; ++i) {
      if (host.chunks[i].words == 0) refuse(fmt::format("chunk {} is damaged", first + i));
      grid.for_each_row(first + i, [&](std::uint64_t to, int from, int length) {
        std::copy_n(host.values + i * max_chunk_values + from, length, &bits[to]);
      });
    }
  }
  return bits;
}

void ArrayCodec::append_bare(std::span<const std::uint32_t> bits, Quantiser quantiser,
                             std::vector<std::uint32_t>& words) {
  encode(bits, Grid({bits.size()}), quantiser, Books::best, words);
}

std::vector<std::uint32_t> ArrayCodec::read_bare(std::span<const std::uint32_t>& words, std::uint64_t count,
                                                 Quantiser quantiser) {
  return decode(words, Grid({count}), quantiser);
}

std::vector<std::byte> ArrayCodec::compress(std::span<const std::uint32_t> bits,
                                            const std::vector<std::uint64_t>& shape, Quantiser quantiser, Books books) {
  if (shape.empty() || shape.size() > 3) throw std::invalid_argument("an array must have one to three dimensions");
  std::vector<std::uint32_t> words{magic, format_version, static_cast<std::uint32_t>(quantiser.mode),
                                   static_cast<std::uint32_t>(quantiser.exponent),
                                   static_cast<std::uint32_t>(shape.size())};
  for (const std::uint64_t length : shape) {
    if (length > UINT32_MAX) throw std::invalid_argument("an axis may have at most 2^32 - 1 values");
    words.push_back(static_cast<std::uint32_t>(length));
  }
  encode(bits, Grid(shape), quantiser, books, words);
  words.push_back(crc32_of(std::as_bytes(std::span{words})));
  const std::span bytes = std::as_bytes(std::span{words});
  return {bytes.begin(), bytes.end()};
}

DecodedArray ArrayCodec::decompress(std::span<const std::byte> bytes) {
  constexpr std::size_t header_words = 5;
  std::vector<std::uint32_t> all(bytes.size() / word_bytes);
  if (all.size() <= header_words) refuse("it is cut short");
  std::memcpy(all.data(), bytes.data(), all.size() * word_bytes);
  if (all[0] != magic) refuse("it was not made by winnow's codec");
  if (all[1] != format_version) {
    refuse(fmt::format("its format version is {}, and this release reads version {}", all[1], format_version));
  }
  if (all.back() != crc32_of(bytes.first(bytes.size() - word_bytes))) refuse("its checksum is wrong");

  std::span<const std::uint32_t> words(all.begin() + header_words, all.end() - 1);
  if (all[4] < 1 || all[4] > 3) refuse("it has an impossible number of dimensions");
  const std::span<const std::uint32_t> lengths = take(words, all[4]);
  double values = 1;
  for (const std::uint32_t length : lengths) values *= length;
  if (values > max_values) refuse("it is too short for its shape");

  const Quantiser quantiser{static_cast<Quantiser::Mode>(all[2]), static_cast<int>(all[3])};
  DecodedArray array{{lengths.begin(), lengths.end()}};
  array.bits = decode(words, Grid(array.shape), quantiser);
  if (!words.empty()) refuse("it goes on after its last chunk");
  return array;
}

}  // namespace winnow
