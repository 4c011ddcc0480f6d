#include "host/reports/decision_reports.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <stdexcept>

#include "host/mdf/mdf_format.h"
#include "host/system/file.h"
#include "host/system/json_file.h"

namespace winnow {
namespace {

constexpr std::uint32_t hlt1_task = 1;

// The bit fields of a line's word in the bank.
constexpr std::uint32_t fired_bit = 1;
constexpr std::uint32_t one_candidate = 1U << 4;
constexpr std::uint32_t first_stage = 1U << 8;
constexpr int id_shift = 16;

constexpr int table_format_version = 1;
constexpr std::size_t max_table_bytes = std::size_t{4} << 20;
constexpr std::string_view name_suffix = "Decision";

nlohmann::ordered_json luminosity_schema(const LuminosityLayout& layout) {
  nlohmann::ordered_json schema{{"key", layout.key}, {"version", 0}, {"size", sizeof(std::uint32_t) * layout.words}};
  for (const auto& [name, offset, size, shift, scale] : layout.fields) {
    auto& counter =
        schema["counters"].emplace_back(nlohmann::ordered_json{{"name", name}, {"offset", offset}, {"size", size}});
    if (shift != 0 || scale != 1) counter.update({{"shift", shift}, {"scale", scale}});
  }
  return schema;
}

LuminosityLayout parse_schema(const nlohmann::ordered_json& schema) {
  constexpr int word_bits = LuminosityField::word_bits;
  LuminosityLayout layout{schema.at("key"), schema.at("size").get<int>() / static_cast<int>(sizeof(std::uint32_t))};
  for (const auto& counter : schema.at("counters")) {
    const LuminosityField field{counter.at("name"), counter.at("offset"), counter.at("size"),
                                counter.value("shift", 0.), counter.value("scale", 1.)};
    if (field.offset < 0 || field.offset / word_bits >= layout.words || field.size < 1 ||
        field.size > word_bits - field.offset % word_bits)
      throw std::out_of_range("a counter does not lie within a word of the bank");
    layout.fields.push_back(field);
  }
  return layout;
}

LineTable parse_table(const nlohmann::ordered_json& json) {
  LineTable table{.key = json.at("key").get<std::uint32_t>()};
  for (const auto& [id, value] : json.at("Hlt1SelectionID").items()) {
    std::string name = value;
    if (name.ends_with(name_suffix)) name.resize(name.size() - name_suffix.size());
    table.names[std::stoi(id)] = name;
  }
  const auto extras = json.value("InfoID", nlohmann::ordered_json::object());
  for (const auto& [key, name] : extras.items()) table.extra_names[std::stoi(key)] = name;
  for (const auto& schema : json.value("luminosity", nlohmann::ordered_json::array()))
    table.luminosity.push_back(parse_schema(schema));
  return table;
}

}  // namespace

LineIds::LineIds(std::span<const std::string> menu, Conventions conventions, std::optional<std::uint32_t> given_key)
    : of_line(menu.size()) {
  std::vector<int> order(menu.size());
  std::iota(order.begin(), order.end(), 0);
  if (conventions == Conventions::from_2024) std::ranges::sort(order, [&](int a, int b) { return menu[a] < menu[b]; });
  std::string text;
  for (const int line : order) {
    names.push_back(menu[line]);
    of_line[line] = static_cast<int>(names.size());
    text.append(menu[line]).push_back('\n');
  }
  key = given_key.value_or(mdf::hash(std::as_bytes(std::span(text))));
}

std::vector<std::uint32_t> encode_decisions(const EventBits& event, const LineIds& ids, std::uint32_t tck) {
  const std::array<std::uint32_t, 3> header{ids.key, tck, hlt1_task};
  std::vector<std::uint32_t> words(header.size() + ids.of_line.size());
  std::ranges::copy(header, words.begin());
  for (int line = 0; line < std::ssize(ids.of_line); ++line) {
    const std::uint32_t id = ids.of_line[line];
    words[header.size() + id - 1] = id << id_shift | first_stage | one_candidate | (event.fired(line) ? fired_bit : 0);
  }
  return words;
}

Decisions decode_decisions(const Bank& bank) {
  if (bank.version != 2 && bank.version != decision_reports_version) {
    throw std::runtime_error(fmt::format("HltDecReports version {}; winnow reads 2 and 3", bank.version));
  }
  // The bank starts with the key of the lines (from version 3 on), the TCK, and the task ID.
  const std::size_t leading_words = bank.version == 2 ? 2 : 3;
  constexpr std::size_t word_bytes = sizeof(std::uint32_t);
  if (bank.body.size() < leading_words * word_bytes || bank.body.size() % word_bytes != 0) {
    throw std::runtime_error("HltDecReports is cut short");
  }
  Decisions decisions{.key = bank.version == 2 ? 0 : mdf::load<std::uint32_t>(bank.body),
                      .tck = mdf::load<std::uint32_t>(bank.body.subspan((leading_words - 2) * word_bytes))};
  for (std::size_t offset = leading_words * word_bytes; offset < bank.body.size(); offset += word_bytes) {
    const auto word = mdf::load<std::uint32_t>(bank.body.subspan(offset));
    if ((word & fired_bit) != 0) decisions.fired_ids.push_back(static_cast<int>(word >> id_shift));
  }
  return decisions;
}

std::string line_table_path(const std::string& mdf_path) { return mdf_path + ".lines.json"; }

std::string line_table_text(const LineIds& ids, Conventions conventions, std::span<const std::string> extra_names) {
  const auto numbered = [](std::span<const std::string> names, std::string_view suffix) {
    auto by_number = nlohmann::ordered_json::object();
    for (int number = 0; const std::string& name : names)
      by_number[std::to_string(++number)] = name + std::string(suffix);
    return by_number;
  };
  const nlohmann::ordered_json table{{"format_version", table_format_version},
                                     {"key", ids.key},
                                     {"Hlt1SelectionID", numbered(ids.names, name_suffix)},
                                     {"InfoID", numbered(extra_names, "")},
                                     {"version", "0"},
                                     {"luminosity",
                                      {luminosity_schema(luminosity_layout(LuminosityForm::short_form, conventions)),
                                       luminosity_schema(luminosity_layout(LuminosityForm::long_form, conventions))}}};
  return table.dump(2) + '\n';
}

std::optional<LineTable> read_line_table(const std::string& mdf_path) {
  const std::string path = line_table_path(mdf_path);
  if (path_kind(path) == PathKind::missing) return std::nullopt;
  const nlohmann::ordered_json json = read_json(path, max_table_bytes);
  try {
    if (json.at("format_version") == table_format_version) return parse_table(json);
  } catch (const std::exception&) {
    throw std::runtime_error(path + " is not a table of line names");
  }
  throw std::runtime_error(
      fmt::format("{} has an unknown format_version; winnow reads {}", path, table_format_version));
}

}  // namespace winnow
