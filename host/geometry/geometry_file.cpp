#include "host/geometry/geometry_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "host/system/file.h"

namespace winnow {

GeometryFile::GeometryFile(std::string path) : path_(std::move(path)) {
  constexpr std::size_t max_bytes = 16 << 20;
  if (const PathKind kind = path_kind(path_); kind != PathKind::file) {
    fail(kind == PathKind::missing ? "missing" : "not a plain file");
  }
  File file = File::open(path_);
  const std::uint64_t bytes = file.size().value_or(0);
  if (bytes > max_bytes) fail(fmt::format("too long, at {} bytes", bytes));
  bytes_.resize(bytes);
  bytes_.resize(file.read(std::as_writable_bytes(std::span{bytes_})));
  if (bytes_.empty()) fail("empty");
}

std::vector<std::uint32_t> GeometryFile::read_words(std::size_t count) {
  const char* const first = bytes_.data() + next_;
  skip_words(count);
  std::vector<std::uint32_t> words(count);
  if (count != 0) std::memcpy(words.data(), first, count * sizeof(std::uint32_t));
  return words;
}

std::vector<float> GeometryFile::read_floats(std::size_t count, std::string_view what, float limit) {
  const std::size_t first = next_;
  skip_words(count);
  std::vector<float> values(count);
  if (count != 0) std::memcpy(values.data(), &bytes_[first], count * sizeof(float));

  const auto bad = std::ranges::find_if_not(values, [limit](float value) { return std::abs(value) <= limit; });
  if (bad != values.end()) {
    const std::size_t byte = first + (bad - values.begin()) * sizeof(float);
    fail(fmt::format("{} at byte {} is {}: {}", what, byte, std::isfinite(*bad) ? "out of range" : "not finite", *bad));
  }
  return values;
}

void GeometryFile::skip_words(std::size_t count) {
  require_left(count, sizeof(std::uint32_t));
  next_ += count * sizeof(std::uint32_t);
}

void GeometryFile::expect_end() const {
  if (next_ != size()) fail(fmt::format("too long: its content ends at byte {} of {}", next_, size()));
}

void GeometryFile::fail(std::string_view cause) const {
  throw std::runtime_error(fmt::format("geometry file {}: {}", path_, cause));
}

void GeometryFile::fail(std::string_view what, std::uint64_t number, std::string_view fault) const {
  fail(fmt::format("{} {} {}", what, number, fault));
}

void GeometryFile::require_left(std::size_t count, std::size_t word_bytes) const {
  if (count > (size() - next_) / word_bytes) fail(fmt::format("cut short at {} bytes", size()));
}

void GeometryFile::check_count(std::uint64_t found, std::uint64_t expected, std::string_view what) const {
  if (found != expected) fail(fmt::format("damaged or of another kind: it has {} {}, not {}", found, what, expected));
}

}  // namespace winnow
