#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace winnow {

/// No detector reaches further than this, in mm. It keeps the squares of lengths far from overflow.
inline constexpr float largest_length = 1e5F;

/// One file of a geometry folder, read from front to back. Every error names the file.
class GeometryFile {
 public:
  explicit GeometryFile(std::string path);
  GeometryFile(std::string name, std::string bytes) : path_(std::move(name)), bytes_(std::move(bytes)) {}

  const std::string& bytes() const { return bytes_; }
  std::size_t size() const { return bytes_.size(); }

  /// The next word, which stays unread.
  template <class Word>
  Word peek() const {
    require_left(1, sizeof(Word));
    Word word{};
    std::memcpy(&word, bytes_.data() + next_, sizeof word);
    return word;
  }

  template <class Word>
  Word read() {
    const Word word = peek<Word>();
    next_ += sizeof word;
    return word;
  }

  std::vector<std::uint32_t> read_words(std::size_t count);
  /// Reads `count` floats, which must be finite and no larger in magnitude than `limit`.
  std::vector<float> read_floats(std::size_t count, std::string_view what, float limit = largest_length);
  void skip_words(std::size_t count);

  /// Reads a count that has only one right value.
  template <class Word>
  void expect_count(std::uint64_t expected, std::string_view what) {
    check_count(read<Word>(), expected, what);
  }
  /// Reads the length in front of a list. It is checked against the file's size, so a damaged one cannot ask for much
  /// memory.
  std::size_t read_length(std::size_t item_bytes) {
    const auto length = read<std::uint64_t>();
    require_left(length, item_bytes);
    return length;
  }
  std::size_t bytes_read() const { return next_; }
  bool is_at_end() const { return next_ == size(); }
  void expect_end() const;

  [[noreturn]] void fail(std::string_view cause) const;
  /// Fails with "`what` `number` `fault`", such as "sensor 7 is not flat".
  [[noreturn]] void fail(std::string_view what, std::uint64_t number, std::string_view fault) const;

 private:
  void require_left(std::size_t count, std::size_t word_bytes) const;
  void check_count(std::uint64_t found, std::uint64_t expected, std::string_view what) const;

  std::string path_;
  std::string bytes_;
  std::size_t next_ = 0;
};

}  // namespace winnow
