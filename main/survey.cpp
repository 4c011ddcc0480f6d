#include "checker/survey/survey.h"

#include <fmt/core.h>

#include "main/commands.h"
#include "main/detector_options.h"
#include "main/event_loop.h"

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

  settings.geometry_folder = detector.folder;
  settings.streams = 1;  // so all events can go into one survey

  std::optional<checker::Survey> survey;
  float polarity = 0;
  const int status = study_events(settings, [&](Workbench& bench, RawEvent banks) -> Sequel {
    bench.run(banks, [&](const EventResult& result) {
      const Conditions& conditions = result.conditions;
      if (!survey) survey.emplace(extrapolator_in(detector.field(polarity = conditions.polarity)));
      if (conditions.polarity != polarity) throw std::runtime_error("a survey takes one polarity at a time");
      survey->add(banks, {decoded<VeloHits>(result), decoded<UtHits>(result), decoded<ScifiHits>(result),
                          decoded<MuonHits>(result), decoded<EcalDigits>(result), conditions});
    });
    return [] {};
  });
  if (survey) fmt::print("{}", survey->table());
  return status;
}

}  // namespace winnow
