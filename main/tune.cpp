#include <fmt/core.h>

#include <limits>

#include "host/geometry/read_ecal.h"
#include "host/geometry/read_geometry.h"
#include "host/system/file.h"
#include "input/field/dipole.h"
#include "input/parameters.h"
#include "input/tuning/dipole_fit.h"
#include "input/tuning/magnet_tuning.h"
#include "input/tuning/noise_tuning.h"
#include "input/tuning/scattering_tuning.h"
#include "main/commands.h"
#include "main/detector_options.h"

namespace winnow {
namespace {

constexpr std::int64_t fewest_tracks = 1'000;
constexpr std::int64_t most_tracks = 1'000'000;
constexpr std::int64_t most_events = 1'000'000;

void print_width(std::string_view name, Resolution width, float scale, std::string_view unit) {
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
  DetectorOptions detector;
  std::string folder;
  std::int64_t track_count = 20'000;
  std::int64_t event_count = 1000;
  std::int64_t seed = 1;
  Options options("winnow tune --output DIR [OPTION]...");
  options.text("output", "DIR", folder, "where to write the parameter files, for --parameters DIR");
  detector.declare(options);
  options.number("tracks", "N", track_count, fewest_tracks, most_tracks,
                 "toy tracks to fit the magnet model to (default 20000)");
  options.number("events", "N", event_count, 0, most_events,
                 "simulated events to measure the ECAL's noise in; 0 skips that (default 1000)");
  options.number("seed", "S", seed, 0, std::numeric_limits<std::int64_t>::max(), "random seed (default 1)");
  if (!options.parse(arguments)) return exit_status::done;
  if (folder.empty()) throw UsageError("no output folder: give --output DIR");

  detector.check(
      {folder + "/magnet.json", folder + "/scattering.json", folder + "/dipole.json", folder + "/ecal_noise.json"});

  const auto conditions = std::make_unique<Conditions>();
  const GeometryFiles files = detector.files();
  read_geometry(files, trackers(), *conditions);
  const Field field = detector.field(magnet_down);
  const MagnetModel model = tune_magnet(make_toy_tracks(field, *conditions, static_cast<int>(track_count), seed));

  const auto option = [](const char* name, const std::string& path) {
    return path.empty() ? "" : fmt::format(" {} {}", name, path.substr(path.rfind('/') + 1));
  };
  const std::string origin =
      fmt::format("winnow tune{}{} --tracks {} --events {} --seed {}", option("-g", detector.folder),
                  option("--field", detector.field_file), track_count, event_count, seed);
  create_folder(folder);
  write_text(folder + "/magnet.json", parameter_file_text(model, origin));
  write_text(folder + "/scattering.json", parameter_file_text(tune_scattering(*conditions), origin));
  write_text(folder + "/dipole.json", parameter_file_text(fit_dipole(field), origin));
  const bool fits_noise = event_count > 0 && files.has("ecal_geometry.bin");
  if (fits_noise) {
    read_ecal(files.open("ecal_geometry.bin"), conditions->ecal);
    const Simulator simulator(files, detector.field(files.polarity()), {}, static_cast<std::uint32_t>(seed),
                              detector.readout());
    const EcalNoise noise = tune_ecal_noise(simulator, conditions->ecal, static_cast<int>(event_count));
    write_text(folder + "/ecal_noise.json", parameter_file_text(noise, origin));
  }

  print_widths("UT", model.ut);
  print_widths("SciFi", model.scifi);
  fmt::print("Widths are for p in GeV. Wrote magnet.json, scattering.json{} and dipole.json to {}\n",
             fits_noise ? ", ecal_noise.json" : "", folder);
  return exit_status::done;
}

}  // namespace winnow
