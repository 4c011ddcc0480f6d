#include "stream/properties.h"

#include <fmt/core.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "host/usage_error.h"

namespace winnow {
namespace {

void append_to_list(std::string& list, std::string_view item) {
  if (!list.empty()) list += ", ";
  list += item;
}

Property& find_property(Sequence& sequence, std::string_view name) {
  const std::string owner = std::string(name.substr(0, name.find('.'))) + '.';
  std::string siblings;
  for (Step& step : sequence.steps) {
    for (Property& property : step.properties) {
      if (property.name == name) return property;
      if (property.name.starts_with(owner)) append_to_list(siblings, property.name.substr(owner.size()));
    }
  }
  const std::string hint = siblings.empty() ? fmt::format("`winnow sequences {}` lists them", sequence.name)
                                            : fmt::format("{}* has {}", owner, siblings);
  throw UsageError(fmt::format("the sequence {} has no property {}; {}", sequence.name, name, hint));
}

void parse_value(const Property& property, std::string_view text, bool& value) {
  if (text != "true" && text != "false") {
    throw UsageError(fmt::format("{} must be true or false, not '{}'", property.name, text));
  }
  value = text == "true";
}

template <class Number>
void parse_value(const Property& property, std::string_view text, Number& value) {
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end) {
    const char* const kind = std::is_integral_v<Number> ? "a whole number" : "a number";
    const std::string unit = property.unit.empty() ? "" : fmt::format(" (in {})", property.unit);
    throw UsageError(fmt::format("{} must be {}{}, not '{}'", property.name, kind, unit, text));
  }
  const auto [low, high] = property.range;
  if (!(static_cast<float>(value) >= low && static_cast<float>(value) <= high)) {
    throw UsageError(fmt::format("{} must lie between {:g} and {:g}, not at {}", property.name, low, high, text));
  }
}

Sequence find_sequence(std::string_view name) {
  std::string names;
  for (Sequence& sequence : compiled_sequences()) {
    if (sequence.name == name) return std::move(sequence);
    append_to_list(names, sequence.name);
  }
  throw UsageError(fmt::format("there is no sequence '{}'; choose from {}", name, names));
}

}  // namespace

void set_property(Sequence& sequence, std::string_view name, std::string_view text) {
  const Property& property = find_property(sequence, name);
  std::visit([&](auto* value) { parse_value(property, text, *value); }, property.value);
}

Sequence configure_sequence(std::string_view name, const std::vector<std::string>& settings) {
  Sequence sequence = find_sequence(name);
  const auto defaults = nlohmann::json::parse(sequence.properties_json);
  for (const auto& item : defaults.at("properties").items()) set_property(sequence, item.key(), item.value().dump());

  for (const std::string_view setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos) {
      throw UsageError(fmt::format("--set takes ALGORITHM.PROPERTY=VALUE, not '{}'", setting));
    }
    set_property(sequence, setting.substr(0, equals), setting.substr(equals + 1));
  }
  return sequence;
}

std::string value_as_text(const Property& property) {
  return std::visit([](const auto* value) { return fmt::format("{}", *value); }, property.value);
}

}  // namespace winnow
