#include "stream/sequence/sequence.h"

#include <fmt/format.h>

#include "host/system/text.h"
#include "host/system/usage_error.h"

namespace winnow {
namespace {

int member_of_type(const Sequence& sequence, const Product& product, std::string_view type_name) {
  for (const Product::Member& member : product.tables) {
    if (sequence.buffers[member.buffer].type->name == type_name) return member.buffer;
  }
  return none;
}

}  // namespace

bool Buffer::lives_to_end() const {
  const auto is_histogram = [](const TableField& field) { return field.binning.has_value(); };
  return kind == Kind::output && (type->info.is_for_output || std::ranges::any_of(type->fields, is_histogram));
}

void Step::launch(Queue& queue, const Pass& pass, const std::uint32_t* gate) const {
  for (const Part& part : parts) {
    part.instance.launch(part.instance.object.get(), {queue, pass, number, gate, part.buffers.data(), *team_size});
    gate = nullptr;
  }
}

int Sequence::line_named(std::string_view line, std::string_view option) const {
  const auto found = std::ranges::find(lines, line);
  if (found == lines.begin())
    throw UsageError(fmt::format("{}: {} keeps the flagged events, and has no cuts", option, line));
  if (found == lines.end()) {
    std::string hint = suggestion(line, lines);
    if (hint.empty()) hint = suggestion(fmt::format("Hlt1{}", line), lines);
    throw UsageError(fmt::format("{}: {} has no line {}{}", option, name, line, hint));
  }
  return static_cast<int>(found - lines.begin());
}

void Sequence::keep_lines(const std::vector<std::string>& names) {
  std::vector<LineInfo> kept(names.size());
  std::vector<int> new_number(lines.size(), none);
  std::vector<std::string> dropped;
  for (std::size_t line = 1; line < lines.size(); ++line) {
    const auto place = static_cast<int>(std::ranges::find(names, lines[line]) - names.begin());
    if (place == std::ssize(names)) {
      dropped.push_back(lines[line]);
      continue;
    }
    new_number[line] = line_info[line].slot->number = place;
    kept[place] = std::move(line_info[line]);
  }
  for (Step& step : steps) {
    std::erase_if(step.properties, [&](const Property& property) {
      if (std::ranges::count(dropped, property.name.substr(0, property.name.find('.'))) == 0) return false;
      if (property.name.ends_with(".prescale")) *std::get<float*>(property.value) = 0;
      return true;
    });
  }
  for (LineGroup& group : line_groups) {
    for (int& line : group.lines) line = line == none ? none : new_number[line];
  }
  lines = names;
  line_info = std::move(kept);
}

DetectorSet Sequence::detectors() const {
  DetectorSet set;
  for (const Buffer& buffer : buffers) {
    if (buffer.kind == Buffer::Kind::banks) set.set(static_cast<int>(buffer.detector()));
  }
  return set;
}

std::vector<std::uint32_t> Sequence::gates() const {
  const std::size_t words = bit_layout().step_words;
  std::vector<std::uint32_t> all(steps.size() * words);
  for (const Step& step : steps) {
    std::uint32_t* const gate = &all[step.number * words];
    *gate = static_cast<std::uint32_t>(step.detectors.to_ulong());
    for (const int earlier : step.needs) EventBits::set(gate, bit_of_step(earlier), true);
  }
  return all;
}

int Sequence::find(std::string_view product, std::string_view type_name) const {
  for (const Product& one : products) {
    if (one.is_exported && one.name == product) return member_of_type(*this, one, type_name);
  }
  return none;
}

int Sequence::with_rows_of(int buffer, std::string_view type_name) const {
  if (buffer == none || buffers[buffer].type->name == type_name) return buffer;
  const auto rows_of = [](const Product& product) { return product.tables.front().buffer; };
  const auto product = std::ranges::find(products, buffers[buffer].rows, rows_of);
  return product == products.end() ? none : member_of_type(*this, *product, type_name);
}

int Sequence::link(int buffer, std::string_view column) const {
  if (buffer == none) return none;
  for (const int table : {buffer, buffers[buffer].rows}) {
    if (const auto found = buffers[table].links.find(column); found != buffers[table].links.end()) return found->second;
  }
  return none;
}

}  // namespace winnow
