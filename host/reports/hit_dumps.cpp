#include "host/reports/hit_dumps.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "device/conditions/conditions.h"
#include "device/event_model/lhcb_id.h"

namespace winnow {
namespace {

/// Calls `body(group, hit)` for hits that are sorted into `groups`, each of `bins` bins.
template <class Body>
void for_each_hit(const Column<int>& bin_begin, int groups, int bins, Body body) {
  for (int group = 0; group < groups; ++group) {
    for (int hit = bin_begin[group * bins]; hit < bin_begin[(group + 1) * bins]; ++hit) body(group, hit);
  }
}

}  // namespace

void append_rows(std::string& csv, const EventId& id, const VeloHits& hits, const Conditions& /*conditions*/) {
  for (int hit = 0; hit < hits.size(); ++hit) {
    fmt::format_to(std::back_inserter(csv), "{},{},{},{},{},{}\n", id.run, id.event, hits.id[hit], hits.point[hit].x,
                   hits.point[hit].y, hits.point[hit].z);
  }
}

void append_rows(std::string& csv, const EventId& id, const UtHits& hits, const Conditions& /*conditions*/) {
  for_each_hit(hits.bin_begin, ut_layers, UtHits::XAxis::bins, [&](int layer, int hit) {
    fmt::format_to(std::back_inserter(csv), "{},{},{},{},{},{},{},{}\n", id.run, id.event, hits.id[hit], layer,
                   hits.x0[hit], hits.z0[hit], hits.y_begin[hit], hits.y_end[hit]);
  });
}

void append_rows(std::string& csv, const EventId& id, const ScifiHits& hits, const Conditions& conditions) {
  for_each_hit(hits.bin_begin, scifi_layers, 2 * ScifiHits::XAxis::bins, [&](int layer, int hit) {
    const int index = ((hits.id[hit] & lhcb_id::channel_mask) - scifi_channel::first) >> scifi_channel::mat_shift;
    const ScifiGeometry::Mat& mat = conditions.scifi.mat.at(index);
    const ScifiGeometry::Fibres& fibres = conditions.scifi.fibres.at(index);
    const float u = (hits.x0[hit] - mat.x0) / mat.x0_per_u;
    const float mirror_y = fibres.mirror_y + u * fibres.mirror_y_per_u;
    const float far_y = mirror_y + fibres.length;
    // Floats this far out are 0.001 mm apart, so the shortest form of z0 would add a visible error.
    fmt::format_to(std::back_inserter(csv), "{},{},{},{},{},{:.9g},{},{},{}\n", id.run, id.event, hits.id[hit], layer,
                   hits.x0[hit], hits.z0[hit], fibres.dxdy, std::min(mirror_y, far_y), std::max(mirror_y, far_y));
  });
}

void append_rows(std::string& csv, const EventId& id, const MuonHits& hits, const Conditions& /*conditions*/) {
  for_each_hit(hits.region_begin, muon_stations * muon_regions, 1, [&](int region, int hit) {
    fmt::format_to(std::back_inserter(csv), "{},{},{},{},{},{},{},{},{},{:.9g},{},{}\n", id.run, id.event,
                   hits.tile[hit], region / muon_regions, region % muon_regions, hits.x[hit], hits.dx[hit], hits.y[hit],
                   hits.dy[hit], hits.z[hit], hits.time[hit], hits.uncrossed[hit]);
  });
}

void append_rows(std::string& csv, const EventId& id, const EcalDigits& digits, const Conditions& /*conditions*/) {
  for (int cell = 0; cell < EcalGeometry::cells; ++cell) {
    if (digits.adc[cell] == EcalDigits::absent) continue;
    fmt::format_to(std::back_inserter(csv), "{},{},{},{}\n", id.run, id.event, cell, digits.adc[cell]);
  }
}

}  // namespace winnow
