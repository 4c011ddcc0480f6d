// Paragraphs and tables that fit a terminal. Whatever goes in is made printable.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace winnow {

inline constexpr std::size_t terminal_columns = 100;
/// How many of the slowest algorithms a table of times lists, unless all are asked for.
inline constexpr std::size_t listed_algorithms = 12;

/// Rows of equal length. The first has the headings, and each starts with its name.
using TextTable = std::vector<std::vector<std::string>>;

/// Prints `lead` and then `text`, which goes on below its own start.
void print_wrapped(std::string_view lead, std::string_view text);

/// Columns that do not fit go into further tables below.
void print_table(const TextTable& table);

}  // namespace winnow
