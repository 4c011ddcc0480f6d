#include "stream/sequence/properties.h"

#include <fmt/format.h>

#include <charconv>

#include "host/system/text.h"
#include "host/system/usage_error.h"

namespace winnow {
namespace {

Property& find_property(Sequence& sequence, std::string_view name) {
  const std::string owner = std::string(name.substr(0, name.find('.'))) + '.';
  for (Step& step : sequence.steps) {
    const auto found = std::ranges::find(step.properties, name, &Property::name);
    if (found != step.properties.end()) return *found;
  }
  std::vector<std::string> all;
  std::vector<std::string> siblings;
  for (const Step& step : sequence.steps) {
    for (const Property& property : step.properties) {
      all.push_back(property.name);
      if (property.name.starts_with(owner)) siblings.push_back(property.name.substr(owner.size()));
    }
  }
  const std::string hint = siblings.empty() ? fmt::format("`winnow sequences {}` lists them", sequence.name)
                                            : fmt::format("{}* has {}", owner, joined(siblings));
  throw UsageError(
      fmt::format("the sequence {} has no property {}{}; {}", sequence.name, name, suggestion(name, all), hint));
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
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool has_own_unit = !property.unit.empty() && std::string_view(stop, end) == fmt::format(" {}", property.unit);
  if (error != std::errc{} || (stop != end && !has_own_unit)) {
    const char* const kind = std::is_integral_v<Number> ? "a whole number" : "a number";
    const std::string unit = property.unit.empty() ? "" : fmt::format(" (in {})", property.unit);
    throw UsageError(fmt::format("{} must be {}{}, not '{}'", property.name, kind, unit, text));
  }
  const auto [low, high] = property.range;
  if (!(static_cast<float>(value) >= low && static_cast<float>(value) <= high)) {
    const std::string bounds = high == Range{}.high ? fmt::format("be at least {:g} and finite, not", low)
                                                    : fmt::format("lie between {:g} and {:g}, not at", low, high);
    throw UsageError(fmt::format("{} must {} {}", property.name, bounds, text));
  }
}

}  // namespace

void set_value(const Property& property, std::string_view text) {
  std::visit([&](auto* value) { parse_value(property, text, *value); }, property.value);
}

void set_property(Sequence& sequence, std::string_view name, std::string_view text) {
  set_value(find_property(sequence, name), text);
}

void apply_settings(Sequence& sequence, const std::vector<std::string>& settings) {
  for (const std::string_view setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos) {
      throw UsageError(fmt::format("--set takes ALGORITHM.PROPERTY=VALUE, not '{}'", setting));
    }
    set_property(sequence, setting.substr(0, equals), setting.substr(equals + 1));
  }
}

PropertyValues values_of(const Sequence& sequence) {
  PropertyValues values;
  for (const Step& step : sequence.steps) {
    for (const Property& property : step.properties) values[property.name] = value_as_text(property);
  }
  return values;
}

std::string value_as_text(const Property& property) {
  return std::visit([](const auto* value) { return fmt::format("{}", *value); }, property.value);
}

std::vector<std::string> cuts_in_force(const Sequence& sequence, const std::string& owner,
                                       std::vector<std::string> cuts) {
  const PropertyValues values = values_of(sequence);
  for (std::string& cut : cuts) {
    for (std::size_t open = cut.find('{'); open != std::string::npos; open = cut.find('{', open + 1)) {
      const std::size_t letters = cut.find('}', open) - open - 1;
      const auto value = values.find(owner + '.' + cut.substr(open + 1, letters));
      if (value != values.end()) cut.replace(open, letters + 2, value->second);
    }
  }
  return cuts;
}

}  // namespace winnow
