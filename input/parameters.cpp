#include "input/parameters.h"

#include <fmt/format.h>

#include <cctype>
#include <cfloat>
#include <cmath>
#include <filesystem>

#include "host/system/json_file.h"
#include "host/system/text.h"

namespace winnow {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Resolution, constant, scattering)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PathModel, z_reference, offset_per_bend, typical_offset, bend_per_offset, slope,
                                   curvature, cubic, y_shift, y_slope, offset_width, slope_width, bend_per_slope,
                                   bend_width, hit_width, y_width, y_slope_per_y, y_slope_width)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MagnetModel, ut, scifi, slope_per_ut_residual, slope_width_given_ut,
                                   ut_residual_per_slope, ut_width_given_slope, ut_y_per_scifi_y,
                                   ut_y_width_given_scifi, energy_loss)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScatteringModel::Scatterer, angle, z, length)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScatteringModel, velo_foil, velo_module, before_ut, ut_layer, before_scifi,
                                   scifi_layer, muon_distance)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Thresholds, choices, chosen)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MuonWindows::FieldOfInterest, floor, amplitude, decay_per_gev)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MuonWindows, safety_factor, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EcalNoise, rms)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DipoleModel, potential)

namespace {

using nlohmann::json;

constexpr int format_version = 1;
constexpr int network_format_version = 2;
constexpr std::uintmax_t largest_file_bytes = 1 << 20;

/// The allowed range of a number, by the nearest key above it. The ranges are far wider than any tuning gives.
std::pair<double, double> range_of(json::json_pointer place) {
  constexpr double huge = 1e9;
  static const std::map<std::string, std::pair<double, double>> ranges{
      {"amplitude", {0, 1000}},        {"angle", {0, 1}},           {"constant", {0, 1000}},
      {"decay_per_gev", {0, 100}},     {"energy_loss", {0, 1000}},  {"floor", {0, 1000}},
      {"length", {0, 20'000}},         {"muon_distance", {0, 1e5}}, {"rms", {1e-3, 1e6}},
      {"safety_factor", {0.01, 100}},  {"scattering", {0, 1e4}},    {"scifi_layer", {0, 1}},
      {"typical_offset", {1e-3, 1e5}}, {"ut_layer", {0, 1}},        {"velo_foil", {0, 1}},
      {"velo_module", {0, 1}},         {"z", {0, 20'000}},          {"z_reference", {1000, 20'000}}};
  while (!place.empty() && std::isdigit(place.back().front()) != 0) place.pop_back();
  const auto found = place.empty() ? ranges.end() : ranges.find(place.back());
  return found != ranges.end() ? found->second : std::pair{-huge, huge};
}

void refuse_unknown_keys(const json& content, const json& pattern, const json::json_pointer& place) {
  if (!content.is_object()) return;
  std::vector<std::string> known;
  for (const auto& member : pattern.items()) known.push_back(member.key());
  for (const auto& member : content.items()) {
    if (pattern.contains(member.key())) continue;
    throw std::runtime_error(fmt::format("it has the unknown key {}{}", (place / member.key()).to_string(),
                                         suggestion(member.key(), known)));
  }
}

/// Throws unless `content` has the keys and lengths of the built-in `pattern`. A std::array would silently take the
/// start of a longer list.
void check_shape(const json& content, const json& pattern, const json::json_pointer& place) {
  const auto refuse = [&](const std::string& wanted) {
    throw std::runtime_error(fmt::format("{} must {}", place.empty() ? "it" : place.to_string(), wanted));
  };
  if (pattern.is_number() && !(content.is_number() && std::abs(content.get<double>()) <= FLT_MAX))
    refuse("be a number of single precision");
  if (pattern.is_array()) {
    if (!content.is_array() || content.size() != pattern.size()) refuse(fmt::format("have {} entries", pattern.size()));
    for (std::size_t index = 0; index < pattern.size(); ++index)
      check_shape(content[index], pattern[index], place / index);
  }
  if (pattern.is_number()) {
    const auto [low, high] = range_of(place);
    if (content < low || content > high)
      refuse(fmt::format("lie between {:g} and {:g}, not at {}", low, high, content.dump()));
  }
  if (!pattern.is_object()) return;
  refuse_unknown_keys(content, pattern, place);
  for (const auto& [key, member] : pattern.items()) {
    if (key == "origin") continue;
    if (!content.contains(key)) refuse("have the key " + key);
    check_shape(content[key], member, place / key);
  }
}

/// The double with the same shortest decimal form, which keeps a file short.
double shortest(float value) { return std::stod(fmt::format("{}", value)); }

json built_in_content(std::string_view name) { return json::parse(built_in_parameter_files().at(name)); }

/// Inputs that a network has gained since version 1 of its file. They come before the old input `place`.
struct NewInputs {
  std::string_view file;
  std::size_t place;
  std::size_t count;
};
/// A file's later places come first.
constexpr std::array new_inputs{NewInputs{"network_downstream_tracks.json", 14, 6},
                                NewInputs{"network_long_tracks.json", 18, 10},
                                NewInputs{"network_long_tracks.json", 14, 9},
                                NewInputs{"network_long_tracks_without_ut.json", 18, 10},
                                NewInputs{"network_long_tracks_without_ut.json", 14, 9},
                                NewInputs{"network_two_track.json", 8, 5},
                                NewInputs{"network_two_track.json", 5, 1}};

/// A network of version 1 keeps its output, with weights of 0 for the inputs that it did not have.
json in_newest_version(std::string_view name, json content) {
  if (!name.starts_with("network_") || content.at("format_version") != 1) return content;
  content["format_version"] = network_format_version;
  for (const auto& [file, place, count] : new_inputs) {
    if (file != name || !content.contains("weights")) continue;
    for (json& unit : content["weights"]) {
      if (unit.is_array() && unit.size() >= place) unit.insert(unit.begin() + static_cast<int>(place), count, 0.F);
    }
  }
  return content;
}

/// `pattern` is a sound file of the same kind, or null for thresholds.
void check_file(const json& content, const json& pattern) {
  const int newest = pattern.is_null() ? format_version : pattern.at("format_version").get<int>();
  if (content.at("format_version") != newest) {
    throw std::runtime_error(fmt::format("its format version is {}, and this release reads {} {}",
                                         content.at("format_version").dump(), newest == 1 ? "version" : "up to version",
                                         newest));
  }
  if (!pattern.is_null()) return check_shape(content, pattern, json::json_pointer{});
  refuse_unknown_keys(content, {{"format_version", 0}, {"origin", 0}, {"choices", 0}, {"chosen", 0}},
                      json::json_pointer{});
}

template <class Parameters>
Parameters parse_file(std::string_view name, const std::filesystem::path& path, const json& pattern) {
  try {
    const json content = in_newest_version(name, read_json(path, largest_file_bytes));
    check_file(content, pattern);
    return content.get<Parameters>();
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("cannot use the parameter file {}: {}", path.string(), error.what()));
  }
}

/// Calls `visit(name, parameters)` for each file that fills the conditions.
template <class Visit>
void for_each_file(Conditions& conditions, Visit visit) {
  visit("magnet.json", conditions.magnet);
  visit("scattering.json", conditions.scattering);
  visit("muon_windows.json", conditions.muon_windows);
  visit("ecal_noise.json", conditions.ecal_noise);
}

bool fills_conditions(std::string_view name) {
  return name != "dipole.json" && !name.ends_with(thresholds_file_name(""));
}

/// Normalises a file: only the keys of the built-in `pattern`, without the origin, and every number rounded to a float.
json plain_form(const json& content, const json& pattern) {
  if (pattern.is_number()) return shortest(content.get<float>());
  json plain = pattern.is_array() ? json::array() : json::object();
  for (const auto& [key, member] : pattern.items()) {
    if (pattern.is_array()) plain.push_back(plain_form(content[plain.size()], member));
    if (pattern.is_object() && !member.is_string()) plain[key] = plain_form(content[key], member);
  }
  return plain;
}

/// A file's normalised text has its shape, but lacks the origin that any file may have.
json pattern_of(const std::string& text) {
  json pattern = json::parse(text);
  pattern["origin"] = "";
  return pattern;
}

template <class Parameters>
void read_file(const std::string& folder, std::string_view name, Parameters& parameters) {
  const std::filesystem::path path = std::filesystem::path(folder) / name;
  if (!folder.empty() && std::filesystem::exists(path)) {
    parameters =
        parse_file<Parameters>(name, path, name.ends_with(thresholds_file_name("")) ? json() : built_in_content(name));
  } else if (built_in_parameter_files().contains(name)) {
    parameters = built_in_content(name).get<Parameters>();
  }
}

void shorten_numbers(json& value) {
  if (value.is_number_float()) value = shortest(value.get<float>());
  if (!value.is_structured()) return;
  for (json& member : value) shorten_numbers(member);
}

std::string file_text(json content, std::string_view origin, int indent = 1) {
  shorten_numbers(content);
  content["format_version"] = format_version;
  content["origin"] = origin;
  return content.dump(indent, ' ', false, json::error_handler_t::replace) + '\n';
}

}  // namespace

std::vector<std::string> parameter_files_in(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    const bool is_network = name.starts_with("network_") && name.ends_with(".json");
    if (built_in_parameter_files().contains(name) || is_network || name.ends_with(thresholds_file_name("")))
      paths.push_back(entry.path());
  }
  return paths;
}

ParameterFiles::ParameterFiles() {
  for (const auto& [name, text] : built_in_parameter_files()) {
    if (!fills_conditions(name)) continue;
    const json content = json::parse(text);
    texts_[std::string(name)] = plain_form(content, content).dump();
  }
}

void ParameterFiles::replace_from_folder(const std::string& folder) {
  if (folder.empty()) return;
  // A mistyped folder or file must not pass for one that changes nothing.
  std::vector<std::string> known;
  for (const auto& file : built_in_parameter_files()) known.emplace_back(file.first);
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    if (texts_.contains(name)) replace(name, parse_file<json>(name, entry.path(), pattern_of(texts_.at(name))).dump());
    if (name == "dipole.json") read_dipole_model(entry.path());
    const bool is_known =
        texts_.contains(name) || built_in_parameter_files().contains(name) || name.ends_with(thresholds_file_name(""));
    if (const std::string hint = suggestion(name, known); !is_known && !hint.empty() && !name.ends_with('~')) {
      throw std::runtime_error(fmt::format("{} is not the name of a parameter file{}", entry.path().string(), hint));
    }
  }
  if (parameter_files_in(folder).empty())
    throw std::runtime_error(folder + " is not a folder with parameter files, such as magnet.json");
}

void ParameterFiles::replace(const std::string& name, const std::string& text) {
  if (!texts_.contains(name)) throw std::runtime_error("there is no parameter file " + name);
  const json content = in_newest_version(name, json::parse(text));
  const json pattern = pattern_of(texts_[name]);
  check_file(content, pattern);
  texts_[name] = plain_form(content, pattern).dump();
  untrained_.erase(name);
}

void ParameterFiles::add_network(const std::string& name, int inputs, int units, const std::string& path) {
  if (built_in_parameter_files().contains(name))
    throw std::runtime_error(fmt::format("{} has the name of one of winnow's own networks; choose another", path));
  const std::vector<float> for_each_unit(units);
  texts_[name] = json{
      {"format_version", network_format_version},
      {"weights", std::vector(units, std::vector<float>(inputs))},
      {"biases", for_each_unit},
      {"output_weights", for_each_unit},
      {"output_bias",
       0.F}}.dump();
  untrained_.insert(name);
  if (!path.empty()) replace(name, parse_file<json>(name, path, pattern_of(texts_[name])).dump());
}

std::vector<float> ParameterFiles::weights(const std::string& name) const {
  const json content = json::parse(texts_.at(name));
  std::vector<float> numbers;
  for (const json& unit : content.at("weights")) numbers.insert(numbers.end(), unit.begin(), unit.end());
  for (const char* const key : {"biases", "output_weights"})
    numbers.insert(numbers.end(), content.at(key).begin(), content.at(key).end());
  numbers.push_back(content.at("output_bias"));
  return numbers;
}

void ParameterFiles::fill(Conditions& conditions) const {
  for_each_file(conditions,
                [&](const char* name, auto& parameters) { json::parse(texts_.at(name)).get_to(parameters); });
}

DipoleModel built_in_dipole_model() {
  DipoleModel model{};
  read_file("", "dipole.json", model);
  return model;
}

DipoleModel read_dipole_model(const std::string& path) {
  return parse_file<DipoleModel>("dipole.json", path, built_in_content("dipole.json"));
}

std::vector<std::string> Thresholds::settings() const {
  std::vector<std::string> texts;
  texts.reserve(chosen.size());
  for (const auto& [property, value] : chosen) texts.push_back(fmt::format("{}={}", property, value));
  return texts;
}

std::string thresholds_file_name(std::string_view sequence) { return fmt::format("{}_thresholds.json", sequence); }

Thresholds read_thresholds(const std::string& folder, std::string_view sequence) {
  Thresholds thresholds;
  read_file(folder, thresholds_file_name(sequence), thresholds);
  return thresholds;
}

std::string parameter_file_text(const MagnetModel& model, std::string_view origin) { return file_text(model, origin); }
std::string parameter_file_text(const ScatteringModel& model, std::string_view origin) {
  return file_text(model, origin);
}
std::string parameter_file_text(const EcalNoise& noise, std::string_view origin) {
  return file_text(noise, origin, -1);
}
std::string parameter_file_text(const DipoleModel& model, std::string_view origin) { return file_text(model, origin); }
std::string parameter_file_text(const Thresholds& thresholds, std::string_view origin) {
  return file_text(thresholds, origin);
}

}  // namespace winnow
