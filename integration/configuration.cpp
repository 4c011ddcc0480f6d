#include "integration/configuration.h"

#include <fmt/core.h>

#include <cmath>

#include "host/file.h"
#include "host/json_file.h"
#include "host/mdf_hash.h"
#include "host/text.h"
#include "host/usage_error.h"
#include "integration/sequence_library.h"
#include "stream/properties.h"

namespace winnow {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t max_file_bytes = 4 << 20;
constexpr int routing_bits_of_hlt1 = 32;

Json settings_of(const Configuration& configuration) {
  Json json{{"sequence", configuration.sequence.name},
            {"lines", configuration.sequence.lines},
            {"properties", Json::object()},
            {"routing_bits", Json::object()},
            {"system_bits", configuration.has_system_bits}};
  for (const Step& step : configuration.sequence.steps) {
    for (const Property& property : step.properties) {
      // The size of a team belongs to the machine, and changes no result.
      if (!property.name.ends_with(".team_size"))
        json["properties"][property.name] = Json::parse(value_as_text(property));
    }
  }
  for (const auto& [bit, rule] : configuration.routing_rules) json["routing_bits"][std::to_string(bit)] = rule;
  for (const auto& [name, text] : configuration.parameters.texts()) json["parameters"][name] = Json::parse(text);
  return json;
}

std::uint32_t key_of(const Json& settings) {
  const std::string text = settings.dump();
  return std::max(mdf::hash(std::as_bytes(std::span(text))), 1U);
}

/// Some editors and scripts write every number with a point, or in quotes.
std::string as_typed(const Json& value) {
  if (value.is_string()) return value;
  const bool is_whole = value.is_number_float() && std::trunc(value.get<double>()) == value.get<double>();
  return is_whole ? fmt::format("{:.0f}", value.get<double>()) : value.dump();
}

/// A member that is absent is empty.
const Json& object_in(const Json& file, const char* key) {
  static const Json nothing = Json::object();
  if (file.contains(key) && !file[key].is_object()) throw UsageError(fmt::format("\"{}\" must be an object", key));
  return file.contains(key) ? file[key] : nothing;
}

void check_keys(const Json& file) {
  const std::vector<std::string> known{"format_version", "key",          "sequence",    "lines",
                                       "properties",     "routing_bits", "system_bits", "parameters"};
  if (!file.is_object() || !file.contains("format_version"))
    throw UsageError("it has no \"format_version\", so it is no configuration");
  if (file["format_version"] != Configuration::format_version) {
    throw UsageError(fmt::format("its format version is {}, and this release reads version {}",
                                 file["format_version"].dump(), Configuration::format_version));
  }
  for (const auto& member : file.items()) {
    if (std::ranges::find(known, member.key()) != known.end()) continue;
    throw UsageError(fmt::format("it has the unknown key \"{}\"{}", member.key(), suggestion(member.key(), known)));
  }
}

RoutingRules routing_rules_in(const Json& file) {
  RoutingRules rules;
  for (int bit = 0; bit < routing_bits_of_hlt1; ++bit) {
    if (file["routing_bits"].contains(std::to_string(bit))) rules[bit] = file["routing_bits"][std::to_string(bit)];
  }
  if (rules.size() != object_in(file, "routing_bits").size())
    throw UsageError("routing bits are numbered from 0 to 31");
  return rules;
}

Sequence tuned_sequence(const std::string& name) {
  return configure_sequence(all_sequences(), name, read_thresholds("", name).settings());
}

void replay(Configuration& configuration, const Json& file, const std::string& given_sequence) {
  check_keys(file);
  const std::string name =
      file.value("sequence", given_sequence.empty() ? RunSettings::default_sequence : given_sequence);
  if (!given_sequence.empty() && given_sequence != name)
    throw UsageError(fmt::format("it is for the sequence {}, not {}", name, given_sequence));
  configuration.sequence = tuned_sequence(name);
  if (file.value("lines", configuration.sequence.lines) != configuration.sequence.lines) {
    throw UsageError(
        fmt::format("its \"lines\" are not those of {}; to switch a line off, set its prescale to 0", name));
  }
  for (const auto& property : object_in(file, "properties").items())
    set_property(configuration.sequence, property.key(), as_typed(property.value()));
  for (const auto& parameters : object_in(file, "parameters").items())
    configuration.parameters.replace(parameters.key(), parameters.value().dump());
  if (file.contains("routing_bits")) configuration.routing_rules = routing_rules_in(file);
  std::uint32_t used_bits = 0;
  for (const std::uint32_t bits : routing_bits_of(configuration.sequence.lines, configuration.routing_rules))
    used_bits |= bits;
  const RoutingRules usual = default_routing_rules();
  for (const auto& [bit, rule] : configuration.routing_rules) {
    const bool is_usual = usual.contains(bit) && usual.at(bit) == rule;
    if ((used_bits >> bit & 1) != 0 || is_usual) continue;
    throw UsageError(fmt::format("the rule of routing bit {} matches no line{}", bit,
                                 suggestion(rule, configuration.sequence.lines)));
  }
  configuration.has_system_bits = file.value("system_bits", false);
}

}  // namespace

Configuration::Configuration(const RunSettings& settings) {
  if (settings.configuration_file.empty()) {
    sequence = tuned_sequence(settings.sequence.empty() ? RunSettings::default_sequence : settings.sequence);
  } else {
    const Json file = read_json(settings.configuration_file, max_file_bytes);
    const auto refusal = [&](const std::string& cause) {
      return UsageError(fmt::format("cannot use the configuration {}: {}", settings.configuration_file, cause));
    };
    try {
      replay(*this, file, settings.sequence);
    } catch (const Json::exception& error) {
      throw refusal(cause_of(error));
    } catch (const std::runtime_error& error) {
      throw refusal(error.what());
    }
  }
  apply(settings);
}

Configuration::Configuration(const RunSettings& settings, const std::string& earlier_text) {
  Json file = Json::parse(earlier_text);
  if (!settings.sequence.empty()) file["sequence"] = settings.sequence;
  // A user's sequence may have gained or lost lines since.
  const Sequence current = tuned_sequence(file.value("sequence", RunSettings::default_sequence));
  Json shared = Json::object();
  for (const Step& step : current.steps) {
    for (const Property& property : step.properties) {
      if (object_in(file, "properties").contains(property.name))
        shared[property.name] = file["properties"][property.name];
    }
  }
  file["properties"] = shared;
  file.erase("lines");
  file.erase("routing_bits");
  replay(*this, file, "");
  apply(settings);
}

void Configuration::apply(const RunSettings& settings) {
  const std::string& folder = settings.parameter_folder;
  parameters.replace_from_folder(folder);
  if (!folder.empty() && path_kind(folder + "/" + thresholds_file_name(sequence.name)) != PathKind::missing) {
    apply_settings(sequence, read_thresholds(folder, sequence.name).settings());
  }
  apply_settings(sequence, settings.property_settings);
}

std::uint32_t Configuration::key() const { return key_of(settings_of(*this)); }

std::string Configuration::text() const {
  const Json settings = settings_of(*this);
  Json file{{"format_version", format_version}, {"key", key_of(settings)}};
  file.update(settings);
  return file.dump(1) + '\n';
}

}  // namespace winnow
