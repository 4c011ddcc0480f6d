#include "stream/objects/object_columns.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <sstream>

#include "host/system/text.h"
#include "host/system/usage_error.h"

namespace winnow {
namespace {

using ColumnList = std::vector<ObjectColumn>;

ObjectColumn column_of(const std::string& collection, const std::string& prefix, int buffer, const TableField& field,
                       bool is_saved) {
  const ColumnInfo& info = field.info;
  const ErrorBound bound = info.percent_error > 0 ? ErrorBound{info.percent_error / 100, true} : ErrorBound{info.error};
  if (field.length != 0)
    return {collection + '_' + field.name, "value", buffer, &field, field.is_float, is_saved, bound};
  return {collection, prefix + field.name, buffer, &field, field.is_float, is_saved, bound};
}

ColumnList every_field(const Sequence& sequence, const std::string& collection, int buffer) {
  ColumnList columns;
  for (const TableField& field : sequence.buffers[buffer].type->fields)
    columns.push_back(column_of(collection, "", buffer, field, true));
  return columns;
}

/// Saved values cannot stand beside rows that a replay makes anew, nor point into them.
bool is_remade(const Sequence& sequence, int buffer) {
  const auto has_remade_rows = [&](int index) {
    return sequence.buffers[sequence.buffers[index].rows].type->info.is_remade;
  };
  return sequence.buffers[buffer].type->info.is_remade || has_remade_rows(buffer) ||
         std::ranges::any_of(sequence.buffers[sequence.buffers[buffer].rows].links,
                             [&](const auto& link) { return has_remade_rows(link.second); }) ||
         std::ranges::any_of(sequence.buffers[buffer].links,
                             [&](const auto& link) { return has_remade_rows(link.second); });
}

}  // namespace

ColumnList columns_of(const Sequence& sequence, const Product& product) {
  const int rows = product.tables.front().buffer;
  ColumnList columns;
  for (const auto& [buffer, prefix] : product.tables) {
    for (const TableField& field : sequence.buffers[buffer].type->fields) {
      if (field.is_exported)
        columns.push_back(column_of(product.name, prefix, buffer, field, !is_remade(sequence, buffer)));
    }
  }
  if (columns.empty() && product.is_asked_for) return every_field(sequence, product.name, rows);

  std::istringstream bounds(sequence.buffers[rows].type->info.bounds);
  for (std::string bound; bounds >> bound;) {
    const std::string field = bound.substr(0, bound.find('='));
    if (std::ranges::count(columns, field, &ObjectColumn::field) != 0) apply_bound(columns, product.name + '.' + bound);
  }
  return columns;
}

int ObjectColumn::rows_in(const EventResult& result) const {
  if (!result.has_table(buffer)) return 0;
  return source->length != 0 ? source->length : result.slots[buffer].size;
}

std::uint32_t ObjectColumn::word_in(const EventResult& result, int row) const {
  const std::byte* const first = result.memory_of(buffer) + source->place.offset(result.slots[buffer].capacity);
  return reinterpret_cast<const std::uint32_t*>(first)[row * source->words_per_row + source->word];
}

ColumnList all_columns_of(const Sequence& sequence, int buffer) {
  std::string name = sequence.buffers[buffer].name;
  std::ranges::replace(name, '.', '_');
  return every_field(sequence, "table_" + name, buffer);
}

ColumnList object_columns(const Sequence& sequence) {
  ColumnList columns;
  for (const Product& product : sequence.products) {
    if (product.is_exported) std::ranges::move(columns_of(sequence, product), std::back_inserter(columns));
  }
  for (const int buffer : sequence.extra_tables)
    std::ranges::move(all_columns_of(sequence, buffer), std::back_inserter(columns));
  return columns;
}

ColumnList saved_columns(const Sequence& sequence) {
  ColumnList columns = object_columns(sequence);
  std::erase_if(columns, [](const ObjectColumn& column) { return !column.is_saved; });
  return columns;
}

std::vector<int> tables_named(const Sequence& sequence, const std::vector<std::string>& names) {
  std::vector<std::string> outputs;
  outputs.reserve(sequence.buffers.size());
  for (const Buffer& buffer : sequence.buffers)
    outputs.push_back(buffer.kind == Buffer::Kind::output ? buffer.name : "");
  std::vector<int> buffers;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(outputs, name);
    if (found == outputs.end() || name.empty()) {
      throw UsageError(fmt::format("no step of {0} has the output '{1}'{2}; `winnow sequences {0}` lists its tables",
                                   sequence.name, name, suggestion(name, outputs)));
    }
    const int buffer = static_cast<int>(found - outputs.begin());
    if (std::ranges::count(buffers, buffer) == 0) buffers.push_back(buffer);
  }
  return buffers;
}

void apply_bound(std::vector<ObjectColumn>& columns, std::string_view setting) {
  const std::size_t equals = setting.find('=');
  const std::string_view name = setting.substr(0, equals);
  std::string_view number = setting.substr(std::min(equals, setting.size() - 1) + 1);
  ErrorBound bound{.is_relative = number.ends_with('%')};
  number.remove_suffix(bound.is_relative ? 1 : 0);
  const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), bound.error);
  if (error != std::errc{} || end != number.data() + number.size() || !(bound.error >= 0) || std::isinf(bound.error)) {
    throw UsageError(fmt::format("--bound takes COLUMN=ERROR, such as pvs.z=0.01 or photons.px=1%, not '{}'", setting));
  }
  bound.error /= bound.is_relative ? 100 : 1;

  std::vector<std::string> names;
  for (ObjectColumn& column : columns) {
    if (column.is_float) names.push_back(column.name());
    if (name == "all" || name == column.name()) column.bound = bound;
  }
  if (name != "all" && std::ranges::count(names, name) == 0) {
    throw UsageError(fmt::format("--bound: no saved column of floats is named {}{}", name, suggestion(name, names)));
  }
}

}  // namespace winnow
