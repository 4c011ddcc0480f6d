#include "integration/trigger/configuration.h"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <limits>

#include "host/mdf/mdf_hash.h"
#include "host/system/file.h"
#include "host/system/json_file.h"
#include "host/system/text.h"
#include "host/system/usage_error.h"
#include "integration/trigger/line_thresholds.h"
#include "integration/trigger/sequence_library.h"
#include "stream/objects/object_columns.h"
#include "stream/sequence/properties.h"

namespace winnow {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t max_file_bytes = 4 << 20;
constexpr int routing_bits_of_hlt1 = 32;

/// The keys of `a` whose values are others in `b`.
std::vector<std::string> differences(const PropertyValues& a, const PropertyValues& b) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : a) {
    if (b.at(key) != value) keys.push_back(key);
  }
  return keys;
}

Json settings_of(const Configuration& configuration) {
  Json json{{"sequence", configuration.sequence.name}, {"structure", configuration.sequence.structure},
            {"lines", configuration.sequence.lines},   {"properties", Json::object()},
            {"routing_bits", Json::object()},          {"system_bits", configuration.has_system_bits}};
  if (configuration.encoding_key) json["encoding_key"] = *configuration.encoding_key;
  if (configuration.tck) json["tck"] = *configuration.tck;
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
  const std::string text = WINNOW_VERSION + settings.dump();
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
  const std::vector<std::string> known{"format_version", "key",        "sequence",     "structure",
                                       "lines",          "properties", "routing_bits", "system_bits",
                                       "encoding_key",   "tck",        "parameters"};
  if (!file.is_object() || !file.contains("format_version"))
    throw UsageError("it has no \"format_version\", so it is no configuration");
  if (file["format_version"] != 1 && file["format_version"] != Configuration::format_version) {
    throw UsageError(fmt::format("its format version is {}, and this release reads versions 1 to {}",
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

std::optional<std::uint32_t> word_in(const Json& file, const char* key) {
  if (!file.contains(key)) return std::nullopt;
  const double value = file[key].is_number() ? file[key].get<double>() : -1;
  if (value < 0 || value > RunSettings::max_word || std::trunc(value) != value)
    throw UsageError(fmt::format("\"{}\" must be a whole number from 0 to {}", key, RunSettings::max_word));
  return static_cast<std::uint32_t>(value);
}

std::uint32_t checked_tck(std::uint32_t tck) {
  constexpr int stage_shift = 28;
  if (tck != 0 && tck >> stage_shift != 1)
    throw UsageError(fmt::format("a TCK of HLT1 is 0x1XXXXXXX, or 0 for none, but not {:#010x}", tck));
  return tck;
}

void restore_output_settings(Configuration& configuration, const Json& file) {
  if (file.contains("routing_bits")) configuration.routing_rules = routing_rules_in(file);
  std::uint32_t used_bits = 0;
  for (const std::uint32_t bits : routing_bits_of(configuration.sequence.lines, configuration.routing_rules))
    used_bits |= bits;
  for (const auto& [bit, rule] : configuration.routing_rules) {
    if ((used_bits >> bit & 1) != 0 || is_usual_rule(bit, rule)) continue;
    throw UsageError(fmt::format("the rule of routing bit {} matches no line{}", bit,
                                 suggestion(rule, configuration.sequence.lines)));
  }
  configuration.has_system_bits = file.value("system_bits", true);
  if (file["format_version"] == 1 && file.value("system_bits", false)) {
    configuration.notes.emplace_back(
        "the configuration's system_bits now also numbers the lines by name, and widens the luminosity counters");
  }
  configuration.encoding_key = word_in(file, "encoding_key");
  if (const auto tck = word_in(file, "tck")) configuration.tck = checked_tck(*tck);
}

Sequence tuned_sequence(const std::string& name) {
  Sequence sequence = sequence_named(name);
  apply_settings(sequence, built_in_thresholds(sequence).settings());
  return sequence;
}

/// Also makes the networks of a user's algorithms known among the parameters.
void take_sequence(Configuration& configuration, const std::string& name) {
  const Sequence& sequence = configuration.sequence = tuned_sequence(name);
  for (const NetworkUse& network : sequence.networks) {
    const std::string file = network.file_name();
    const std::string path = sequence.network_files.contains(file) ? sequence.network_files.at(file) : "";
    if (!path.empty() || !configuration.parameters.texts().contains(file))
      configuration.parameters.add_network(file, network.shape.inputs, network.shape.units, path);
    if (configuration.parameters.weights(file).size() != network.weight_count())
      throw UsageError(fmt::format("two different networks are named {}; rename yours", network.info.name));
  }
}

/// The shipped lines of which a saved file has neither the name nor a property, since they came with a later release.
std::vector<std::string> later_lines(const Sequence& sequence, const Json& file) {
  const std::vector<std::string> saved = file.value("lines", sequence.lines);
  std::vector<std::string> later;
  for (auto line = sequence.line_info.begin(); const std::string& name : sequence.lines) {
    const bool is_shipped = !line++->tuned_in.empty();
    if (is_shipped && std::ranges::count(saved, name) == 0 &&
        !object_in(file, "properties").contains(name + ".prescale"))
      later.push_back(name);
  }
  return later;
}

/// A saved file has every threshold that its lines had. Those that they have gained since then are made to cut nothing.
void open_later_thresholds(Sequence& sequence, const Json& properties) {
  constexpr float huge = std::numeric_limits<float>::max();
  for (std::size_t line = 0; line < sequence.lines.size(); ++line) {
    const std::string prefix = sequence.lines[line] + '.';
    if (sequence.line_info[line].tuned_in.empty() || !properties.contains(prefix + "prescale")) continue;
    for (const LineInfo::Threshold& threshold : sequence.line_info[line].thresholds) {
      if (!properties.contains(prefix + threshold.name))
        set_property(sequence, prefix + threshold.name, fmt::format("{}", threshold.is_minimum() ? -huge : huge));
    }
  }
}

/// A file of an earlier release keeps its menu, and so the numbers of its lines. `may_differ` allows a user's new
/// lines.
void restore_menu(Sequence& sequence, const Json& file, bool may_differ) {
  const std::vector<std::string> later = later_lines(sequence, file);
  const std::vector<std::string> saved = file.value("lines", sequence.lines);
  std::vector<std::string> kept = sequence.lines;
  std::erase_if(kept, [&](const std::string& name) { return std::ranges::count(later, name) != 0; });
  const bool is_same =
      !later.empty() ? std::ranges::is_permutation(kept, saved) && kept.front() == saved.front() : kept == saved;
  if (!is_same && !may_differ) {
    throw UsageError(
        fmt::format("its \"lines\" are not those of {}; to switch a line off, set its prescale to 0", sequence.name));
  }
  if (later.empty()) return;
  sequence.keep_lines(is_same ? saved : kept);
  open_later_thresholds(sequence, object_in(file, "properties"));
}

void restore(Configuration& configuration, const Json& file, const std::string& given_sequence,
             bool may_have_other_lines = false) {
  check_keys(file);
  const std::string name =
      file.value("sequence", given_sequence.empty() ? RunSettings::default_sequence : given_sequence);
  if (!given_sequence.empty() && given_sequence != name)
    throw UsageError(fmt::format("it is for the sequence {}, not {}", name, given_sequence));
  take_sequence(configuration, name);
  restore_menu(configuration.sequence, file, may_have_other_lines);
  if (const std::string own(configuration.sequence.structure); file.value("structure", own) != own) {
    configuration.notes.push_back(
        fmt::format("the wiring or the expressions of {} have changed since its configuration was saved", name));
  }
  for (const auto& property : object_in(file, "properties").items())
    set_property(configuration.sequence, property.key(), as_typed(property.value()));
  for (const auto& parameters : object_in(file, "parameters").items())
    configuration.parameters.replace(parameters.key(), parameters.value().dump());
  restore_output_settings(configuration, file);
}

}  // namespace

Configuration::Configuration(const RunSettings& settings) {
  const std::string name = sequence_name_of(settings.sequence);
  if (settings.configuration_file.empty()) {
    take_sequence(*this, name.empty() ? RunSettings::default_sequence : name);
  } else {
    const Json file = read_json(settings.configuration_file, max_file_bytes);
    const auto refusal = [&](const std::string& cause) {
      return UsageError(fmt::format("cannot use the configuration {}: {}", settings.configuration_file, cause));
    };
    try {
      restore(*this, file, name);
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
  const std::string saved_name = file.value("sequence", "");
  if (!settings.sequence.empty()) file["sequence"] = sequence_name_of(settings.sequence);
  // A user's sequence may have gained or lost lines since.
  const Sequence current = tuned_sequence(file.value("sequence", RunSettings::default_sequence));
  const PropertyValues own = values_of(current);
  Json shared = Json::object();
  std::vector<std::string> lost;
  // Whoever asks for another sequence has chosen to do without the steps and lines that it lacks.
  const auto is_left_out = [&](const std::string& property) {
    const std::string owner = property.substr(0, property.find('.') + 1);
    const auto next = own.lower_bound(owner);
    return current.name != saved_name && (next == own.end() || !next->first.starts_with(owner));
  };
  for (const auto& property : object_in(file, "properties").items()) {
    if (own.contains(property.key())) {
      shared[property.key()] = property.value();
    } else if (!is_left_out(property.key())) {
      lost.push_back(property.key());
    }
  }
  const Json saved_parameters = object_in(file, "parameters");
  for (const auto& saved : saved_parameters.items()) {
    if (parameters.texts().contains(saved.key()) ||
        std::ranges::count(current.networks, saved.key(), &NetworkUse::file_name) != 0)
      continue;
    if (current.name == saved_name) lost.push_back(saved.key());
    file["parameters"].erase(saved.key());
  }
  if (!lost.empty()) notes.push_back(fmt::format("{} has no use for the saved {}", current.name, some_of(lost)));
  file["properties"] = shared;
  file.erase("structure");
  // The saved menu says nothing of another sequence's.
  if (file.value("sequence", "") != saved_name) file.erase("lines");
  file.erase("routing_bits");
  file.erase("system_bits");
  restore(*this, file, "", /*may_have_other_lines=*/true);
  if (const auto replaced = differences(values_of(sequence), own); !settings.sequence.empty() && !replaced.empty())
    notes.push_back(fmt::format("the saved values replace those of {} in {}", current.name, some_of(replaced)));
  apply(settings);
}

void Configuration::apply(const RunSettings& settings) {
  if (!settings.parameter_folder.empty()) apply_folder(settings.parameter_folder, !settings.configuration_file.empty());
  apply_settings(sequence, settings.property_settings);
  if (settings.encoding_key != RunSettings::not_given) encoding_key = static_cast<std::uint32_t>(settings.encoding_key);
  if (settings.tck != RunSettings::not_given) tck = checked_tck(static_cast<std::uint32_t>(settings.tck));
  sequence.extra_tables = tables_named(sequence, settings.tables);
}

void Configuration::apply_folder(const std::string& folder, bool follows_file) {
  const PropertyValues earlier_values = values_of(sequence);
  const std::map<std::string, std::string> earlier_texts = parameters.texts();
  parameters.replace_from_folder(folder);
  const LineThresholds thresholds = thresholds_in(folder, sequence);
  apply_settings(sequence, thresholds.settings());

  const std::vector<std::string> thresholds_files = thresholds_files_of(sequence);
  std::vector<std::string> unused = thresholds.unused;
  bool uses_any = false;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    const bool is_used = earlier_texts.contains(name) || std::ranges::count(thresholds_files, name) != 0;
    uses_any |= is_used;
    if (!is_used && entry.path().extension() == ".json" && !name.starts_with('.')) unused.push_back(name);
  }
  std::ranges::sort(unused);
  const std::string note = fmt::format("{} does not use {} in {}", sequence.name, some_of(unused), folder);
  if (!uses_any)
    throw UsageError(
        fmt::format("{}, and nothing else is there; its thresholds are in {}", note, thresholds_files.back()));
  if (!unused.empty()) notes.push_back(note);

  std::vector<std::string> changed = differences(earlier_values, values_of(sequence));
  std::ranges::copy(differences(earlier_texts, parameters.texts()), std::back_inserter(changed));
  if (follows_file && !changed.empty())
    notes.push_back(fmt::format("{} overrides the configuration's {}", folder, some_of(changed)));
}

RunConditions::Weights Configuration::weights(bool may_be_untrained) const {
  return [this, may_be_untrained](const NetworkUse& network) {
    const std::string file = network.file_name();
    if (parameters.is_untrained(file) && !may_be_untrained) {
      throw UsageError(fmt::format(
          "the network {} has no weights; train it, and put {} beside its algorithm's header or in --parameters",
          network.info.name, file));
    }
    return parameters.weights(file);
  };
}

std::uint32_t Configuration::key() const { return key_of(settings_of(*this)); }

std::string Configuration::text() const {
  const Json settings = settings_of(*this);
  Json file{{"format_version", format_version}, {"key", key_of(settings)}};
  file.update(settings);
  return file.dump(1) + '\n';
}

}  // namespace winnow
