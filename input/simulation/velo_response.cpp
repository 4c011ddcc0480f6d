#include "input/simulation/velo_response.h"

#include <algorithm>
#include <array>
#include <span>

#include "device/event_model/bank_types.h"
#include "device/event_model/lhcb_id.h"

namespace winnow {
namespace {

constexpr double sensor_thickness = 200 * um;
/// A pixel fires if the track comes this near. The reach grows with the charge.
constexpr double charge_reach = 4.3 * um;
/// Too little charge is left in the pixels at the very ends of a slanted track.
constexpr double share_above_threshold = 0.84;
/// Knock-on electrons that stay in the sensor.
constexpr double short_knock_on_share = 0.075;
constexpr double short_knock_on_range = 80 * um;
constexpr double longest_trail = 3 * mm;

constexpr int superpixel_version = 2;
constexpr int retina_version = 3;
/// The Retina cuts a cluster that is wider than this into squares.
constexpr int retina_window = 5;

struct Pixel {
  int column;
  int row;
  int particle;

  auto operator<=>(const Pixel&) const = default;
  bool is_at(const Pixel& other) const { return column == other.column && row == other.row; }
};
using Pixels = std::vector<Pixel>;

Vector3d vector_of(const std::array<float, 3>& values) { return {values[0], values[1], values[2]}; }

/// −1 beside the sensor.
int column_at(const VeloGeometry& velo, double u) {
  const double mean_pitch = (velo.column_u.back() - velo.column_u.front()) / (VeloGeometry::columns - 1);
  if (!(u >= 0 && u < velo.column_u.back() + velo.column_u.front())) return -1;
  int column = static_cast<int>(std::clamp(u / mean_pitch, 0., VeloGeometry::columns - 1.));
  while (column > 0 && 2 * u < velo.column_u[column - 1] + velo.column_u[column]) --column;
  while (column + 1 < VeloGeometry::columns && 2 * u > velo.column_u[column] + velo.column_u[column + 1]) ++column;
  return column;
}

/// Fires the pixels near the line from (u, v) over (du, dv).
void draw_trail(const VeloGeometry& velo, std::array<double, 4> trail, double reach, int particle, Pixels& pixels) {
  constexpr double stride = 20 * um;
  const auto [u, v, du, dv] = trail;
  const int strides = 1 + static_cast<int>(std::max(std::abs(du), std::abs(dv)) / stride);
  const auto row_at = [](double place) { return static_cast<int>(std::floor(place / VeloGeometry::row_pitch)); };
  const std::size_t first = pixels.size();
  for (int point = 0; point <= strides; ++point) {
    const double share = static_cast<double>(point) / strides;
    for (const double u_side : {-reach, reach}) {
      const int column = column_at(velo, u + share * du + u_side);
      for (const double v_side : {-reach, reach}) {
        const Pixel pixel{column, row_at(v + share * dv + v_side), particle};
        if (column < 0 || pixel.row < 0 || pixel.row >= VeloGeometry::rows) continue;
        if (std::ranges::count(std::span{pixels}.subspan(first), pixel) == 0) pixels.push_back(pixel);
      }
    }
  }
}

void add_passage(const VeloGeometry& velo, const VeloGeometry::Sensor& sensor, const Passage& passage, Random& random,
                 Pixels& pixels) {
  const Vector3d along_u = vector_of(sensor.along_u);
  const Vector3d along_v = vector_of(sensor.along_v);
  const Vector3d normal = cross(along_u, along_v);
  const double cosine = dot(passage.direction, normal);
  const Vector3d from_origin = passage.position - vector_of(sensor.origin);
  const Vector3d point = from_origin - dot(from_origin, normal) / cosine * passage.direction;
  const double u = dot(point, along_u);
  const double v = dot(point, along_v);
  if (!(v > 0 && v < VeloGeometry::rows * VeloGeometry::row_pitch) || column_at(velo, u) < 0) return;

  const double path = std::min(share_above_threshold * sensor_thickness / std::abs(cosine), longest_trail);
  const double du = path * dot(passage.direction, along_u);
  const double dv = path * dot(passage.direction, along_v);
  const double reach = charge_reach * std::sqrt(passage.ionisation) * random.uniform(0.5, 1.5);
  draw_trail(velo, {u - du / 2, v - dv / 2, du, dv}, reach, passage.particle, pixels);
  if (!random.chance(short_knock_on_share)) return;
  const double range = random.exponential(short_knock_on_range);
  const double phi = random.angle();
  draw_trail(velo, {u, v, range * std::cos(phi), range * std::sin(phi)}, reach, passage.particle, pixels);
}

/// A count, and a word for each block of 2 × 4 pixels. The flag for "isolated" is optional, and stays 0.
std::vector<std::uint32_t> superpixel_words(const Pixels& pixels) {
  constexpr int pattern_bits = 8;
  std::vector<std::uint32_t> singles;
  for (const auto& [column, row, particle] : pixels) {
    singles.push_back(column / 2 << 14 | row / 4 << pattern_bits | 1U << (column % 2 * 4 + row % 4));
  }
  std::ranges::sort(singles);
  std::vector<std::uint32_t> words{0};
  for (const std::uint32_t single : singles) {
    if (words.size() == 1 || words.back() >> pattern_bits != single >> pattern_bits) words.push_back(0);
    words.back() |= single;
  }
  words[0] = words.size() - 1;
  return words;
}

/// Moves all that touch the first pixel, however indirectly, to the front, and returns their number. The rest stay
/// sorted by column.
std::size_t gather_cluster(std::span<Pixel> pixels) {
  std::size_t size = 1;
  for (std::size_t member = 0; member < size; ++member) {
    const Pixel centre = pixels[member];
    for (std::size_t other = size; other < pixels.size() && pixels[other].column <= centre.column + 1; ++other) {
      if (pixels[other].column < centre.column - 1 || std::abs(pixels[other].row - centre.row) > 1) continue;
      std::ranges::rotate(pixels.subspan(size, other + 1 - size), pixels.begin() + std::ssize(pixels.first(other)));
      ++size;
    }
  }
  return size;
}

struct Retina {
  int sensor;
  HitLinks& links;
  std::vector<std::uint32_t> words{0};

  void add_cluster(std::span<Pixel> cluster) {
    const int first_column = std::ranges::min(cluster, {}, &Pixel::column).column;
    const int first_row = std::ranges::min(cluster, {}, &Pixel::row).row;
    const auto square_of = [&](const Pixel& pixel) {
      return std::pair{(pixel.column - first_column) / retina_window, (pixel.row - first_row) / retina_window};
    };
    std::ranges::sort(cluster, {}, [&](const Pixel& pixel) { return std::pair{square_of(pixel), pixel}; });
    for (auto begin = cluster.begin(); begin != cluster.end();) {
      const auto end =
          std::find_if(begin, cluster.end(), [&](auto& pixel) { return square_of(pixel) != square_of(*begin); });
      add_hit({begin, end});
      begin = end;
    }
  }

  /// At the centre, rounded to a quarter of a pixel.
  void add_hit(std::span<const Pixel> pixels) {
    constexpr std::uint32_t shape_flags = 0x60000000;
    int count = 0;
    int columns = 0;
    int rows = 0;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      if (i > 0 && pixels[i].is_at(pixels[i - 1])) continue;
      ++count;
      columns += pixels[i].column;
      rows += pixels[i].row;
    }
    const std::uint32_t column = (8 * columns + count) / (2 * count);
    const std::uint32_t row = (8 * rows + count) / (2 * count);
    words.push_back(shape_flags | sensor % 2 << 22 | column << 10 | row);
    ++words[0];
    const std::uint32_t fraction_flags = (column % 4 != 0 ? 1U << 27 : 0) | (row % 4 != 0 ? 1U << 26 : 0);
    const std::uint32_t id = lhcb_id::velo_tag | fraction_flags | sensor << 18 | column / 4 << 8 | row / 4;
    for (const Pixel& pixel : pixels) links.push_back({pixel.particle, id, sensor / VeloGeometry::sensors_per_module});
  }
};

}  // namespace

HitLinks read_out_velo(const VeloGeometry& velo, const Passages& passages, Random& random,
                       std::vector<OwnedBank>& banks) {
  std::vector<Pixels> pixels_of_sensor(VeloGeometry::sensors);
  for (const Passage& passage : passages) {
    for (int place = 0; place < VeloGeometry::sensors_per_module; ++place) {
      const int sensor = passage.layer * VeloGeometry::sensors_per_module + place;
      add_passage(velo, velo.sensor[sensor], passage, random, pixels_of_sensor[sensor]);
    }
  }

  HitLinks links;
  for (int sensor = 0; Pixels & pixels : pixels_of_sensor) {
    std::ranges::sort(pixels);
    banks.emplace_back(bank_type::velo_superpixels, superpixel_version, sensor, superpixel_words(pixels));
    Retina retina{sensor, links};
    for (std::span rest{pixels}; !rest.empty();) {
      const std::size_t size = gather_cluster(rest);
      retina.add_cluster(rest.first(size));
      rest = rest.subspan(size);
    }
    banks.emplace_back(bank_type::velo_retina, retina_version, sensor++, retina.words);
  }
  return links;
}

}  // namespace winnow
