#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "host/banks/bank.h"

namespace winnow {

/// Reads the truth banks of one type, which are pieces of one stream of bytes in which nothing is aligned.
class TruthStream {
 public:
  TruthStream(std::span<const Bank> banks, int type, int newest_version, const char* content) : content_(content) {
    std::vector<Bank> pieces(banks.begin(), banks.end());
    std::erase_if(pieces, [&](const Bank& bank) { return bank.type != type; });
    std::sort(pieces.begin(), pieces.end(), [](const Bank& a, const Bank& b) { return a.source < b.source; });
    for (int source = 0; const Bank& piece : pieces) {
      if (piece.source != source++) fail("have a bank missing or repeated");
      if (piece.version != pieces[0].version) fail("have banks of different versions");
      version_ = piece.version;
      if (version_ < 1 || version_ > newest_version) fail("have the unknown version " + std::to_string(version_));
      bytes_.insert(bytes_.end(), piece.body.begin(), piece.body.end());
    }
  }

  bool is_absent() const { return version_ == 0; }
  int version() const { return version_; }

  template <class T>
  T read() {
    T value;
    std::memcpy(&value, take(sizeof value), sizeof value);
    return value;
  }
  bool read_flag() { return read<std::uint8_t>() != 0; }

  template <class... T>
  void skip() {
    take((sizeof(T) + ...));
  }

  /// The length of a list, checked before anything is allocated for it.
  std::size_t read_count(std::size_t min_entry_bytes) {
    const std::size_t count = read<std::uint32_t>();
    require(count * min_entry_bytes);
    return count;
  }

  void expect_end() const {
    if (next_ != bytes_.size()) fail("are followed by spare bytes");
  }

 private:
  const std::byte* take(std::size_t bytes) {
    require(bytes);
    next_ += bytes;
    return bytes_.data() + next_ - bytes;
  }

  void require(std::size_t bytes) const {
    if (bytes > bytes_.size() - next_) fail("are cut short");
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw std::runtime_error(std::string("the true ") + content_ + " " + cause);
  }

  const char* content_;
  int version_ = 0;
  std::vector<std::byte> bytes_;
  std::size_t next_ = 0;
};

/// Appends values to a stream of the kind that `TruthStream` reads.
template <class... T>
void put(std::vector<std::byte>& stream, const T&... values) {
  std::size_t place = stream.size();
  stream.resize(place + (sizeof(T) + ...));
  ((std::memcpy(&stream[place], &values, sizeof values), place += sizeof values), ...);
}

}  // namespace winnow
