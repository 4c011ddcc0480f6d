#include "host/system/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cctype>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "host/system/file.h"

namespace winnow {
namespace {

/// The number of letters to add, drop or change to turn `a` into `b`. Case does not count.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto lower = [](char letter) { return std::tolower(static_cast<unsigned char>(letter)); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t changed = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({changed, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

void refuse_utf16(const std::string& path, std::string_view start) {
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    throw std::runtime_error(path + " is text in UTF-16; save it as UTF-8");
  }
}

std::vector<std::string> read_lines(const std::string& path, std::size_t max_bytes) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; };
  const std::string text = read_text(path, max_bytes);
  refuse_utf16(path, text);
  std::vector<std::string> lines = split(text, text.find('\n') == std::string::npos ? '\r' : '\n');
  for (std::string& line : lines) {
    // Files that were concatenated have a byte-order mark each.
    if (line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
    boost::trim_if(line, is_blank);
  }
  return lines;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  boost::split(parts, text, [=](char letter) { return letter == separator; });
  return parts;
}

std::string suggestion(std::string_view typed, std::span<const std::string> known) {
  constexpr std::size_t longest_name = 200;
  constexpr std::size_t max_typos = 3;
  if (typed.size() > longest_name) return "";
  std::size_t min_distance = std::min(typed.size() / 2, max_typos) + 1;
  std::string hint;
  for (const std::string& name : known) {
    const std::size_t distance = edit_distance(typed, name);
    if (distance >= min_distance) continue;
    min_distance = distance;
    hint = " (did you mean " + name + "?)";
  }
  return hint;
}

std::string some_of(std::span<const std::string> words) {
  constexpr std::size_t max_named = 20;
  if (words.size() <= max_named) return joined(words);
  return joined(words.first(max_named)) + " and " + std::to_string(words.size() - max_named) + " more";
}

std::string joined(std::span<const std::string> words) { return fmt::to_string(fmt::join(words, ", ")); }

}  // namespace winnow
