#include "integration/training/model_tuning.h"

#include <fmt/format.h>

#include "host/geometry/read_ecal.h"
#include "host/geometry/read_geometry.h"
#include "host/system/file.h"
#include "input/field/dipole.h"
#include "input/parameters.h"
#include "input/tuning/dipole_fit.h"
#include "input/tuning/magnet_tuning.h"
#include "input/tuning/noise_tuning.h"
#include "input/tuning/scattering_tuning.h"

namespace winnow {

TunedModels tune_models(const DetectorChoice& detector, const std::string& folder, std::int64_t track_count,
                        std::int64_t event_count, std::int64_t seed, const Notices::Line& note) {
  detector.check(
      {folder + "/magnet.json", folder + "/scattering.json", folder + "/dipole.json", folder + "/ecal_noise.json"},
      note);

  const auto conditions = std::make_unique<Conditions>();
  const GeometryFiles files = detector.files();
  read_geometry(files, trackers(), *conditions);
  const Field field = detector.field(files, magnet_down);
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
    const Simulator simulator(files, detector.field(files, files.polarity()), {}, static_cast<std::uint32_t>(seed),
                              detector.readout());
    const EcalNoise noise = tune_ecal_noise(simulator, conditions->ecal, static_cast<int>(event_count));
    write_text(folder + "/ecal_noise.json", parameter_file_text(noise, origin));
  }

  return {model, fits_noise};
}

}  // namespace winnow
