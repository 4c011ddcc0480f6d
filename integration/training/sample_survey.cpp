#include "integration/training/sample_survey.h"

#include <fmt/format.h>

#include "checker/survey/survey.h"
#include "integration/training/study.h"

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

SampleSurvey survey_sample(const std::string& input, const DetectorChoice& detector, const Notices& notices) {
  // With one stream, all events can go into one survey.
  Study study({.input = input, .geometry_folder = detector.folder, .sequence = "decoding", .streams = 1});
  std::ranges::for_each(study.trigger().notes, notices.note);
  std::optional<checker::Survey> survey;
  float polarity = 0;
  const auto add = [&](const EventResult& result) {
    const Conditions& conditions = result.conditions;
    if (!survey) {
      polarity = conditions.polarity;
      survey.emplace(extrapolator_in(detector.field(detector.files(result.state.id.run), polarity)));
    }
    if (conditions.polarity != polarity) throw std::runtime_error("a survey takes one polarity at a time");
    survey->add(result.event.banks(), {decoded<VeloHits>(result), decoded<UtHits>(result), decoded<ScifiHits>(result),
                                       decoded<MuonHits>(result), decoded<EcalDigits>(result), conditions});
  };
  EventSink sink(Download::tables, [&](const JobEvent& event) { event.naming_origin([&] { add(event.result); }); });
  const std::int64_t flagged = study.run(sink, notices);
  return {survey ? survey->table() : "", flagged};
}

}  // namespace winnow
