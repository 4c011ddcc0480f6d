#include "input/simulation/response/scifi_response.h"

#include "device/event_model/units.h"
#include "input/simulation/encoders/scifi_encoder.h"

namespace winnow {
namespace {

constexpr int cells_per_mat = ScifiGeometry::half_cells_per_mat / 2;
constexpr int cells_per_sipm = 1 << scifi_channel::sipm_shift;
constexpr int mats_per_zone = ScifiGeometry::mats / scifi_zones;

constexpr double mat_thickness = 1.35 * mm;
/// The light of a track spreads over this width. Its centre wanders, with the fibres that happen to give photons.
constexpr double light_spread = 0.62 * mm;
constexpr double light_wander = 35 * um;
constexpr double light_fluctuation = 0.25;
constexpr double longest_trail = 10 * mm;
/// The hit efficiency, not counting the gaps between dies, SiPMs, mats and modules.
constexpr double efficiency = 0.983;
constexpr ClusterRules cluster_rules{.threshold = 0.1, .group_size = cells_per_sipm, .widest = cells_per_sipm};

constexpr double dark_noise_hits = 310;
constexpr double nominal_spill_over_hits = 600;
constexpr double mean_spill_over_distance = 750 * mm;

}  // namespace

ScifiResponse::ScifiResponse(const ScifiGeometry& scifi, const ChannelFaults& faults) : scifi_(scifi), faults_(faults) {
  for (int mat = 0; mat < ScifiGeometry::mats; ++mat) {
    const ScifiGeometry::Mat& place = scifi.mat[mat];
    if (place.x0_per_u == 0) continue;
    const double lowest_x0 = place.x0 + std::min(place.x0_per_u * scifi.half_cell_u.back(), 0.F);
    mats_of_zone_[mat / mats_per_zone].push_back({lowest_x0, mat});
  }
  for (std::vector<PlacedMat>& mats : mats_of_zone_) std::ranges::sort(mats, {}, &PlacedMat::lowest_x0);
}

void ScifiResponse::add_passage(const Passage& passage, Random& random, Deposits& deposits) const {
  constexpr double seam = 100 * mm;           // no half of a layer reaches this far across y = 0
  constexpr double look_up_margin = 60 * mm;  // by which a mat's own slopes and z may move a track's x0
  constexpr double edge_margin = 0.2 * mm;
  const ScifiGeometry::Layer& layer = scifi_.layer[passage.layer];
  const Vector3d point = passage.point_at(layer.z + layer.dzdy * passage.position.y);
  const double x0 = point.x - layer.dxdy * point.y;
  for (int half = point.y > seam ? 1 : 0; half <= (point.y < -seam ? 0 : 1); ++half) {
    const std::vector<PlacedMat>& mats = mats_of_zone_[2 * passage.layer + half];
    for (auto after = std::ranges::upper_bound(mats, x0 + look_up_margin, {}, &PlacedMat::lowest_x0);
         after != mats.begin(); --after) {
      const auto& [lowest_x0, mat] = after[-1];
      const Vector3d on_mat = point_on(mat, passage);
      if (on_mat.x - scifi_.fibres[mat].dxdy * on_mat.y + edge_margin < lowest_x0) continue;
      add_light(passage, mat, on_mat, random, deposits);
      break;
    }
  }
}

Vector3d ScifiResponse::point_on(int mat, const Passage& passage) const {
  const ScifiGeometry::Mat& place = scifi_.mat[mat];
  const ScifiGeometry::Fibres& fibres = scifi_.fibres[mat];
  const Vector3d normal = cross(Vector3d{place.x0_per_u, 0, place.z0_per_u}, {fibres.dxdy, 1, scifi_.fibre_dzdy[mat]});
  return passage.point_on({place.x0, 0, place.z0}, normal);
}

/// How far the cells near `u` lie from where their pitch would put them.
double ScifiResponse::cell_shift(int mat, double u) const {
  if (!scifi_.has_cell_shifts) return 0;
  const auto cell = static_cast<int>(std::clamp(u / scifi_.half_cell_u.back() * cells_per_mat, 0., cells_per_mat - 1.));
  const int both = scifi_.cell_shifts[(mat * cells_per_mat + cell) / 2];
  return ScifiGeometry::shift_unit * static_cast<std::int16_t>(cell % 2 == 0 ? both : both >> 16);
}

void ScifiResponse::add_light(const Passage& passage, int mat, const Vector3d& point, Random& random,
                              Deposits& deposits) const {
  const ScifiGeometry::Mat& place = scifi_.mat[mat];
  const ScifiGeometry::Fibres& fibres = scifi_.fibres[mat];
  const double true_u = (point.x - fibres.dxdy * point.y - place.x0) / place.x0_per_u;
  const double along = (point.y - fibres.mirror_y - true_u * fibres.mirror_y_per_u) / fibres.length;
  const double mat_width = scifi_.half_cell_u.back();
  if (!(along > 0 && along < 1 && std::abs(2 * true_u - mat_width) < mat_width + light_spread)) return;
  if (!random.chance(efficiency)) return;

  const double path = mat_thickness / std::abs(passage.direction.z);
  const double trail = path * (passage.direction.x - fibres.dxdy * passage.direction.y);
  const double width = std::min(std::sqrt(trail * trail + light_spread * light_spread), longest_trail);
  const double light = passage.ionisation * path / mat_thickness * std::exp(random.normal(light_fluctuation));
  const double u = true_u - cell_shift(mat, true_u) + random.normal(light_wander);

  const double per_pitch = 1 / (scifi_.half_cell_u[2] - scifi_.half_cell_u[0]);
  const double half_window = (width + 1 / per_pitch) / 2;
  // The gaps move a cell by less than this from where an even pitch would put it.
  constexpr int gap_cells = 2;
  int cell = std::max(static_cast<int>((u - half_window) / mat_width * cells_per_mat) - gap_cells, 0);
  while (cell < cells_per_mat && scifi_.half_cell_u[2 * cell] < u - half_window) ++cell;
  for (; cell < cells_per_mat && scifi_.half_cell_u[2 * cell] < u + half_window; ++cell) {
    const double share = share_in_channel(scifi_.half_cell_u[2 * cell] * per_pitch, u * per_pitch, width * per_pitch);
    deposits.push_back({scifi_channel::first + mat * cells_per_mat + cell, passage.particle, light * share});
  }
}

void ScifiResponse::add_background(double luminosity, Random& random, Deposits& deposits) const {
  constexpr double half_width = 2900 * mm;
  constexpr double height = 300 * mm;  // any |y| that all fibres reach
  const double spill_over = nominal_spill_over_hits * luminosity * random.gamma(2) / 2;
  for (int count = random.poisson(dark_noise_hits + spill_over); count > 0; --count) {
    const bool is_noise = random.chance(dark_noise_hits / (dark_noise_hits + spill_over));
    const double distance = is_noise ? half_width * random.uniform() : random.exponential(mean_spill_over_distance);
    const int layer = static_cast<int>(random.uniform(0, scifi_layers));
    const Vector3d position{random.sign() * distance, random.sign() * height, scifi_.layer[layer].z};
    add_passage({no_particle, layer, position, {0, 0, 1}, 1}, random, deposits);
  }
}

HitLinks ScifiResponse::read_out(const Passages& passages, double luminosity, Random& random,
                                 std::vector<OwnedBank>& banks) const {
  constexpr int usual_deposits = 8;
  Deposits deposits;
  deposits.reserve(usual_deposits * passages.size());
  for (const Passage& passage : passages) add_passage(passage, random, deposits);
  add_background(luminosity, random, deposits);
  apply_faults(faults_, random, deposits);
  return encode_scifi(find_clusters(deposits, cluster_rules), scifi_, banks);
}

}  // namespace winnow
