#include "main/text_layout.h"

#include <fmt/format.h>

#include <algorithm>

#include "main/commands.h"

namespace winnow {
namespace {

constexpr std::size_t max_cell_columns = 48;
constexpr std::size_t columns_between_cells = 2;

/// The longest start that has at most so many bytes, and so columns, and splits no character of UTF-8.
std::string_view whole_characters(std::string_view text, std::size_t bytes) {
  constexpr int max_continuation_bytes = 3;
  for (int back = 0; back < max_continuation_bytes && bytes < text.size() && (text[bytes] & 0xC0) == 0x80; ++back) {
    --bytes;
  }
  return text.substr(0, bytes);
}

std::string shortened(const std::string& cell) {
  if (cell.size() <= max_cell_columns) return printable(cell);
  return printable(whole_characters(cell, max_cell_columns - 3)) + "...";
}

}  // namespace

void print_wrapped(std::string_view lead, std::string_view text) {
  const std::size_t room = terminal_columns - lead.size();
  std::string margin(lead);
  do {
    std::string_view line = whole_characters(text, room);
    if (const std::size_t blank = text.rfind(' ', room); text.size() > room && blank != std::string_view::npos) {
      line = text.substr(0, blank);
    }
    fmt::print("{}{}\n", margin, printable(line));
    text.remove_prefix(line.size());
    if (text.starts_with(' ')) text.remove_prefix(1);
    margin.assign(lead.size(), ' ');
  } while (!text.empty());
}

void print_table(const TextTable& table) {
  std::vector<std::size_t> widths(table[0].size());
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], shortened(row[i]).size());
  }
  for (std::size_t first = 1, end = 1; first < widths.size(); first = end) {
    for (std::size_t used = widths[0]; end < widths.size(); ++end) {
      used += columns_between_cells + widths[end];
      if (used > terminal_columns) break;
    }
    fmt::print("\n");
    for (const auto& row : table) {
      fmt::print("{:<{}}", shortened(row[0]), widths[0]);
      for (std::size_t i = first; i < end; ++i) {
        fmt::print("{:>{}}", shortened(row[i]), columns_between_cells + widths[i]);
      }
      fmt::print("\n");
    }
  }
}

}  // namespace winnow
