// A sequence that is ready to run: its steps in order, the buffers that connect them, its products and its lines.
#pragma once

#include <algorithm>
#include <map>

#include "stream/sequence/implementation.h"
#include "stream/sequence/line_info.h"

namespace winnow {

/// The memory of one table, or of one detector's banks.
struct Buffer {
  enum class Kind { banks, output, workspace };

  std::string name;
  Kind kind;
  /// The step that writes it and the last that reads it. Banks are there from the start.
  int first_step;
  int last_step;
  const TableType* type;
  Capacity capacity;

  /// For an output: the buffer that decides what its rows are, and the buffer that each of its links points into.
  int rows = none;
  std::map<std::string, int, std::less<>> links;

  const TableLayout& layout() const { return type->layout; }
  /// For raw banks alone.
  Detector detector() const { return type->detector.value_or(Detector::odin); }
  /// Whether the output file or the histograms need it after the last step.
  bool lives_to_end() const;
};

struct Step {
  /// One launch of an algorithm. Only a step with many lines has several.
  struct Part {
    Instance instance;
    std::vector<int> buffers;
    /// The steps that its lines need.
    std::vector<int> steps;
  };

  int number;
  std::string name;
  std::string help;
  /// Whether it is named after its algorithm.
  bool has_usual_name = true;
  /// Whether its kernel was written from a sequence's cuts. It then reads only the columns of quantities.
  bool is_generated = false;
  /// Those cuts, with each threshold's name in braces.
  std::vector<std::string> cuts;
  /// It runs in the events in which these steps are done, and which have the banks of these detectors.
  std::vector<int> needs;
  DetectorSet detectors;
  std::vector<int> buffers;
  std::vector<Part> parts;
  std::vector<Property> properties;
  std::shared_ptr<int> team_size = std::make_shared<int>();

  /// `gate` is in device memory: see `Sequence::gates`.
  void launch(Queue& queue, const Pass& pass, const std::uint32_t* gate) const;
};

/// Tables with the same rows, under one name.
struct Product {
  struct Member {
    int buffer;
    /// It goes before the names of the table's columns.
    std::string prefix;
  };

  std::string name;
  /// Whether Python and saved objects get it, and whether the sequence has named it among its outputs.
  bool is_exported;
  bool is_asked_for;
  /// Where several tables have one type, the first is the product's own.
  std::vector<Member> tables;
};

/// Constants that some step reads: a part of `Conditions`, or the weights of a network under their file's name.
struct ConditionUse {
  std::string name;
  std::size_t bytes;
};

struct NetworkUse {
  NetworkInfo info;
  NetworkShape shape;
  /// The buffer of its inputs.
  int features;

  std::string file_name() const { return std::string("network_") + info.name + ".json"; }
  std::size_t weight_count() const { return std::size_t{1} * shape.units * (shape.inputs + 2) + 1; }
};

struct Sequence {
  std::string name;
  std::string help;
  std::vector<Buffer> buffers;
  std::vector<Step> steps;
  std::vector<std::string> lines;
  std::vector<LineInfo> line_info;
  std::vector<LineGroup> line_groups;
  std::vector<LineHistogram> line_histograms;
  std::vector<Product> products;
  /// The buffers that a user wants whole, beside the products.
  std::vector<int> extra_tables;
  /// The columns that lines read by name, each with its buffer.
  std::vector<std::pair<int, std::string>> columns_read;
  std::vector<ConditionUse> conditions;
  std::vector<NetworkUse> networks;
  /// The paths of the weights that came with a user's algorithms, by the files' names.
  std::map<std::string, std::string> network_files;
  /// A hash of the wiring and of the lines' expressions, without the values of their properties.
  std::string structure;
  /// The filters that an event must pass to count in the physics tables.
  std::vector<int> event_cut;

  /// The number of a line. Throws UsageError, with `option` as the message's first word.
  int line_named(std::string_view line, std::string_view option) const;
  /// Leaves these lines in this order, of which the error line is the first. The others lose their properties.
  void keep_lines(const std::vector<std::string>& names);

  DetectorSet detectors() const;
  BitLayout bit_layout() const { return BitLayout::of(static_cast<int>(steps.size()), static_cast<int>(lines.size())); }
  /// For each step in turn, the words that `EventBits::passes` takes.
  std::vector<std::uint32_t> gates() const;

  // These give a buffer, or `none`. They also take `none`.
  /// The table of this type in the product of this name.
  int find(std::string_view product, std::string_view type_name) const;
  /// The table of this type that has the rows of `buffer`.
  int with_rows_of(int buffer, std::string_view type_name) const;
  /// The table whose rows are in this column of `buffer`, or of the table that it follows.
  int link(int buffer, std::string_view column) const;

  template <class SomeTable>
  int find(std::string_view product = SomeTable::info.product) const {
    return find(product, SomeTable::type_name);
  }
  template <class SomeTable>
  bool makes(std::string_view product = SomeTable::info.product) const {
    return find<SomeTable>(product) != none;
  }
};

}  // namespace winnow
