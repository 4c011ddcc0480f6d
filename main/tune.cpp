#include <fmt/core.h>

#include <limits>

#include "host/file.h"
#include "host/usage_error.h"
#include "input/detector/dipole.h"
#include "input/detector/dipole_fit.h"
#include "input/magnet_tuning.h"
#include "input/parameters.h"
#include "main/commands.h"
#include "main/options.h"

namespace winnow {
namespace {

constexpr std::int64_t fewest_tracks = 1'000;
constexpr std::int64_t most_tracks = 1'000'000;

void print_width(std::string_view name, Width width, float scale, std::string_view unit) {
  fmt::print("  {:<38}{:8.3f} ⊕ {:7.3f} / p  {}\n", name, scale * width.constant, scale * width.scattering, unit);
}

void print_widths(std::string_view tracker, const PathModel& model) {
  fmt::print("{} at z = {:.0f} mm: a particle of 1 GeV moves by {:.1f} mm\n", tracker, model.z_reference,
             model.typical_offset);
  print_width("x for a known momentum", model.offset_width, 1, "mm");
  print_width("dx/dz for a known x", model.slope_width, 1 / mrad, "mrad");
  print_width("a middle layer between the outer two", model.hit_width, 1, "mm");
  print_width("1/p", model.bend_width, 1, "1/GeV");
  print_width("y", model.y_width, 1, "mm");
}

}  // namespace

int tune_command(const Arguments& arguments) {
  std::string field_file;
  std::string folder;
  std::int64_t track_count = 20'000;
  std::int64_t seed = 1;
  Options options("winnow tune --output DIR [OPTION]...");
  options.text("field", "FILE", field_file, "the magnetic field, for either polarity (default the built-in dipole)");
  options.text("output", "DIR", folder,
               "where to write magnet.json, for --parameters DIR, and dipole.json, for --field");
  options.number("tracks", "N", track_count, fewest_tracks, most_tracks, "tracks to fit to (default 20000)");
  options.number("seed", "S", seed, 0, std::numeric_limits<std::int64_t>::max(), "random seed (default 1)");
  if (!options.parse(arguments)) return exit_status::done;
  if (folder.empty()) throw UsageError("no output folder: give --output DIR");

  const Field field = field_file.empty() ? built_in_field(magnet_down) : read_field(field_file, magnet_down);
  const MagnetModel model = tune_magnet(make_toy_tracks(field, static_cast<int>(track_count), seed));

  const std::string path = fmt::format("{}/{}", folder, magnet_file.name);
  const std::string command =
      field_file.empty() ? "winnow tune" : "winnow tune --field " + field_file.substr(field_file.rfind('/') + 1);
  create_folder(folder);
  write_text(path, magnet_file_text(model, fmt::format("{} --tracks {} --seed {}", command, track_count, seed)));
  write_text(fmt::format("{}/{}", folder, dipole_file.name), dipole_file_text(fit_dipole(field), command));

  print_widths("UT", model.ut);
  print_widths("SciFi", model.scifi);
  fmt::print("Widths are for p in GeV. Wrote {} and {} beside it\n", path, dipole_file.name);
  return exit_status::done;
}

}  // namespace winnow
