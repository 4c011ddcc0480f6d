// The columns of a sequence that users get: in Python, in saved objects and in dumps.
#pragma once

#include "stream/results/event_result.h"

namespace winnow {

/// The largest error of a saved float, in its own unit or as a share of it.
struct ErrorBound {
  double error = 0;
  bool is_relative = false;
};

/// One field of a table of a sequence, under its public name.
struct ObjectColumn {
  std::string collection;
  std::string field;
  int buffer;
  const TableField* source;
  bool is_float;
  /// Whether --save-objects stores it. The other columns can be made again from the saved ones.
  bool is_saved;
  /// The error allowed when it is saved: by default a tenth of its resolution.
  ErrorBound bound;

  std::string name() const { return collection + '.' + field; }
  /// 0 if its table was not made.
  int rows_in(const EventResult& result) const;
  std::uint32_t word_in(const EventResult& result, int row) const;
};

/// The columns of the sequence's products and extra tables.
std::vector<ObjectColumn> object_columns(const Sequence& sequence);
std::vector<ObjectColumn> saved_columns(const Sequence& sequence);

/// The columns of one product.
std::vector<ObjectColumn> columns_of(const Sequence& sequence, const Product& product);

/// Every field of one output. Each array is a collection of its own.
std::vector<ObjectColumn> all_columns_of(const Sequence& sequence, int buffer);

/// The buffers of these names, for `Sequence::extra_tables`. Throws UsageError.
std::vector<int> tables_named(const Sequence& sequence, const std::vector<std::string>& names);

/// `setting` is COLUMN=ERROR or COLUMN=ERROR%, where COLUMN may be `all`. Throws UsageError.
void apply_bound(std::vector<ObjectColumn>& columns, std::string_view setting);

}  // namespace winnow
