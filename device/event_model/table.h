// Tables: what algorithms exchange. A table is a view of one event's columns in the pool.
//
//     struct Points : Table {
//       WINNOW_TABLE(Points, Capacity{.fixed = 16, .per_velo_byte = 0.25F});
//       WINNOW_COLUMN(float, x, .unit = "mm", .error = 0.001);
//     };
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/event_model/fields.h"

namespace winnow {

/// The index that stands for "no such row".
inline constexpr int none = -1;

/// The rows that a table gets in an event, from the bytes in that event's bank bodies. An event that needs more is
/// run again with more room, so this should be generous for ordinary events but need not be a bound.
struct Capacity {
  int fixed = 0;
  float per_velo_byte = 0;
  float per_ut_byte = 0;
  float per_scifi_byte = 0;
  float per_muon_byte = 0;
  /// For a table of combinations: the power of the occupancy with which it grows in a busy event.
  int power = 1;
};

/// One value for each row. A const column is read-only.
template <class T>
class Column {
 public:
  Column() = default;
  WINNOW_HOST_DEVICE constexpr Column(T* data, int size) : data_(data), size_(size) {}

  WINNOW_HOST_DEVICE T& operator[](int row) { return data_[checked(row)]; }
  WINNOW_HOST_DEVICE const T& operator[](int row) const { return data_[checked(row)]; }
  WINNOW_HOST_DEVICE T* data() { return data_; }
  WINNOW_HOST_DEVICE const T* data() const { return data_; }
  /// The rows that may be touched: the table's capacity, and one more for the total of a scan.
  WINNOW_HOST_DEVICE int size() const { return size_; }

 private:
  WINNOW_HOST_DEVICE int checked(int row) const {
    WINNOW_ASSERT(row >= 0 && row < size_);
    return row;
  }

  T* data_ = nullptr;
  int size_ = 0;
};

/// The rows of memory behind a column, so that a whole vector can be loaded from any row and columns stay aligned.
WINNOW_HOST_DEVICE constexpr std::size_t padded_rows(int capacity) {
  constexpr std::size_t widest_vector = 16;
  return (capacity / widest_vector + 2) * widest_vector;
}

/// `Count` columns of one kind, such as a track's hit in each layer.
template <class T, int Count>
class Columns {
 public:
  Columns() = default;
  WINNOW_HOST_DEVICE constexpr Columns(T* data, int capacity) : data_(data), capacity_(capacity) {}

  WINNOW_HOST_DEVICE Column<T> operator[](int index) { return {start(index), capacity_ + 1}; }
  WINNOW_HOST_DEVICE Column<const T> operator[](int index) const { return {start(index), capacity_ + 1}; }

  /// All the columns as one, in which column i starts at row i·stride.
  WINNOW_HOST_DEVICE Column<const T> all() const { return {data_, Count * stride()}; }
  WINNOW_HOST_DEVICE int stride() const { return static_cast<int>(padded_rows(capacity_)); }

 private:
  WINNOW_HOST_DEVICE T* start(int index) const {
    WINNOW_ASSERT(index >= 0 && index < Count);
    return data_ + index * padded_rows(capacity_);
  }

  T* data_ = nullptr;
  int capacity_ = 0;
};

/// What users see of a column. `error` or `percent_error` bounds the loss when it is saved; without either there is
/// none.
struct ColumnInfo {
  const char* unit = "";
  double error = 0;
  double percent_error = 0;
  /// Its name in a product, if that is another. `Columns` need one for each, with spaces between, to be offered at all.
  const char* alias = "";
  /// Products leave it out.
  bool is_internal = false;
};

/// Equal bins between two ends.
struct Binning {
  static constexpr int usual_bins = 40;

  float low;
  float high;
  int bins = usual_bins;

  /// The bins, with the underflow before them and the overflow behind.
  WINNOW_HOST_DEVICE constexpr int places() const { return bins + 2; }

  /// NaN counts as overflow.
  WINNOW_HOST_DEVICE int place_of(float value) const {
    const float place = (value - low) * static_cast<float>(bins) / (high - low);
    return place < 0 ? 0 : place < static_cast<float>(bins) ? 1 + static_cast<int>(place) : places() - 1;
  }
};

/// One event's counts. They are added to the run's once the event is done, so it counts once even if it is run again.
struct EventHistogram {
  Binning binning;
  Column<int> counts;
};

/// A counter for each of some numbered things, such as modules. Thing n has bin n.
struct EventCounters : EventHistogram {};

/// What a type of table is to the rest of winnow. Every member may be left out.
struct TableInfo {
  /// The name under which a sequence offers it, together with the tables that follow it.
  const char* product = "";
  /// The products that its links must point into for it to have its usual names, with spaces between.
  const char* links_into = "";
  /// Other error bounds for that product's columns, in the form of --bound, with spaces between.
  const char* bounds = "";
  /// What one of its rows is called as the candidate of a line, and the link to its two parts, if it has them.
  const char* candidate = "";
  const char* parts = "";
  /// The name, help and upper end of a histogram of its rows in an event.
  const char* histogram = "";
  const char* histogram_help = "";
  float histogram_high = 0;
  /// It has one row, which describes the whole event.
  bool is_of_event = false;
  /// Products leave out all its columns.
  bool is_internal = false;
  /// A replay makes it again from other tables, so it is not saved.
  bool is_remade = false;
  /// It lives to the end of the sequence, and comes back for the output file.
  bool is_for_output = false;
};

class Table {
 public:
  /// A table may hide this with its own.
  static constexpr TableInfo info{};

  Table() = default;
  WINNOW_HOST_DEVICE constexpr Table(int capacity, int size) : size_(size), capacity_(capacity) {}

  WINNOW_HOST_DEVICE int size() const { return size_; }
  WINNOW_HOST_DEVICE int capacity() const { return capacity_; }

  /// Sets the number of rows, and tells whether they fit. If not, the kernel must end with `Outcome::overflow`. Every
  /// member of a team calls it.
  [[nodiscard]] WINNOW_HOST_DEVICE bool resize(int rows) {
    size_ = rows;
    return rows <= capacity_;
  }

 private:
  int size_ = 0;
  int capacity_ = 0;
};

/// Opens a table's list of columns. After its name comes its `Capacity`.
#define WINNOW_TABLE(Name, ...)                             \
  static constexpr const char* type_name = #Name;           \
  static constexpr Capacity planned_capacity = __VA_ARGS__; \
  WINNOW_FIELDS

/// Further arguments are members of its `ColumnInfo`, as in `.unit = "mm"`.
#define WINNOW_COLUMN(T, name, ...) \
  Column<T> name;                   \
  WINNOW_VISIT(visitor.column(#name, name, ColumnInfo{__VA_ARGS__}))

#define WINNOW_COLUMNS(T, name, count, ...) \
  Columns<T, count> name;                   \
  WINNOW_VISIT(visitor.columns(#name, name, ColumnInfo{__VA_ARGS__}))

/// A column whose length does not depend on the event, such as the first hit of each bin.
#define WINNOW_ARRAY(T, name, length) \
  Column<T> name;                     \
  WINNOW_VISIT(visitor.array(#name, name, length))

/// A histogram for the report and the monitoring, which has this name there. See device/kernel/histograms.h.
#define WINNOW_HISTOGRAM(name, low, high, help_text) \
  EventHistogram name{{low, high}, {}};              \
  WINNOW_VISIT(visitor.histogram(#name, name, help_text))

/// So many counters for the report and the monitoring, numbered from 0.
#define WINNOW_COUNTERS(name, length, help_text) \
  EventCounters name{{{0, length, length}, {}}}; \
  WINNOW_VISIT(visitor.histogram(#name, name, help_text))

namespace detail {

struct ColumnBinder {
  std::byte* next;
  int capacity;

  template <class T>
  WINNOW_HOST_DEVICE T* take(std::size_t rows) {
    T* const taken = reinterpret_cast<T*>(next);
    next += rows * sizeof(T);
    return taken;
  }
  template <class T>
  WINNOW_HOST_DEVICE void column(const char* /*name*/, Column<T>& field, const ColumnInfo& /*info*/) {
    field = {take<T>(padded_rows(capacity)), capacity + 1};
  }
  template <class T, int Count>
  WINNOW_HOST_DEVICE void columns(const char* /*name*/, Columns<T, Count>& field, const ColumnInfo& /*info*/) {
    field = {take<T>(Count * padded_rows(capacity)), capacity};
  }
  template <class T>
  WINNOW_HOST_DEVICE void array(const char* /*name*/, Column<T>& field, int length) {
    field = {take<T>(padded_rows(length)), length};
  }
  WINNOW_HOST_DEVICE void histogram(const char* name, EventHistogram& field, const char* /*help*/) {
    array(name, field.counts, field.binning.places());
  }
};

}  // namespace detail

/// Points the columns of a table into `memory`, one after another.
template <class SomeTable>
WINNOW_HOST_DEVICE void attach(SomeTable& table, std::byte* memory, int capacity, int size) {
  static_cast<Table&>(table) = Table{capacity, size};
  detail::ColumnBinder binder{memory, capacity};
  visit_fields(table, binder);
}

}  // namespace winnow
