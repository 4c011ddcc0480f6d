#include "main/inspect_output.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "device/event_model/banks/bank_types.h"
#include "host/banks/bank_kinds.h"
#include "host/mdf/mdf_format.h"
#include "host/reports/luminosity_summary.h"
#include "host/reports/selection_reports.h"
#include "main/commands.h"

namespace winnow {
namespace {

Decisions decisions_of(RawEvent event) {
  const auto bank = std::ranges::find(event, bank_type::decision_reports, &Bank::type);
  if (bank == event.end()) throw std::runtime_error("no HltDecReports");
  return decode_decisions(*bank);
}

/// Files can be joined, so the table need not be for every record.
std::string line_name(int line, const Decisions& decisions, const std::optional<LineTable>& table) {
  const bool has_name = table && table->key.value_or(decisions.key) == decisions.key && table->names.contains(line);
  return has_name ? printable(table->names.at(line)) : std::to_string(line);
}

std::string list_of(const std::vector<SelectionReport::Part>& parts) {
  std::string text;
  constexpr std::array kinds{"vertex", "track", "photon"};
  for (const auto [kind, index] : parts) text += fmt::format(" {} {}", kinds.at(kind), index);
  return text;
}

std::string text_of(const SelectionReport::Extras& extras, const Decisions& decisions,
                    const std::optional<LineTable>& table) {
  std::string text = extras.empty() ? "" : "; with";
  for (const auto& [key, value] : extras) {
    const bool has_name = table && table->key == decisions.key && table->extra_names.contains(key);
    text += fmt::format(" {}={}", has_name ? printable(table->extra_names.at(key)) : std::to_string(key), value);
  }
  return text;
}

void print_routing_bits(const Bank& bank) {
  std::vector<std::size_t> bits;
  for (std::size_t bit = 0; bit < 8 * bank.body.size(); ++bit) {
    if (std::to_integer<int>(bank.body[bit / 8] >> bit % 8) % 2 != 0) bits.push_back(bit);
  }
  fmt::print("  routing bits: {}\n", fmt::join(bits, " "));
}

void print_luminosity(const Bank& bank, const std::optional<LineTable>& table) {
  const auto values = table ? decode_luminosity(bank, table->luminosity) : decode_luminosity(bank);
  if (!values) {
    fmt::print("  luminosity: no layout is known for its key, {}\n", mdf::load<std::uint32_t>(bank.body));
    return;
  }
  std::string text;
  for (const auto& [name, value] : *values) text += fmt::format(" {}={:.10g}", printable(name), value);
  fmt::print("  luminosity:{}\n", text);
}

}  // namespace

void print_decisions(RawEvent event, const std::optional<LineTable>& table) {
  const Decisions decisions = decisions_of(event);
  const EventId id = odin_of(event).id;
  fmt::print("run {} event {}:", id.run, id.event);
  for (const int line : decisions.fired_ids) fmt::print(" {}", line_name(line, decisions, table));
  fmt::print("\n");
}

void print_reports(RawEvent event, const std::optional<LineTable>& table) {
  const Decisions decisions = decisions_of(event);
  fmt::print("  configuration key: {}\n", decisions.tck);
  const SelectionReport report = decode_selection_report(event);
  const auto with = [&](const SelectionReport::Extras& extras) { return text_of(extras, decisions, table); };
  for (const auto& [id, candidates, extras] : report.lines)
    fmt::print("  line {}:{}{}\n", line_name(id, decisions, table), list_of(candidates), with(extras));
  for (int index = 0; const auto& [values, parts, extras] : report.vertices) {
    fmt::print("  vertex {}: x y z chi2 {}; of{}{}\n", index++, fmt::join(values, " "), list_of(parts), with(extras));
  }
  for (int index = 0; const auto& [values, ids, extras] : report.tracks) {
    fmt::print("  track {}: z x y tx ty qop chi2/ndf ndf {}; hits {}{}\n", index++, fmt::join(values, " "),
               fmt::join(ids, " "), with(extras));
  }
  for (int index = 0; const auto& [values, extras] : report.photons)
    fmt::print("  photon {}: energy x y z {}{}\n", index++, fmt::join(values, " "), with(extras));
  for (const Bank& bank : event) {
    if (bank.type == bank_type::routing_bits) print_routing_bits(bank);
    if (bank.type == bank_type::luminosity_summary) print_luminosity(bank, table);
  }
}

}  // namespace winnow
