#include "stream/sequence/sequence.h"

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
