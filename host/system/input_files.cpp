#include "host/system/input_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string_view>

#include "host/system/file.h"
#include "host/system/text.h"
#include "host/system/usage_error.h"

namespace winnow {
namespace {

constexpr std::size_t max_list_bytes = std::size_t{16} << 20;
constexpr std::size_t max_quoted_bytes = 200;

/// Every header of a record or a packet has control characters in it.
bool is_text(const std::string& path) {
  std::array<char, 256> start{};
  const std::size_t count = File::open(path).read(std::as_writable_bytes(std::span(start)));
  // The size of a record can look like the mark of UTF-16, but it comes three times.
  if (!std::equal(start.begin(), start.begin() + 4, start.begin() + 4)) refuse_utf16(path, {start.data(), count});
  return count > 0 && std::all_of(start.begin(), start.begin() + count, [](char c) {
           return static_cast<unsigned char>(c) >= ' ' || c == '\t' || c == '\r' || c == '\n';
         });
}

std::string without_prefix(const std::string& name) {
  constexpr std::string_view prefix = "mdf:";
  return name.starts_with(prefix) ? name.substr(prefix.size()) : name;
}

std::vector<std::string> listed_files(const std::string& list) {
  const std::string folder = list.substr(0, list.rfind('/') + 1);

  std::vector<std::string> paths;
  int number = 0;
  for (std::string& entry : read_lines(list, max_list_bytes)) {
    ++number;
    if (entry.size() > 2 && entry.starts_with('"') && entry.ends_with('"')) entry = entry.substr(1, entry.size() - 2);
    if (entry.empty() || entry.starts_with('#')) continue;
    if (path_kind(folder + entry) == PathKind::missing) entry = without_prefix(entry);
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

std::string input_path(const std::string& name) {
  return path_kind(name) == PathKind::missing ? without_prefix(name) : name;
}

std::vector<std::string> input_files(const std::string& argument) {
  const std::string whole = input_path(argument);
  const PathKind kind = path_kind(whole);
  if (kind == PathKind::file && is_text(whole)) return listed_files(whole);
  if (kind != PathKind::missing) return {whole};

  std::vector<std::string> paths = split(argument, ',');
  for (std::string& path : paths) path = input_path(path);
  if (std::count(paths.begin(), paths.end(), "") > 0) throw UsageError("--mdf has an empty file name");
  if (std::count(paths.begin(), paths.end(), File::standard_input) > 1) {
    throw UsageError("--mdf names standard input more than once");
  }
  return paths;
}

}  // namespace winnow
