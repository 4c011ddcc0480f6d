#include "host/decision_reports.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "device/event_model/bank_types.h"
#include "host/file.h"
#include "host/mdf_format.h"

namespace winnow {
namespace {

constexpr int bank_version = 3;
constexpr int hlt1_source = 0x0100;
constexpr std::size_t leading_words = 3;  // key, trigger configuration key, task
constexpr std::uint32_t no_configuration_key = 0;
constexpr std::uint32_t hlt1_task = 1;

// The word of a line.
constexpr std::uint32_t fired_bit = 1;
constexpr std::uint32_t one_candidate = 1U << 4;
constexpr std::uint32_t first_stage = 1U << 8;
constexpr int id_shift = 16;

constexpr int table_format_version = 1;
constexpr std::size_t max_table_bytes = std::size_t{1} << 20;
constexpr std::string_view name_suffix = "Decision";

std::string table_path(const std::string& mdf_path) { return mdf_path + ".lines.json"; }

LineTable parse_table(const nlohmann::json& json) {
  LineTable table{.key = json.at("key")};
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

std::vector<std::uint32_t> encode_decisions(const EventState& event, std::span<const std::string> line_names) {
  std::vector<std::uint32_t> words{line_key(line_names), no_configuration_key, hlt1_task};
  for (int line = 0; line < std::ssize(line_names); ++line) {
    words.push_back((line + 1U) << id_shift | first_stage | one_candidate | (event.fired(line) ? fired_bit : 0));
  }
  return words;
}

Bank decision_bank(std::span<const std::uint32_t> body) {
  return {bank_type::decision_reports, bank_version, hlt1_source, std::as_bytes(body)};
}

Decisions decode_decisions(const Bank& bank) {
  if (bank.version != bank_version) {
    throw std::runtime_error(fmt::format("HltDecReports version {}; winnow reads {}", bank.version, bank_version));
  }
  constexpr std::size_t word_bytes = sizeof(std::uint32_t);
  if (bank.body.size() < leading_words * word_bytes || bank.body.size() % word_bytes != 0) {
    throw std::runtime_error("HltDecReports is cut short");
  }
  Decisions decisions{.key = mdf::load<std::uint32_t>(bank.body)};
  for (std::size_t offset = leading_words * word_bytes; offset < bank.body.size(); offset += word_bytes) {
    const auto word = mdf::load<std::uint32_t>(bank.body.subspan(offset));
    if ((word & fired_bit) != 0) decisions.fired_ids.push_back(static_cast<int>(word >> id_shift));
  }
  return decisions;
}

void write_line_table(const std::string& mdf_path, std::span<const std::string> line_names) {
  auto names = nlohmann::json::object();
  for (const std::string& name : line_names) {
    const std::string id = std::to_string(names.size() + 1);
    names[id] = name + std::string(name_suffix);
  }
  const nlohmann::json table{{"format_version", table_format_version},
                             {"key", line_key(line_names)},
                             {"Hlt1SelectionID", names},
                             {"InfoID", nlohmann::json::object()},
                             {"version", "0"}};
  write_text(table_path(mdf_path), table.dump(2) + '\n');
}

std::optional<LineTable> read_line_table(const std::string& mdf_path) {
  const std::string path = table_path(mdf_path);
  if (path_kind(path) == PathKind::missing) return std::nullopt;
  const std::string text = read_text(path, max_table_bytes);
  try {
    const auto json = nlohmann::json::parse(text);
    if (json.at("format_version") == table_format_version) return parse_table(json);
  } catch (const std::exception&) {
    throw std::runtime_error(path + " is not a table of line names");
  }
  throw std::runtime_error(
      fmt::format("{} has an unknown format_version; winnow reads {}", path, table_format_version));
}

}  // namespace winnow
