// What a table's header declares, as data, for the host code that handles any table.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "device/event_model/banks/raw_banks.h"
#include "device/event_model/table_layout.h"

namespace winnow {

/// One 32-bit value in each row, or one array: a column, one of several `Columns`, or a member of a column of structs.
struct TableField {
  /// The name of the member in C++, and the field's own.
  std::string_view column;
  std::string name;
  ColumnInfo info;
  ColumnPlace place;
  bool is_float = false;
  /// Whether products offer it.
  bool is_exported = false;
  /// Whether it is a whole column of plain numbers, which a line can read.
  bool is_number = false;
  /// Its word among those of one row.
  int word = 0;
  int words_per_row = 1;
  /// Not 0 for an array.
  int length = 0;
  /// Set only for a histogram, like `help`.
  std::optional<Binning> binning;
  std::string_view help;
  /// Whether that histogram is `EventCounters`.
  bool is_counters = false;
};

struct TableType {
  std::string_view name;
  /// Set only for raw banks, which have nothing else.
  std::optional<Detector> detector;
  TableInfo info;
  Capacity capacity;
  TableLayout layout;
  std::vector<TableField> fields;
};

namespace detail {

struct FieldLister {
  TableType& type;
  ColumnPlace next;

  template <class T>
  void column(const char* name, Column<T>& /*field*/, const ColumnInfo& info) {
    const bool is_number = std::is_same_v<T, float> || std::is_same_v<T, int>;
    add({.column = name, .info = info, .is_float = !std::is_integral_v<T>, .is_number = is_number}, 1, sizeof(T));
  }
  template <class T, int Count>
  void columns(const char* name, Columns<T, Count>& /*field*/, const ColumnInfo& info) {
    add({.column = name, .info = info, .is_float = !std::is_integral_v<T>}, Count, sizeof(T));
  }
  template <class T>
  void array(const char* name, Column<T>& /*field*/, int length) {
    const int words = length * static_cast<int>(sizeof(T) / sizeof(std::uint32_t));
    type.fields.push_back(
        {.column = name, .name = name, .place = next, .is_float = !std::is_integral_v<T>, .length = words});
    next.array_bytes_before += padded_rows(length) * sizeof(T);
  }
  void histogram(const char* name, EventHistogram& field, const char* help) {
    array(name, field.counts, field.binning.places());
    type.fields.back().binning = field.binning;
    type.fields.back().help = help;
  }
  void histogram(const char* name, EventCounters& field, const char* help) {
    histogram(name, static_cast<EventHistogram&>(field), help);
    type.fields.back().is_counters = true;
  }

  void add(TableField field, int columns, std::size_t value_bytes) {
    field.words_per_row = static_cast<int>(value_bytes / sizeof(std::uint32_t));
    const bool is_single = columns * field.words_per_row == 1;
    std::string_view aliases = field.info.alias;
    field.is_exported = !type.info.is_internal && !field.info.is_internal && (is_single || !aliases.empty());
    for (int column = 0; column < columns; ++column, next.bytes_per_row_before += value_bytes) {
      for (field.word = 0; field.word < field.words_per_row; ++field.word) {
        const std::string number = is_single ? "" : '_' + std::to_string(column * field.words_per_row + field.word);
        const std::string_view alias = aliases.substr(0, aliases.find(' '));
        aliases.remove_prefix(alias.size() + (alias.size() < aliases.size() ? 1 : 0));
        field.name = alias.empty() ? std::string(field.column) + number : std::string(alias);
        field.place = next;
        type.fields.push_back(field);
      }
    }
  }
};

}  // namespace detail

template <class SomeTable>
const TableType& table_type() {
  static const TableType described = [] {
    if constexpr (IsRawBanks<SomeTable>) {
      return TableType{.name = "RawBanks", .detector = SomeTable::detector};
    } else {
      TableType type{SomeTable::type_name, {}, SomeTable::info, SomeTable::planned_capacity, layout_of<SomeTable>()};
      SomeTable table;
      detail::FieldLister lister{type};
      visit_fields(table, lister);
      return type;
    }
  }();
  return described;
}

}  // namespace winnow
