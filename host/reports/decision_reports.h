// The HltDecReports bank, which says which lines fired, and the table that gives the lines their names.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "device/event_model/event_bits.h"
#include "host/banks/bank.h"

namespace winnow {

/// A hash of the lines' names in order. Each bank and the table of names carry it, so that they can be matched.
std::uint32_t line_key(std::span<const std::string> line_names);

/// The body of an HltDecReports bank. A line's ID is its position in the menu, counted from 1.
std::vector<std::uint32_t> encode_decisions(const EventBits& event, std::span<const std::string> line_names,
                                            std::uint32_t configuration_key);

inline constexpr int decision_reports_version = 3;

struct Decisions {
  std::uint32_t key;  // the `line_key`; 0 in version 2
  std::uint32_t configuration_key;
  std::vector<int> fired_ids;
};

/// Throws if the bank is cut short or has another version than 2 or 3.
Decisions decode_decisions(const Bank& bank);

struct LineTable {
  std::optional<std::uint32_t> key;
  std::map<int, std::string> names;  // by ID
};

std::string line_table_path(const std::string& mdf_path);
/// The JSON table of line names that goes beside an output file. It also has the layouts of the luminosity summary.
std::string line_table_text(std::span<const std::string> line_names);

/// Nothing if the file has no table beside it. Throws if it has a bad one.
std::optional<LineTable> read_line_table(const std::string& mdf_path);

}  // namespace winnow
