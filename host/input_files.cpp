#include "host/input_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>

#include "host/file.h"
#include "host/usage_error.h"

namespace winnow {
namespace {

constexpr std::size_t max_list_bytes = std::size_t{16} << 20;
constexpr std::size_t max_quoted_bytes = 200;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view blanks = " \t\r\n";

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    parts.emplace_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return parts;
}

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(blanks);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

/// Every MDF header has control characters in it.
bool is_text(const std::string& path) {
  std::array<char, 256> start{};
  const std::size_t count = File::open(path).read(std::as_writable_bytes(std::span(start)));
  return count > 0 && std::all_of(start.begin(), start.begin() + count, [](char c) {
           return static_cast<unsigned char>(c) >= ' ' || blanks.find(c) != std::string_view::npos;
         });
}

std::vector<std::string> listed_files(const std::string& list) {
  std::string text = read_text(list, max_list_bytes);
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  const std::string folder = list.substr(0, list.rfind('/') + 1);

  std::vector<std::string> paths;
  int number = 0;
  for (const std::string& line : split(text, '\n')) {
    ++number;
    const std::string entry(trim(line));
    if (entry.empty() || entry.starts_with('#')) continue;
    paths.push_back(entry.starts_with('/') ? entry : folder + entry);
    if (path_kind(paths.back()) == PathKind::missing) {
      throw std::runtime_error(fmt::format("{} is not an MDF file, and as a list its line {} names no file: {}", list,
                                           number, paths.back().substr(0, max_quoted_bytes)));
    }
  }
  if (paths.empty()) throw std::runtime_error(list + " is not an MDF file, and as a list it names no file");
  return paths;
}

}  // namespace

std::vector<std::string> input_files(const std::string& argument) {
  const PathKind kind = path_kind(argument);
  if (kind == PathKind::file && is_text(argument)) return listed_files(argument);
  if (kind != PathKind::missing) return {argument};

  std::vector<std::string> paths = split(argument, ',');
  if (std::count(paths.begin(), paths.end(), "") > 0) throw UsageError("--mdf has an empty file name");
  if (std::count(paths.begin(), paths.end(), File::standard_input) > 1) {
    throw UsageError("--mdf names standard input more than once");
  }
  return paths;
}

}  // namespace winnow
