#include "input/simulation/response/velo_response.h"

#include <algorithm>
#include <array>
#include <span>

#include "device/event_model/banks/velo_bank.h"
#include "device/event_model/lhcb_id.h"

namespace winnow {
namespace {

constexpr double sensor_thickness = 200 * um;
/// A pixel fires if the track comes this near. The distance grows with the charge.
constexpr double charge_half_width = 4.8 * um;
/// The share of a track's path in the sensor that fires pixels. Too little charge is left at the very ends of a slanted
/// track.
constexpr double share_above_threshold = 0.7;
/// Knock-on electrons that stay in the sensor.
constexpr double short_knock_on_share = 0.045;
constexpr double short_knock_on_range = 80 * um;
constexpr double longest_trail = 3 * mm;
/// A track that misses a sensor by more than this at the module's mean z is not followed into it.
constexpr double widest_miss = 2 * mm;

constexpr int superpixel_version = 2;
constexpr int retina_version = 3;
/// The Retina cuts a cluster that is wider than this many pixels into squares.
constexpr int retina_window = 5;

struct Pixel {
  int column;
  int row;
  int particle;

  auto operator<=>(const Pixel&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
  bool is_at(const Pixel& other) const { return column == other.column && row == other.row; }
};
using Pixels = std::vector<Pixel>;

constexpr int sensor_shift = 18;
constexpr int column_shift = 8;
int channel_of(int sensor, int column, int row) { return sensor << sensor_shift | column << column_shift | row; }

Vector3d vector_of(const std::array<float, 3>& values) { return {values[0], values[1], values[2]}; }

double sensor_length(const VeloGeometry& velo) { return velo.column_u.back() + velo.column_u.front(); }
constexpr double sensor_width = VeloGeometry::rows * VeloGeometry::row_pitch;

/// The column nearest to `u`. `row_at` does the same for `v`.
int column_at(const VeloGeometry& velo, double u) {
  // Each chip starts a third of the way along, and has the pitch of the rows but for its end columns.
  constexpr int chips = 3;
  constexpr int columns_per_chip = VeloGeometry::columns / chips;
  const int first =
      columns_per_chip * ((chips * u > sensor_length(velo) ? 1 : 0) + (chips * u > 2 * sensor_length(velo) ? 1 : 0));
  const double place = (u - velo.column_u[first + 1]) * (1 / VeloGeometry::row_pitch) + 1.5;
  return first + static_cast<int>(std::clamp(place, 0., columns_per_chip - 1.));
}

int row_at(double v) {
  return static_cast<int>(std::clamp(v * (1 / VeloGeometry::row_pitch), 0., VeloGeometry::rows - 1.));
}

/// Fires the pixels near the line from (u, v) over (du, dv), some of them twice.
void draw_trail(const VeloGeometry& velo, std::array<double, 4> trail, double half_window, int particle,
                Pixels& pixels) {
  constexpr double stride = 14 * um;
  const auto [u, v, du, dv] = trail;
  const int strides = 1 + static_cast<int>(std::min(std::abs(du), std::abs(dv)) * (1 / stride));
  const double u_half_window = half_window + std::abs(du) / (2 * strides);
  const double v_half_window = half_window + std::abs(dv) / (2 * strides);
  for (int step = 0; step < strides; ++step) {
    const double share = (step + 0.5) / strides;
    const int last_column = column_at(velo, u + share * du + u_half_window);
    const int last_row = row_at(v + share * dv + v_half_window);
    for (int column = column_at(velo, u + share * du - u_half_window); column <= last_column; ++column) {
      for (int row = row_at(v + share * dv - v_half_window); row <= last_row; ++row) {
        const Pixel pixel{column, row, particle};
        if (pixels.empty() || pixels.back() != pixel) pixels.push_back(pixel);
      }
    }
  }
}

void add_passage(const VeloGeometry& velo, const VeloGeometry::Sensor& sensor, const Passage& passage, Random& random,
                 Pixels& pixels) {
  const Vector3d along_u = vector_of(sensor.along_u);
  const Vector3d along_v = vector_of(sensor.along_v);
  const Vector3d from_origin = passage.position - vector_of(sensor.origin);
  if (std::abs(dot(from_origin, along_v) - sensor_width / 2) > sensor_width / 2 + widest_miss) return;
  const Vector3d normal = cross(along_u, along_v);
  const double cosine = dot(passage.direction, normal);
  const Vector3d point = from_origin - dot(from_origin, normal) / cosine * passage.direction;
  const double u = dot(point, along_u);
  const double v = dot(point, along_v);
  if (!(v > 0 && v < sensor_width && u > 0 && u < sensor_length(velo))) return;

  const double path = std::min(share_above_threshold * sensor_thickness / std::abs(cosine), longest_trail);
  const double du = path * dot(passage.direction, along_u);
  const double dv = path * dot(passage.direction, along_v);
  const double half_window = charge_half_width * std::sqrt(passage.ionisation) * random.uniform(0.5, 1.5);
  draw_trail(velo, {u - du / 2, v - dv / 2, du, dv}, half_window, passage.particle, pixels);
  if (!random.chance(short_knock_on_share)) return;
  const double range = random.exponential(short_knock_on_range);
  const double phi = random.angle();
  draw_trail(velo, {u, v, range * std::cos(phi), range * std::sin(phi)}, half_window, passage.particle, pixels);
}

/// A count, and a word for each block of 2 × 4 pixels. The flag for "isolated" is optional, and stays 0.
std::vector<std::uint32_t> superpixel_words(const Pixels& pixels) {
  constexpr int pattern_bits = 8;
  std::vector<std::uint32_t> words(pixels.size() + 1);
  std::ranges::transform(pixels, words.begin() + 1, [](const Pixel& pixel) {
    return pixel.column / 2 << 14 | pixel.row / 4 << pattern_bits | 1 << (pixel.column % 2 * 4 + pixel.row % 4);
  });
  std::ranges::sort(words);
  std::size_t last = 0;
  for (std::size_t next = 1; next < words.size(); ++next) {
    if (last == 0 || words[last] >> pattern_bits != words[next] >> pattern_bits) words[++last] = words[next];
    words[last] |= words[next];
  }
  words.resize(last + 1);
  words[0] = last;
  return words;
}

/// Moves all pixels that touch the first one, however indirectly, to the front, and returns their number. The rest stay
/// sorted by column.
std::size_t gather_cluster(std::span<Pixel> pixels) {
  std::size_t size = 1;
  for (std::size_t member = 0; member < size; ++member) {
    const Pixel centre = pixels[member];
    for (std::size_t other = size; other < pixels.size() && pixels[other].column <= centre.column + 1; ++other) {
      if (pixels[other].column < centre.column - 1 || std::abs(pixels[other].row - centre.row) > 1) continue;
      std::rotate(&pixels[size], &pixels[other], &pixels[other] + 1);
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
    if (cluster.size() <= 2) return add_hit(cluster);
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

  /// Adds a hit at the centre of the pixels, rounded to a quarter of a pixel.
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
    const std::uint32_t id = lhcb_id::velo_tag | fraction_flags | channel_of(sensor, column / 4, row / 4);
    for (const Pixel& pixel : pixels) links.push_back({pixel.particle, id, sensor / VeloGeometry::sensors_per_module});
  }
};

/// `words` starts with their count. In Run 3, the second sensor of a pair joins the bank of the first.
void append_bank(int type, int sensor, std::vector<std::uint32_t> words, Readout readout,
                 std::vector<OwnedBank>& banks) {
  if (readout != Readout::run3) {
    banks.emplace_back(type, type == bank_type::velo_retina ? retina_version : superpixel_version, sensor, words);
    return;
  }
  words.erase(words.begin());
  for (std::uint32_t& word : words) word |= sensor % 2 << velo_bank::sensor_bit(type);
  const bool is_side_a = sensor / VeloGeometry::sensors_per_module % 2 == 1;
  OwnedBank bank(type, velo_bank::version_with_pairs,
                 source_id::of(source_id::velo_a + (is_side_a ? 0 : 1), sensor / 2), words);
  if (sensor % 2 == 0) return banks.push_back(std::move(bank));
  const auto first =
      std::find_if(banks.rbegin(), banks.rend(), [&](const OwnedBank& earlier) { return earlier.type == type; });
  first->body.insert(first->body.end(), bank.body.begin(), bank.body.end());
}

}  // namespace

HitLinks read_out_velo(const VeloGeometry& velo, const ChannelFaults& faults, const Passages& passages, Readout readout,
                       Random& random, std::vector<OwnedBank>& banks) {
  constexpr int usual_pixels = 64;
  std::vector<Pixels> pixels_of_sensor(VeloGeometry::sensors);
  for (Pixels& pixels : pixels_of_sensor) pixels.reserve(usual_pixels);
  for (const Passage& passage : passages) {
    for (int place = 0; place < VeloGeometry::sensors_per_module; ++place) {
      const int sensor = passage.layer * VeloGeometry::sensors_per_module + place;
      add_passage(velo, velo.sensor[sensor], passage, random, pixels_of_sensor[sensor]);
    }
  }
  for (const int channel : faults.draw_hot(random)) {
    pixels_of_sensor[channel >> sensor_shift].push_back(
        {channel % (1 << sensor_shift) >> column_shift, channel % (1 << column_shift), no_particle});
  }

  HitLinks links;
  for (int sensor = 0; Pixels & pixels : pixels_of_sensor) {
    std::erase_if(pixels,
                  [&](const Pixel& pixel) { return faults.is_dead(channel_of(sensor, pixel.column, pixel.row)); });
    std::ranges::sort(pixels);
    pixels.erase(std::unique(pixels.begin(), pixels.end()), pixels.end());
    append_bank(bank_type::velo_superpixels, sensor, superpixel_words(pixels), readout, banks);
    Retina retina{sensor, links};
    retina.words.reserve(pixels.size() + 1);
    for (std::span rest{pixels}; !rest.empty();) {
      const std::size_t size = gather_cluster(rest);
      retina.add_cluster(rest.first(size));
      rest = rest.subspan(size);
    }
    append_bank(bank_type::velo_retina, sensor++, std::move(retina.words), readout, banks);
  }
  return links;
}

}  // namespace winnow
