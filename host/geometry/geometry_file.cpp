#include "host/geometry/geometry_file.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <cmath>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <system_error>

namespace winnow {
namespace {

constexpr long largest_file_bytes = 16 << 20;

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

GeometryFile::GeometryFile(const std::string& folder, std::string_view name)
    : path_(fmt::format("{}{}{}", folder, folder.ends_with('/') ? "" : "/", name)) {
  struct stat status {};
  if (::stat(folder.c_str(), &status) != 0) {
    throw std::runtime_error(fmt::format("cannot open the geometry folder {}: {}", folder, last_error()));
  }
  if (!S_ISDIR(status.st_mode)) throw std::runtime_error(fmt::format("the geometry {} is not a folder", folder));

  if (::stat(path_.c_str(), &status) != 0) fail(last_error());
  if (!S_ISREG(status.st_mode)) fail("not a plain file");
  if (status.st_size == 0) fail("empty");
  if (status.st_size > largest_file_bytes) fail(fmt::format("too long, at {} bytes", status.st_size));

  const auto close = [](std::FILE* open) { static_cast<void>(std::fclose(open)); };
  const std::unique_ptr<std::FILE, decltype(close)> file{std::fopen(path_.c_str(), "rb")};
  if (!file) fail(last_error());
  bytes_.resize(status.st_size);
  if (std::fread(bytes_.data(), 1, size(), file.get()) != size()) fail("cannot be read to its end");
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
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t byte = first + i * sizeof(float);
    std::memcpy(&values[i], &bytes_[byte], sizeof(float));
    if (!std::isfinite(values[i])) fail(fmt::format("{} at byte {} is not finite", what, byte));
    if (std::abs(values[i]) > limit) fail(fmt::format("{} at byte {} is out of range: {}", what, byte, values[i]));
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
