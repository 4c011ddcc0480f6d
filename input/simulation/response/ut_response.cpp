#include "input/simulation/response/ut_response.h"

#include <set>

#include "device/event_model/units.h"
#include "input/simulation/encoders/ut_encoder.h"

namespace winnow {
namespace {

constexpr int strips = UtGeometry::strips_per_sector;

constexpr double sensor_thickness = 300 * um;
constexpr double charge_spread = 40 * um;
constexpr double charge_fluctuation = 0.2;
constexpr double beam_hole_radius = 33.4 * mm;
constexpr double efficiency = 0.997;
constexpr double longest_trail = 12;  // strips
constexpr ClusterRules cluster_rules{.threshold = 0.17, .group_size = strips, .widest = 4};

constexpr double noise_hits = 12;
constexpr double nominal_spill_over_hits = 68;
constexpr double mean_spill_over_distance = 200 * mm;

// Sectors are looked up in a grid of squares in x0 and y.
constexpr double square_size = 64 * mm;
constexpr int squares_across = 32;
/// How far a track can move between a layer's mean z and a sector's, and still be found.
constexpr double look_up_margin = 12 * mm;

int square_at(double coordinate) {
  return static_cast<int>(std::clamp(coordinate / square_size + squares_across / 2., 0., squares_across - 1.));
}

int square_index(int layer, int column, int row) { return (layer * squares_across + column) * squares_across + row; }

}  // namespace

UtResponse::UtResponse(const UtGeometry& ut, const ChannelFaults& faults)
    : ut_(ut), faults_(faults), slots_near_(square_index(ut_layers, 0, 0)) {
  // The real cabling gives a busy sector two inputs, but a hit comes on only one.
  std::set<int> ids;
  for (int slot = 0; slot < std::ssize(ut.sector); ++slot) {
    const UtGeometry::Sector& sector = ut.sector[slot];
    if (sector.id == 0 || !ids.insert(sector.id).second) continue;
    const auto [left, right] = std::minmax({sector.x0, sector.x0 + strips * sector.x0_per_strip});
    const auto [bottom, top] = std::minmax({sector.y_begin, sector.y_begin + sector.length});
    for (int column = square_at(left - look_up_margin); column <= square_at(right + look_up_margin); ++column) {
      for (int row = square_at(bottom - look_up_margin); row <= square_at(top + look_up_margin); ++row) {
        slots_near_[square_index(ut.layer_of_slot[slot], column, row)].push_back(slot);
      }
    }
  }
}

void UtResponse::add_passage(const Passage& passage, Random& random, Deposits& deposits) const {
  const double dxdy = ut_.layer[passage.layer].dxdy;
  const auto x0_of = [&](const Vector3d& vector) { return vector.x - dxdy * vector.y; };
  const int square = square_index(passage.layer, square_at(x0_of(passage.position)), square_at(passage.position.y));
  for (const int slot : slots_near_[square]) {
    const UtGeometry::Sector& sector = ut_.sector[slot];
    const Vector3d normal = cross(Vector3d{sector.x0_per_strip, 0, sector.z0_per_strip}, {dxdy, 1, 0});
    const Vector3d point = passage.point_on({sector.x0, 0, sector.z0}, normal);
    const double turn = ut_.extra_dxdy[slot];
    const double lean = turn * (point.y - sector.y_begin - sector.length / 2);
    const double strip = (x0_of(point) - lean - sector.x0) / (sector.x0_per_strip - turn * sector.y_per_strip);
    const double along = (point.y - sector.y_begin - strip * sector.y_per_strip) / sector.length;
    if (!(strip > -0.5 && strip < strips - 0.5 && along > 0 && along < 1)) continue;
    if (point.radius() < beam_hole_radius || !random.chance(efficiency)) continue;

    const double path = sensor_thickness / std::abs(passage.direction.z);
    const double trail = std::abs(path * x0_of(passage.direction)) + charge_spread;
    const double width = std::min(trail / std::abs(sector.x0_per_strip), longest_trail);
    const double charge = passage.ionisation * path / sensor_thickness * std::exp(random.normal(charge_fluctuation));
    const int last = std::min(static_cast<int>(std::lround(strip + width / 2)), strips - 1);
    for (int channel = std::max(static_cast<int>(std::lround(strip - width / 2)), 0); channel <= last; ++channel) {
      deposits.push_back({slot * strips + channel, passage.particle, charge * share_in_channel(channel, strip, width)});
    }
  }
}

void UtResponse::add_background(double luminosity, Random& random, Deposits& deposits) const {
  constexpr double half_size = 700 * mm;
  const double spill_over = nominal_spill_over_hits * luminosity * random.gamma(2) / 2;
  for (int count = random.poisson(noise_hits + spill_over); count > 0; --count) {
    const bool is_noise = random.chance(noise_hits / (noise_hits + spill_over));
    const double radius =
        is_noise ? half_size * std::sqrt(random.uniform()) : random.exponential(mean_spill_over_distance);
    const double phi = random.angle();
    const int layer = static_cast<int>(random.uniform(0, ut_layers));
    const Vector3d position{radius * std::cos(phi), radius * std::sin(phi), ut_.layer[layer].z};
    add_passage({no_particle, layer, position, {0, 0, 1}, 1}, random, deposits);
  }
}

HitLinks UtResponse::read_out(const Passages& passages, double luminosity, Readout readout, Random& random,
                              std::vector<OwnedBank>& banks) const {
  Deposits deposits;
  for (const Passage& passage : passages) add_passage(passage, random, deposits);
  add_background(luminosity, random, deposits);
  apply_faults(faults_, random, deposits);
  return encode_ut(find_clusters(deposits, cluster_rules), ut_, readout, banks);
}

}  // namespace winnow
