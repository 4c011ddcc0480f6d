#include "input/parameters.h"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

namespace winnow {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Width, constant, scattering)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PathModel, z_reference, offset_per_bend, typical_offset, bend_per_offset, slope,
                                   curvature, cubic, y_shift, y_slope, offset_width, slope_width, bend_per_slope,
                                   bend_width, hit_width, y_width, y_slope_per_y, y_slope_width)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MagnetModel, ut, scifi, slope_per_ut_residual, slope_width_given_ut, energy_loss)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MuonWindows::Width, floor, amplitude, decay_per_gev)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MuonWindows, safety_factor, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DipoleModel, potential)

namespace {

using nlohmann::json;

constexpr int format_version = 1;
constexpr std::uintmax_t largest_file_bytes = 1 << 20;

template <class Parameters>
Parameters parse(const json& content) {
  if (content.at("format_version") != format_version) {
    throw std::runtime_error(fmt::format("its format version is {}, and this release reads version {}",
                                         content.at("format_version").dump(), format_version));
  }
  return content.get<Parameters>();
}

template <class Parameters>
Parameters parse_file(const std::filesystem::path& path) {
  try {
    if (std::filesystem::file_size(path) > largest_file_bytes) throw std::runtime_error("it is larger than 1 MB");
    return parse<Parameters>(json::parse(std::ifstream(path)));
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("cannot use the parameter file {}: {}", path.string(), error.what()));
  }
}

/// Returns whether the file came from the folder.
template <class Parameters>
bool read_file(const std::string& folder, const ParameterFile& file, Parameters& parameters) {
  const std::filesystem::path path = std::filesystem::path(folder) / file.name;
  if (folder.empty() || !std::filesystem::exists(path)) {
    parameters = parse<Parameters>(json::parse(file.built_in_text));
    return false;
  }
  parameters = parse_file<Parameters>(path);
  return true;
}

/// Replaces each float by the double with the same shortest decimal form, which keeps the file short.
void shorten_numbers(json& value) {
  if (value.is_number_float()) value = std::stod(fmt::format("{}", value.get<float>()));
  if (!value.is_structured()) return;
  for (json& member : value) shorten_numbers(member);
}

std::string file_text(json content, std::string_view origin) {
  shorten_numbers(content);
  content["format_version"] = format_version;
  content["origin"] = origin;
  return content.dump(1, ' ', false, json::error_handler_t::replace) + '\n';
}

}  // namespace

void read_parameters(const std::string& folder, Conditions& conditions) {
  const bool has_magnet = read_file(folder, magnet_file, conditions.magnet);
  const bool has_muon_windows = read_file(folder, muon_windows_file, conditions.muon_windows);
  if (!folder.empty() && !has_magnet && !has_muon_windows) {
    throw std::runtime_error(
        fmt::format("{} is not a folder with {} or {}", folder, magnet_file.name, muon_windows_file.name));
  }
}

std::string magnet_file_text(const MagnetModel& model, std::string_view origin) { return file_text(model, origin); }

DipoleModel built_in_dipole_model() { return parse<DipoleModel>(json::parse(dipole_file.built_in_text)); }

DipoleModel read_dipole_model(const std::string& path) { return parse_file<DipoleModel>(path); }

std::string dipole_file_text(const DipoleModel& model, std::string_view origin) { return file_text(model, origin); }

}  // namespace winnow
