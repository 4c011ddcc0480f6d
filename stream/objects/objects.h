// What the trigger reconstructed, as named columns over many events: what Python gets, and what is saved.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "stream/objects/object_columns.h"

namespace winnow {

/// Columns of 32-bit values. Besides COLLECTION.FIELD, there are columns without a dot with one value for each event:
/// the rows of each COLLECTION, and its identity and the words of its `EventBits`. The candidates that fired are in
/// candidates.line, and their values follow each other in candidate_values.value, as `candidate_layout` lists them.
struct Objects {
  struct Values {
    bool is_float = false;
    std::vector<std::uint32_t> bits;
  };

  /// The objects of one event. The columns of a table that was not made are 0.
  static Objects of(const EventResult& result, const std::vector<ObjectColumn>& wanted);
  static Objects of_no_event(const std::vector<ObjectColumn>& wanted, BitLayout layout);

  void append(const Objects& other);
  std::size_t event_count() const;
  EventId id_of(std::size_t event) const;
  bool is_done(std::size_t event, int step) const;
  bool fired(std::size_t event, int line) const;
  /// Throws unless the columns agree in length.
  void check() const;
  void for_each_event(const std::function<void(const Objects& event)>& visit) const;

  std::map<std::string, Values> columns;

 private:
  bool has_bit(const std::string& name, std::size_t event, int bit) const;
};

/// A JSON object that has, for each line whose candidates have values, their types by their names, in order.
std::string candidate_layout(const Sequence& sequence);

}  // namespace winnow
