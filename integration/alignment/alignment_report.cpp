#include "integration/alignment/alignment_report.h"

#include <nlohmann/json.hpp>

#include "checker/page/page.h"

namespace winnow {
namespace {

using Json = nlohmann::ordered_json;

Json alignment_json_of(Element element) {
  return {{"kind", element_kind_names.at(static_cast<int>(element.kind))}, {"number", element.number}};
}

Json alignment_json_of(const std::array<double, 3>& by_tracker) {
  return {{"velo", by_tracker[0]}, {"ut", by_tracker[1]}, {"scifi", by_tracker[2]}};
}

Json fields_of(const AlignmentReport::Pass& pass) {
  return {{"events", pass.events},
          {"long_tracks", pass.long_tracks},
          {"slack", alignment_json_of(pass.slack)},
          {"step", alignment_json_of(pass.step)}};
}

Json of_element(Element element, const Json& fields) {
  Json json = alignment_json_of(element);
  json.update(fields);
  return json;
}

Json fields_of(const ModuleResiduals& each) {
  return of_element(each.element, {{"axis", std::string(1, each.axis)},
                                   {"hits", each.hits},
                                   {"misses", each.misses},
                                   {"mean", each.mean},
                                   {"error", each.error}});
}

Json fields_of(const FittedMovement& each) {
  return of_element(each.element, {{"movement", movement_names.at(each.freedom)},
                                   {"value", each.value},
                                   {"error", each.error},
                                   {"tracks", each.tracks}});
}

Json fields_of(const OddChannels& each) {
  return of_element(each.module, {{"first_lhcbid", each.first_id}, {"channels", each.channels}, {"hits", each.hits}});
}

template <class Item>
Json list_of(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(fields_of(item));
  return list;
}

Json fitted_beam_json(const AlignmentReport& report) {
  constexpr std::array names{"x", "y", "tx", "ty"};
  const Beamline& old = report.beam_before;
  const std::array<double, 4> before{old.x, old.y, old.tx, old.ty};
  const FittedBeam after = report.beam.value_or(FittedBeam{before, {}});
  Json json;
  for (std::size_t i = 0; i < names.size(); ++i)
    json[names.at(i)] = {{"before", before.at(i)}, {"value", after.value.at(i)}, {"error", after.error.at(i)}};
  return json;
}

Json alignment_json_of(const AlignmentReport& report) {
  return {{"format_version", AlignmentReport::format_version},
          {"events", {{"used", report.events}, {"flagged", report.flagged_events}}},
          {"has_settled", report.has_settled},
          {"long_tracks", {{"before", report.long_tracks_before}, {"after", report.long_tracks}}},
          {"beam", fitted_beam_json(report)},
          {"passes", list_of(report.passes)},
          {"movements", list_of(report.movements)},
          {"residuals", {{"before", list_of(report.residuals_before)}, {"after", list_of(report.residuals_after)}}},
          {"dead", list_of(report.dead)},
          {"hot", list_of(report.hot)}};
}

}  // namespace

std::string AlignmentReport::json() const { return alignment_json_of(*this).dump(1) + '\n'; }

std::string AlignmentReport::page() const { return page_text("winnow align", "align.js", alignment_json_of(*this)); }

}  // namespace winnow
