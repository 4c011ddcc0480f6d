#include "checker/survey.h"

#include <fmt/core.h>

#include <limits>

#include "host/input_files.h"
#include "main/commands.h"
#include "main/detector_options.h"
#include "main/run_geometry.h"
#include "main/trigger.h"
#include "stream/stream.h"

namespace winnow {
namespace {

checker::Extrapolator extrapolator_in(Field field) {
  return [field = std::move(field)](const checker::TrueParticle& particle, double z) {
    const double slope = 1 / std::sinh(particle.eta);
    const TrackState start{particle.origin[0],
                           particle.origin[1],
                           particle.origin[2],
                           slope * std::cos(particle.phi),
                           slope * std::sin(particle.phi),
                           particle.charge / particle.p};
    const TrackState end = propagate(field, start, z);
    return std::array{end.x, end.y};
  };
}

template <class Hits>
Hits decoded(const EventResult& result) {
  const std::optional<Hits> hits = result.table<Hits>();
  if (!hits) throw std::runtime_error(fmt::format("its banks give no {}", Hits::type_name));
  return *hits;
}

}  // namespace

int survey_command(const Arguments& arguments) {
  RunSettings settings{.sequence = "decoding"};
  DetectorOptions detector;
  Options options("winnow survey --mdf FILES [OPTION]...");
  options.text("mdf", "A,B", settings.input, "input files with truth, one text file that lists them, or - for a pipe");
  options.text("geometry,g", "DIR", detector.folder, "folder of geometry dumps (default the built-in detector)");
  options.text("field", "FILE", detector.field_file,
               "the field that the events were made in (default the built-in dipole)");
  if (!options.parse(arguments)) return exit_status::done;
  if (settings.input.empty()) throw UsageError("no input: give --mdf FILES");

  MdfReader reader(input_files(settings.input), [](const std::string& damage) { throw std::runtime_error(damage); });
  const RunGeometry geometry(detector.folder, reader);
  const Trigger trigger(settings, geometry.files());
  StreamSettings stream_settings = trigger.stream_settings;
  stream_settings.download_tables = true;
  Stream stream(trigger.sequence, trigger.device_conditions, stream_settings);

  checker::Survey survey(*trigger.conditions, extrapolator_in(detector.field(geometry.files())));
  for (MdfRecord record; reader.next(record);) {
    record.unpack();
    geometry.check(record);
    const RawEvent event = record.banks();
    stream.process({&event, 1}, 1, [&](int, const EventResult& result) {
      try {
        survey.add(event, {decoded<VeloHits>(result), decoded<UtHits>(result), decoded<ScifiHits>(result),
                           decoded<MuonHits>(result), decoded<EcalDigits>(result)});
      } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", record.origin(), error.what()));
      }
    });
  }
  fmt::print("{}", survey.table());
  return exit_status::done;
}

}  // namespace winnow
