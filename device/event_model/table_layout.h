// A table's columns as plain data, for code that handles any table: the memory plan, the digest and exports.
#pragma once

#include <array>
#include <type_traits>

#include "device/event_model/table.h"

namespace winnow {

/// Where a column starts in its table's memory.
struct ColumnPlace {
  std::size_t bytes_per_row_before = 0;
  std::size_t array_bytes_before = 0;

  WINNOW_HOST_DEVICE std::size_t offset(int capacity) const {
    return bytes_per_row_before * padded_rows(capacity) + array_bytes_before;
  }
};

struct TableLayout {
  /// `count` adjacent columns. `length` is that of an array, and 0 for a column with a value in each row.
  struct Run {
    int value_bytes;
    int count;
    int length;
    bool is_float;
  };
  static constexpr int max_runs = 48;

  std::array<Run, max_runs> runs{};
  int run_count = 0;
  std::size_t bytes_per_row = 0;
  std::size_t array_bytes = 0;

  constexpr std::size_t bytes(int capacity) const { return array_bytes + bytes_per_row * padded_rows(capacity); }

  template <class T>
  WINNOW_HOST_DEVICE constexpr void column(const char* /*name*/, Column<T>& /*field*/, const ColumnInfo& /*info*/) {
    add<T>(1, 0);
  }
  template <class T, int Count>
  WINNOW_HOST_DEVICE constexpr void columns(const char* /*name*/, Columns<T, Count>& /*field*/,
                                            const ColumnInfo& /*info*/) {
    add<T>(Count, 0);
  }
  template <class T>
  WINNOW_HOST_DEVICE constexpr void array(const char* /*name*/, Column<T>& /*field*/, int length) {
    add<T>(1, length);
  }
  WINNOW_HOST_DEVICE constexpr void histogram(const char* /*name*/, EventHistogram& field, const char* /*help*/) {
    add<int>(1, field.binning.places());
  }

 private:
  template <class T>
  WINNOW_HOST_DEVICE constexpr void add(int count, int length) {
    static_assert(sizeof(T) % sizeof(int) == 0, "columns hold whole words, which keeps them aligned");
    runs[run_count++] = {sizeof(T), count, length, std::is_same_v<T, float>};
    if (length == 0) bytes_per_row += count * sizeof(T);
    if (length != 0) array_bytes += padded_rows(length) * sizeof(T);
  }
};

template <class SomeTable>
constexpr TableLayout layout_of() {
  SomeTable table;
  TableLayout layout;
  visit_fields(table, layout);
  return layout;
}

}  // namespace winnow
