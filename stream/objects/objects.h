// What the trigger reconstructed, as named columns over many events: what Python gets, and what is saved.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "stream/results/event_result.h"

namespace winnow {

/// The largest error of a saved float, in its own unit or as a share of it.
struct ErrorBound {
  double error = 0;
  bool is_relative = false;
};

/// One column of a table of a sequence, under its public name.
struct ObjectColumn {
  std::string collection;
  std::string field;
  int buffer;
  /// The column starts this many bytes for each padded row into the table's memory.
  std::size_t bytes_before;
  bool is_float;
  /// Whether --save-objects stores it. The other columns can be made again from the saved ones.
  bool is_saved;
  /// The error allowed when it is saved: by default a tenth of its resolution.
  ErrorBound bound;

  std::string name() const { return collection + '.' + field; }
  /// Where its values are in an event's table.
  std::size_t offset(int capacity) const { return bytes_before * padded_rows(capacity); }
};

/// The columns that the sequence makes. The first of each collection decides its number of rows.
std::vector<ObjectColumn> object_columns(const Sequence& sequence);
std::vector<ObjectColumn> saved_columns(const Sequence& sequence);

/// Columns of 32-bit values. Besides COLLECTION.FIELD, there are columns without a dot with one value for each event:
/// the rows of each COLLECTION, and the words of its `EventState`.
struct Objects {
  struct Values {
    bool is_float = false;
    std::vector<std::uint32_t> bits;
  };

  /// The objects of one event. The columns of a table that was not made are 0.
  static Objects of(const EventResult& result, const std::vector<ObjectColumn>& wanted);
  static Objects of_no_event(const std::vector<ObjectColumn>& wanted);

  void append(const Objects& other);
  std::size_t event_count() const;
  EventState state_of(std::size_t event) const;
  /// Throws unless the columns agree in length.
  void check() const;
  void for_each_event(const std::function<void(const Objects& event)>& visit) const;

  std::map<std::string, Values> columns;
};

}  // namespace winnow
