#include <fmt/format.h>

#include <limits>

#include "integration/training/model_tuning.h"
#include "main/commands.h"
#include "main/detector_options.h"

namespace winnow {
namespace {

constexpr std::int64_t fewest_tracks = 1'000;
constexpr std::int64_t max_tracks = 1'000'000;
constexpr std::int64_t max_events = 1'000'000;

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
  DetectorChoice detector;
  std::string folder;
  std::int64_t track_count = 20'000;
  std::int64_t event_count = 1000;
  std::int64_t seed = 1;
  Options options("winnow tune --output DIR [OPTION]...", "winnow tune -g geometry --output tuned");
  options.text("output", "DIR", folder, "where to write the parameter files, for --parameters DIR");
  declare_detector_options(options, detector);
  options.number("tracks", "N", track_count, fewest_tracks, max_tracks,
                 "toy tracks to fit the magnet model to (default 20000)");
  options.number("events", "N", event_count, 0, max_events,
                 "simulated events to measure the ECAL's noise in; 0 skips that (default 1000)");
  options.number("seed", "S", seed, 0, std::numeric_limits<std::int64_t>::max(), "random seed (default 1)");
  if (!options.parse(arguments)) return exit_status::done;
  if (folder.empty()) throw UsageError("no output folder: give --output DIR");

  const auto [model, fits_noise] = tune_models(detector, folder, track_count, event_count, seed, print_problem);
  print_widths("UT", model.ut);
  print_widths("SciFi", model.scifi);
  fmt::print("Widths are for p in GeV. Wrote magnet.json, scattering.json{} and dipole.json to {}\n",
             fits_noise ? ", ecal_noise.json" : "", folder);
  return exit_status::done;
}

}  // namespace winnow
