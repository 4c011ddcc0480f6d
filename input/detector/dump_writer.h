#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace winnow {

/// The bytes of a geometry dump, written from front to back.
class DumpWriter {
 public:
  template <class Word>
  void put(Word word) {
    bytes_.append(reinterpret_cast<const char*>(&word), sizeof word);
  }

  /// Writes each value as a `Word`.
  template <class Word, class Values = std::vector<Word>>
  void put_all(const Values& values) {
    for (const auto value : values) put(static_cast<Word>(value));
  }

  /// Writes the number of values as a `Count`, and then each value as a `Word`.
  template <class Word, class Count = std::uint64_t, class Values = std::vector<Word>>
  void put_list(const Values& values) {
    put(static_cast<Count>(values.size()));
    put_all<Word>(values);
  }

  /// Writes one member of each item as a `Word`.
  template <class Word, class Item, class Member>
  void put_column(const std::vector<Item>& items, Member Item::*member) {
    for (const Item& item : items) put(static_cast<Word>(item.*member));
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

}  // namespace winnow
