#include <fmt/format.h>

#include "input/detector/geometry_record.h"
#include "integration/trigger/geometry_folder.h"
#include "main/commands.h"
#include "main/detector_options.h"

namespace winnow {

int geometry_command(const Arguments& arguments) {
  std::string folder;
  DetectorChoice detector;
  ImperfectionSettings imperfections;
  Options options("winnow geometry --output DIR [OPTION]...", "winnow geometry --polarity up --output geometry");
  options.text("output", "DIR", folder, "where to write the geometry dumps, for use with -g DIR");
  declare_detector_options(options, detector);
  declare_imperfection_options(options, imperfections);
  if (!options.parse(arguments)) return exit_status::done;
  if (folder.empty()) throw UsageError("no output folder: give --output DIR");

  const WrittenGeometry written = write_geometry_folder(detector, imperfections, folder, print_problem);
  fmt::print("Wrote {} files for magnet {} to {}\n", written.file_count, polarity_name(written.polarity), folder);
  return exit_status::done;
}

}  // namespace winnow
