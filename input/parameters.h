// The fitted numbers that kernels and the simulator use, as JSON files with a format version.
#pragma once

#include <string>
#include <string_view>

#include "device/event_model/conditions.h"
#include "input/detector/dipole_model.h"

namespace winnow {

struct ParameterFile {
  std::string_view name;
  std::string_view built_in_text;
};

extern const ParameterFile dipole_file;
extern const ParameterFile magnet_file;
extern const ParameterFile muon_windows_file;

/// Reads each parameter file from `folder` if it is there, and else takes the built-in one. `folder` may be empty.
void read_parameters(const std::string& folder, Conditions& conditions);

/// The text of a magnet file. `origin` says how it was made.
std::string magnet_file_text(const MagnetModel& model, std::string_view origin);

DipoleModel built_in_dipole_model();
DipoleModel read_dipole_model(const std::string& path);
std::string dipole_file_text(const DipoleModel& model, std::string_view origin);

}  // namespace winnow
