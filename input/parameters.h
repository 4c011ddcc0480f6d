// The fitted numbers that kernels and the simulator use, as JSON files with a format version.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "device/conditions/conditions.h"
#include "input/field/dipole_model.h"

namespace winnow {

/// The files of input/parameters, by name.
const std::map<std::string_view, std::string_view>& built_in_parameter_files();

/// The paths of the files in `folder` that have the name of a parameter file.
std::vector<std::string> parameter_files_in(const std::string& folder);

/// The JSON text of each file that fills the conditions, by its name. The text is normalised, so equal numbers give
/// equal text.
class ParameterFiles {
 public:
  /// Starts with the built-in files.
  ParameterFiles();

  /// `replace_from_folder` and `replace` throw if a file is of the wrong shape. `folder` may be empty, and need not
  /// have all files.
  void replace_from_folder(const std::string& folder);
  void replace(const std::string& name, const std::string& text);

  /// Makes the weights of a user's network known, from the file at `path`. Without one they are 0 and untrained.
  void add_network(const std::string& name, int inputs, int units, const std::string& path);
  bool is_untrained(const std::string& name) const { return untrained_.contains(name); }
  /// The numbers of a network's file, in the order of the members of `Network`.
  std::vector<float> weights(const std::string& name) const;

  const std::map<std::string, std::string>& texts() const { return texts_; }
  void fill(Conditions& conditions) const;

 private:
  std::map<std::string, std::string> texts_;
  std::set<std::string> untrained_;
};

DipoleModel built_in_dipole_model();
DipoleModel read_dipole_model(const std::string& path);

/// The thresholds of a sequence's lines that `winnow thresholds` may move.
struct Thresholds {
  /// By property: the values to choose from, from the loosest to the tightest.
  std::map<std::string, std::vector<float>> choices;
  std::map<std::string, float> chosen;

  /// The chosen thresholds, each as PROPERTY=VALUE.
  std::vector<std::string> settings() const;
};

std::string thresholds_file_name(std::string_view sequence);
/// A sequence's thresholds from `folder`, or else the built-in ones. They are empty if neither has a file for it.
Thresholds read_thresholds(const std::string& folder, std::string_view sequence);

// The text of a parameter file. `origin` says how it was made.
std::string parameter_file_text(const MagnetModel& model, std::string_view origin);
std::string parameter_file_text(const ScatteringModel& model, std::string_view origin);
std::string parameter_file_text(const EcalNoise& noise, std::string_view origin);
std::string parameter_file_text(const DipoleModel& model, std::string_view origin);
std::string parameter_file_text(const Thresholds& thresholds, std::string_view origin);

}  // namespace winnow
