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
#include "host/reports/luminosity_layout.h"

namespace winnow {

/// The IDs under which the banks know the lines. They count from 1.
struct LineIds {
  /// The IDs follow the order of the names, or in 2023 that of the menu. The key is by default a hash of the names in
  /// that order.
  LineIds(std::span<const std::string> menu, Conventions conventions, std::optional<std::uint32_t> given_key = {});

  std::vector<std::string> names;  // in the order of the IDs
  std::vector<int> of_line;        // for each line of the menu
  /// Each bank and the table of names carry it, so that they can be matched.
  std::uint32_t key;
};

/// The body of an HltDecReports bank.
std::vector<std::uint32_t> encode_decisions(const EventBits& event, const LineIds& ids, std::uint32_t tck);

inline constexpr int decision_reports_version = 3;

struct Decisions {
  std::uint32_t key;  // of the table of names; 0 in version 2
  std::uint32_t tck;
  std::vector<int> fired_ids;
};

/// Throws if the bank is cut short or has another version than 2 or 3.
Decisions decode_decisions(const Bank& bank);

struct LineTable {
  std::optional<std::uint32_t> key;
  std::map<int, std::string> names;  // by ID
  /// The quantities in the selection reports, by key.
  std::map<int, std::string> extra_names;
  std::vector<LuminosityLayout> luminosity;
};

std::string line_table_path(const std::string& mdf_path);
/// The JSON table of line names that goes beside an output file. It also has the layouts of the luminosity summary.
std::string line_table_text(const LineIds& ids, Conventions conventions, std::span<const std::string> extra_names);

/// Nothing if the file has no table beside it. Throws if it has a bad one.
std::optional<LineTable> read_line_table(const std::string& mdf_path);

}  // namespace winnow
