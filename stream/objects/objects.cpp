#include "stream/objects/objects.h"

#include <bit>
#include <nlohmann/json.hpp>
#include <numeric>
#include <stdexcept>

#include "stream/results/fired_candidates.h"

namespace winnow {
namespace {

constexpr std::array id_columns{"run", "event_low", "event_high", "gps_time_low", "gps_time_high"};

std::string steps_column(int word) {
  return word == 0 ? "steps_low" : word == 1 ? "steps_high" : "steps_" + std::to_string(word);
}
std::string decisions_column(int word) { return "decisions_" + std::to_string(word); }

void add_candidates(Objects& objects, std::span<const FiredCandidate> candidates) {
  auto& lines = (objects.columns["candidates.line"] = {false}).bits;
  auto& values = (objects.columns["candidate_values.value"] = {true}).bits;
  for (const FiredCandidate& candidate : candidates) {
    lines.push_back(candidate.line);
    for (const float value : candidate.values) values.push_back(std::bit_cast<std::uint32_t>(value));
  }
  objects.columns["candidates"].bits = {static_cast<std::uint32_t>(lines.size())};
  objects.columns["candidate_values"].bits = {static_cast<std::uint32_t>(values.size())};
}

}  // namespace

std::string candidate_layout(const Sequence& sequence) {
  auto layout = nlohmann::ordered_json::object();
  for (std::size_t line = 0; line < sequence.lines.size(); ++line) {
    for (const LineInfo::Value& value : sequence.line_info[line].values)
      layout[sequence.lines[line]][value.name] = value.is_whole ? "int32" : "float32";
  }
  return layout.dump();
}

Objects Objects::of(const EventResult& result, const std::vector<ObjectColumn>& wanted) {
  Objects objects;
  const EventId& id = result.state.id;
  const EventBits& bits = result.bits;
  const std::array<std::uint64_t, id_columns.size()> words{id.run, id.event, id.event >> 32, id.gps_time,
                                                           id.gps_time >> 32};
  for (std::size_t word = 0; word < words.size(); ++word)
    objects.columns[id_columns[word]].bits = {static_cast<std::uint32_t>(words[word])};
  for (int word = 0; word < bits.layout.step_words; ++word)
    objects.columns[steps_column(word)].bits = {bits.done()[word]};
  for (int word = 0; word < bits.layout.line_words; ++word)
    objects.columns[decisions_column(word)].bits = {bits.decisions()[word]};

  for (const ObjectColumn& column : wanted) {
    std::vector<std::uint32_t>& rows = objects.columns[column.collection].bits;
    rows = {std::max<std::uint32_t>(rows.empty() ? 0 : rows[0], column.rows_in(result))};
  }
  for (const ObjectColumn& column : wanted) {
    const std::uint32_t rows = objects.columns[column.collection].bits[0];
    Values& values = objects.columns[column.name()] = {column.is_float, std::vector<std::uint32_t>(rows)};
    for (int row = 0; row < column.rows_in(result); ++row) values.bits[row] = column.word_in(result, row);
  }
  add_candidates(objects, fired_candidates(result));
  return objects;
}

Objects Objects::of_no_event(const std::vector<ObjectColumn>& wanted, BitLayout layout) {
  Objects objects;
  add_candidates(objects, {});
  for (auto& [name, values] : objects.columns) values.bits.clear();
  for (const char* const name : id_columns) objects.columns[name] = {};
  for (int word = 0; word < layout.step_words; ++word) objects.columns[steps_column(word)] = {};
  for (int word = 0; word < layout.line_words; ++word) objects.columns[decisions_column(word)] = {};
  for (const ObjectColumn& column : wanted) {
    objects.columns[column.collection] = {};
    objects.columns[column.name()] = {column.is_float};
  }
  return objects;
}

void Objects::append(const Objects& other) {
  for (const auto& [name, values] : other.columns) {
    Values& own = columns[name];
    own.is_float = values.is_float;
    own.bits.insert(own.bits.end(), values.bits.begin(), values.bits.end());
  }
}

std::size_t Objects::event_count() const { return columns.empty() ? 0 : columns.at("run").bits.size(); }

EventId Objects::id_of(std::size_t event) const {
  const auto word = [&](const std::string& name) { return columns.at(name).bits.at(event); };
  const auto halves = [&](const std::string& name) {
    return std::uint64_t{word(name + "_high")} << 32 | word(name + "_low");
  };
  return {.event = halves("event"), .gps_time = halves("gps_time"), .run = word("run")};
}

bool Objects::has_bit(const std::string& name, std::size_t event, int bit) const {
  if (!columns.contains(name)) throw std::runtime_error("the objects lack the column " + name);
  return EventBits::get(&columns.at(name).bits.at(event), bit % bits_per_word);
}

bool Objects::is_done(std::size_t event, int step) const {
  return has_bit(steps_column(bit_of_step(step) / bits_per_word), event, bit_of_step(step));
}

bool Objects::fired(std::size_t event, int line) const {
  return has_bit(decisions_column(line / bits_per_word), event, line);
}

void Objects::check() const {
  const auto require = [&](const std::string& name) -> const std::vector<std::uint32_t>& {
    if (!columns.contains(name)) throw std::runtime_error("it lacks the column " + name);
    return columns.at(name).bits;
  };
  for (const char* const name : id_columns) require(name);
  for (const auto& [name, values] : columns) {
    const std::size_t dot = name.find('.');
    const std::vector<std::uint32_t>& rows = require(name.substr(0, dot));
    const std::uint64_t expected =
        dot == std::string::npos ? event_count() : std::accumulate(rows.begin(), rows.end(), std::uint64_t{0});
    if (values.bits.size() != expected) throw std::runtime_error("its column " + name + " has the wrong length");
  }
}

void Objects::for_each_event(const std::function<void(const Objects&)>& visit) const {
  Objects one;
  std::vector<std::size_t> next_rows(columns.size());
  for (std::size_t event = 0; event < event_count(); ++event) {
    for (auto next_row = next_rows.begin(); const auto& [name, values] : columns) {
      const std::size_t dot = name.find('.');
      const std::size_t rows = dot == std::string::npos ? 1 : columns.at(name.substr(0, dot)).bits[event];
      const std::span own = std::span{values.bits}.subspan(*next_row, rows);
      one.columns[name] = {values.is_float, {own.begin(), own.end()}};
      *next_row++ += rows;
    }
    visit(one);
  }
}

}  // namespace winnow
