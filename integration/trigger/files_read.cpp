#include "integration/trigger/files_read.h"

#include "host/reports/mdf_output.h"
#include "host/system/input_files.h"
#include "host/system/overwriting.h"
#include "input/parameters.h"

namespace winnow {

std::vector<std::string> files_read(const RunSettings& settings) {
  // The first may be a list of the events' files.
  std::vector<std::string> paths{input_path(settings.input), settings.overlay_file, settings.configuration_file,
                                 settings.key_file, settings.candidates_file};
  const auto add = [&](const std::vector<std::string>& more) { paths.insert(paths.end(), more.begin(), more.end()); };
  for (const std::string& events : settings.input.empty() ? std::vector<std::string>{} : input_files(settings.input)) {
    add({events});
    add(MdfWriter::paths_beside(events));
  }
  add(files_in(settings.geometry_folder, ".bin"));
  add(parameter_files_in(settings.parameter_folder));
  if (settings.sequence.ends_with(".py")) add({settings.sequence});
  return paths;
}

}  // namespace winnow
