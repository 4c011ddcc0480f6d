#include "stream/results/histograms.h"

#include <set>
#include <utility>

#include "host/system/usage_error.h"

namespace winnow {
namespace {

using Kind = HistogramSource::Kind;

struct Definition {
  std::string name;
  std::string_view help;
  HistogramSource source;
  bool is_counters = false;
  const LineHistogram* of_line = nullptr;
};

/// The histograms of the rows of the usual products, those that the outputs declare, and those of lines.
std::vector<Definition> definitions_in(const Sequence& sequence) {
  std::vector<Definition> all;
  for (const Product& product : sequence.products) {
    const int buffer = product.tables.front().buffer;
    const TableInfo& info = sequence.buffers[buffer].type->info;
    if (*info.histogram != '\0' && product.name == info.product)
      all.push_back({info.histogram, info.histogram_help, {buffer, {0, info.histogram_high}, Kind::rows}});
  }
  for (int index = 0; index < std::ssize(sequence.buffers); ++index) {
    const Buffer& buffer = sequence.buffers[index];
    const Step& step = sequence.steps[buffer.first_step];
    for (const TableField& field : buffer.type->fields) {
      if (buffer.kind != Buffer::Kind::output || !field.binning) continue;
      all.push_back({(step.has_usual_name ? "" : step.name + '_') + field.name,
                     field.help,
                     {index, *field.binning, Kind::counts, field.place},
                     field.is_counters});
    }
  }
  for (const LineHistogram& line : sequence.line_histograms) {
    int bins = 1;
    for (const LineHistogram::Axis& axis : line.axes) bins *= static_cast<int>(axis.edges.size()) - 1;
    const ColumnPlace& entries = sequence.buffers[line.buffer].type->fields.front().place;
    all.push_back(
        {line.name, "", {line.buffer, {0, static_cast<float>(bins), bins}, Kind::entries, entries}, false, &line});
  }
  int places = 0;
  for (std::set<std::string> names; Definition & definition : all) {
    definition.source.places_before = std::exchange(places, places + definition.source.binning.places());
    if (!names.insert(definition.name).second) throw UsageError("two histograms are named " + definition.name);
  }
  return all;
}

template <class Count>
void add_to(Histograms::Histogram& histogram, const Count* counts) {
  for (int place = 0; place < histogram.binning.places(); ++place) histogram.counts[place] += counts[place];
}

}  // namespace

Histograms::Histograms(const Sequence& sequence) {
  for (const auto& [name, help, source, is_counters, of_line] : definitions_in(sequence)) {
    all_.push_back({name, help, source.binning, source.kind == Kind::rows, is_counters,
                    std::vector<std::int64_t>(source.binning.places()), of_line});
  }
}

void Histograms::add(std::span<const std::uint64_t> counts) {
  for (Histogram& histogram : all_) {
    add_to(histogram, counts.data());
    counts = counts.subspan(histogram.counts.size());
  }
}

std::vector<HistogramSource> histogram_sources(const Sequence& sequence) {
  std::vector<HistogramSource> sources;
  for (const Definition& definition : definitions_in(sequence)) sources.push_back(definition.source);
  return sources;
}

SumsLayout sums_layout_of(const Sequence& sequence) {
  SumsLayout layout{.buffers = static_cast<int>(sequence.buffers.size())};
  for (const HistogramSource& source : histogram_sources(sequence)) {
    ++layout.histograms;
    layout.histogram_places += source.binning.places();
  }
  return layout;
}

void Histograms::merge(const Histograms& other) {
  for (std::size_t index = 0; index < all_.size(); ++index) add_to(all_[index], other.all_.at(index).counts.data());
}

}  // namespace winnow
