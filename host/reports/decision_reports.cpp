#include "host/reports/decision_reports.h"

#include <fmt/core.h>

#include <stdexcept>

#include "host/mdf/mdf_format.h"
#include "host/reports/luminosity_summary.h"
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
constexpr std::size_t max_table_bytes = std::size_t{1} << 20;
constexpr std::string_view name_suffix = "Decision";

nlohmann::ordered_json luminosity_schema(LuminosityForm form) {
  nlohmann::ordered_json schema{
      {"key", luminosity_key(form)}, {"version", 0}, {"size", sizeof(std::uint32_t) * static_cast<int>(form)}};
  for (const auto& [name, offset, size, shift, scale] : luminosity_fields(form)) {
    auto& counter =
        schema["counters"].emplace_back(nlohmann::ordered_json{{"name", name}, {"offset", offset}, {"size", size}});
    if (shift != 0) counter.update({{"shift", shift}, {"scale", scale}});
  }
  return schema;
}

LineTable parse_table(const nlohmann::ordered_json& json) {
  LineTable table{.key = json.at("key").get<std::uint32_t>()};
  for (const auto& [id, value] : json.at("Hlt1SelectionID").items()) {
    std::string name = value;
    if (name.ends_with(name_suffix)) name.resize(name.size() - name_suffix.size());
    table.names[std::stoi(id)] = name;
  }
  return table;
}

}  // namespace

std::uint32_t line_key(std::span<const std::string> line_names) {
  std::string text;
  for (const std::string& name : line_names) text.append(name).push_back('\n');
  return mdf::hash(std::as_bytes(std::span(text)));
}

std::vector<std::uint32_t> encode_decisions(const EventBits& event, std::span<const std::string> line_names,
                                            std::uint32_t configuration_key) {
  std::vector<std::uint32_t> words{line_key(line_names), configuration_key, hlt1_task};
  for (int line = 0; line < std::ssize(line_names); ++line) {
    words.push_back((line + 1U) << id_shift | first_stage | one_candidate | (event.fired(line) ? fired_bit : 0));
  }
  return words;
}

Decisions decode_decisions(const Bank& bank) {
  if (bank.version != 2 && bank.version != decision_reports_version) {
    throw std::runtime_error(fmt::format("HltDecReports version {}; winnow reads 2 and 3", bank.version));
  }
  // The bank starts with the key of the lines (from version 3 on), the key of the configuration, and the task ID.
  const std::size_t leading_words = bank.version == 2 ? 2 : 3;
  constexpr std::size_t word_bytes = sizeof(std::uint32_t);
  if (bank.body.size() < leading_words * word_bytes || bank.body.size() % word_bytes != 0) {
    throw std::runtime_error("HltDecReports is cut short");
  }
  Decisions decisions{
      .key = bank.version == 2 ? 0 : mdf::load<std::uint32_t>(bank.body),
      .configuration_key = mdf::load<std::uint32_t>(bank.body.subspan((leading_words - 2) * word_bytes))};
  for (std::size_t offset = leading_words * word_bytes; offset < bank.body.size(); offset += word_bytes) {
    const auto word = mdf::load<std::uint32_t>(bank.body.subspan(offset));
    if ((word & fired_bit) != 0) decisions.fired_ids.push_back(static_cast<int>(word >> id_shift));
  }
  return decisions;
}

std::string line_table_path(const std::string& mdf_path) { return mdf_path + ".lines.json"; }

std::string line_table_text(std::span<const std::string> line_names) {
  auto names = nlohmann::ordered_json::object();
  for (const std::string& name : line_names) {
    const std::string id = std::to_string(names.size() + 1);
    names[id] = name + std::string(name_suffix);
  }
  const nlohmann::ordered_json table{
      {"format_version", table_format_version},
      {"key", line_key(line_names)},
      {"Hlt1SelectionID", names},
      {"InfoID", nlohmann::ordered_json::object()},
      {"version", "0"},
      {"luminosity", {luminosity_schema(LuminosityForm::short_form), luminosity_schema(LuminosityForm::long_form)}}};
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
