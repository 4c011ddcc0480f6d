#include "host/geometry/movements.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "host/geometry/read_scifi.h"
#include "host/geometry/read_ut.h"
#include "host/geometry/read_velo.h"
#include "host/system/eigen.h"

namespace winnow {
namespace {

using Point = Eigen::Vector3d;
using Transform = Eigen::Isometry3d;

/// A dump's bytes as floats that can be changed in place, counted in words.
class DumpWords {
 public:
  explicit DumpWords(std::string bytes) : bytes_(std::move(bytes)) {}

  double get(std::size_t word) const {
    float value = 0;
    std::memcpy(&value, &bytes_.at(word * sizeof value), sizeof value);
    return value;
  }
  void set(std::size_t word, double value) {
    const auto rounded = static_cast<float>(value);
    std::memcpy(&bytes_.at(word * sizeof rounded), &rounded, sizeof rounded);
  }
  /// Three words, `stride` apart.
  Point point(std::size_t word, std::size_t stride) const {
    return {get(word), get(word + stride), get(word + 2 * stride)};
  }
  void set_point(std::size_t word, std::size_t stride, const Point& point) {
    for (int axis = 0; axis < 3; ++axis) set(word + axis * stride, point[axis]);
  }

  std::size_t size() const { return bytes_.size() / sizeof(float); }
  std::string& bytes() { return bytes_; }

 private:
  std::string bytes_;
};

/// velo_geometry.bin: the modules' z, and for each sensor a rotation, row by row, and a translation.
struct VeloSensors {
  static constexpr std::string_view file = "velo_geometry.bin";
  static constexpr std::size_t first_module_z = 2;
  static constexpr std::size_t first_transform = 1598;
  static constexpr std::size_t transform_words = 12;
  static constexpr std::size_t rotation_words = 9;

  explicit VeloSensors(const GeometryFiles& files) : words(files.open(file).bytes()) {
    read_velo(files.open(file), *std::make_unique<VeloGeometry>());
  }

  Point centre(int sensor) const { return {0, 0, words.get(z_word(sensor))}; }

  void move(int sensor, const Transform& transform) {
    const std::size_t first = first_transform + sensor * transform_words;
    for (std::size_t axis = first; axis < first + 3; ++axis)
      words.set_point(axis, 3, transform.linear() * words.point(axis, 3));
    const Point origin = words.point(first + rotation_words, 1);
    const Point moved_origin = transform * origin;
    words.set_point(first + rotation_words, 1, moved_origin);
    words.set(z_word(sensor),
              words.get(z_word(sensor)) + (moved_origin.z() - origin.z()) / VeloGeometry::sensors_per_module);
  }

  static std::size_t z_word(int sensor) { return first_module_z + sensor / VeloGeometry::sensors_per_module; }

  DumpWords words;
};

/// ut_geometry.bin. Only version 1 has a slope for each sector, so that is what it becomes.
struct UtSectors {
  static constexpr std::string_view file = "ut_geometry.bin";
  enum Array { first_strip, pitch, length, x_step, y_step, z_step, x, y, z, cosine, dxdy };

  explicit UtSectors(const GeometryFiles& files) : words(files.open(file).bytes()) {
    GeometryFile sectors = files.open(file);
    GeometryFile boards = files.open("ut_boards.bin");
    const auto ut = std::make_unique<UtGeometry>();
    read_ut(sectors, boards, *ut);
    if (words.size() > at(dxdy, 0)) return;
    words.bytes()[sizeof(std::uint16_t)] = 1;
    words.bytes().resize(at(dxdy, count) * sizeof(float));
    for (const Element layer : elements_of(ElementKind::ut_layer)) {
      for (const int sector : tiles_of(layer)) words.set(at(dxdy, sector), ut->layer.at(layer.number).dxdy);
    }
  }

  /// A sector as the end of its first strip, and the steps to the next strip and to the other end.
  struct Frame {
    Point start;
    Point across;
    Point along;
  };

  Frame frame(int sector) const {
    const auto get = [&](Array array) { return words.get(at(array, sector)); };
    return {{get(x) + get(dxdy) * get(y), get(y), std::abs(get(z))},
            {get(x_step) + get(dxdy) * get(y_step), get(y_step), get(z_step)},
            {get(dxdy) * get(length), get(length), 0}};
  }

  Point centre(int sector) const {
    const auto [start, across, along] = frame(sector);
    return start + (across * UtGeometry::strips_per_sector + along) / 2;
  }

  void move(int sector, const Transform& transform) {
    const auto set = [&](Array array, double value) { words.set(at(array, sector), value); };
    const Frame before = frame(sector);
    const Point start = transform * before.start;
    const Point across = transform.linear() * before.across;
    const Point along = transform.linear() * before.along;
    const double slope = along.x() / along.y();
    set(length, along.y());
    set(x_step, across.x() - slope * across.y());
    set(y_step, across.y());
    set(z_step, across.z());
    set(x, start.x() - slope * start.y());
    set(y, start.y());
    // The file gives a strip one z, whose sign tells the direction of the readout.
    set(z, std::copysign(start.z() + along.z() / 2, words.get(at(z, sector))));
    set(cosine, std::copysign(1 / std::hypot(1., slope), words.get(at(cosine, sector))));
    set(dxdy, slope);
  }

  std::size_t at(Array array, std::size_t sector) const { return 1 + array * count + sector; }

  DumpWords words;
  std::size_t count = elements_of(ElementKind::ut_sector).size();
};

/// scifi_geometry.bin. From version 2 on, the arrays of the mats are followed by each layer's mean z and dx/dy.
struct ScifiMats {
  static constexpr std::string_view file = "scifi_geometry.bin";
  enum Array { x, y, z, ux, uy, uz, u_begin, half_pitch, die_gap, sipm_pitch, dxdy, dzdy, length, arrays };

  explicit ScifiMats(const GeometryFiles& files)
      : words(files.open(file).bytes()), first(start_of_mat_arrays(files.open(file)) / sizeof(float)) {
    read_scifi(files.open(file), *std::make_unique<ScifiGeometry>());
  }

  Point along(int mat) const {
    return Point{words.get(at(dxdy, mat)), 1, words.get(at(dzdy, mat))} * words.get(at(length, mat));
  }
  Point centre(int mat) const { return words.point(at(x, mat), ScifiGeometry::mats) + along(mat) / 2; }

  void move(int mat, const Transform& transform) {
    if (words.get(at(half_pitch, mat)) == 0) return;
    const std::array<double, 2> before = z_and_slope(mat);
    const Point fibre = transform.linear() * along(mat);
    words.set_point(at(x, mat), ScifiGeometry::mats, transform * words.point(at(x, mat), ScifiGeometry::mats));
    words.set_point(at(ux, mat), ScifiGeometry::mats,
                    transform.linear() * words.point(at(ux, mat), ScifiGeometry::mats));
    words.set(at(dxdy, mat), fibre.x() / fibre.y());
    words.set(at(dzdy, mat), fibre.z() / fibre.y());
    words.set(at(length, mat), fibre.y());

    if (words.size() == at(arrays, 0)) return;
    const int layer = mat / (ScifiGeometry::mats / scifi_layers);
    const auto mats_in_layer = static_cast<double>(tiles_of({ElementKind::scifi_layer, layer}).size());
    for (int mean = 0; mean < 2; ++mean) {
      const std::size_t word = at(arrays, mean * scifi_layers + layer);
      words.set(word, words.get(word) + (z_and_slope(mat).at(mean) - before.at(mean)) / mats_in_layer);
    }
  }

  std::array<double, 2> z_and_slope(int mat) const { return {words.get(at(z, mat)), words.get(at(dxdy, mat))}; }
  std::size_t at(Array array, std::size_t mat) const { return first + std::size_t{ScifiGeometry::mats} * array + mat; }

  DumpWords words;
  std::size_t first;
};

/// Calls `work` with the tiles of a tracker.
template <class Work>
void with_tiles(const GeometryFiles& files, Detector tracker, Work work) {
  if (tracker == Detector::velo) work(VeloSensors(files));
  if (tracker == Detector::ut) work(UtSectors(files));
  if (tracker == Detector::scifi) work(ScifiMats(files));
}

template <class Tiles>
Point centre_of(const Tiles& tiles, Element element) {
  if (element.kind == ElementKind::velo_half) return Point::Zero();
  const std::vector<int> own = tiles_of(element);
  Point sum = Point::Zero();
  for (const int tile : own) sum += tiles.centre(tile);
  return sum / static_cast<double>(own.size());
}

Transform transform_of(const Movement& movement, const Point& centre) {
  const Point shift(movement.data());
  const Point turn(&movement[3]);
  return Eigen::Translation3d(centre + shift) * Eigen::AngleAxisd(turn.norm(), turn.normalized()) *
         Eigen::Translation3d(-centre);
}

}  // namespace

GeometryFiles moved(const GeometryFiles& files, const Movements& movements) {
  GeometryFiles result = files;
  for (const Detector tracker : {Detector::velo, Detector::ut, Detector::scifi}) {
    const auto moves = [&](const auto& entry) {
      return detector_of(entry.first.kind) == tracker && entry.second != Movement{};
    };
    if (std::ranges::none_of(movements, moves)) continue;
    with_tiles(files, tracker, [&](auto tiles) {
      std::map<int, Transform> transforms;
      for (const auto& entry : movements) {
        if (!moves(entry)) continue;
        const Transform own = transform_of(entry.second, centre_of(tiles, entry.first));
        for (const int tile : tiles_of(entry.first)) {
          Transform& larger = transforms.try_emplace(tile, Transform::Identity()).first->second;
          larger = larger * own;
        }
      }
      for (const auto& [tile, transform] : transforms) tiles.move(tile, transform);
      result.set(tiles.file, std::move(tiles.words.bytes()));
    });
  }
  return result;
}

std::map<Element, std::array<double, 3>> centres_in(const GeometryFiles& files, Detector tracker) {
  std::map<Element, std::array<double, 3>> centres;
  with_tiles(files, tracker, [&](const auto& tiles) {
    for (std::size_t index = 0; index < element_kind_names.size(); ++index) {
      const auto kind = static_cast<ElementKind>(index);
      if (detector_of(kind) != tracker) continue;
      for (const Element element : elements_of(kind)) Point::Map(centres[element].data()) = centre_of(tiles, element);
    }
  });
  return centres;
}

void set_beam(GeometryFiles& files, double x, double y, double tx, double ty) {
  // The file has the mean position of the collisions and their covariance, from which the slopes follow.
  enum Word { version, mean_x, mean_y, mean_z, xx, xy, yy, xz, yz, zz, word_count = 12 };
  constexpr double typical_length = 45 * mm;
  const GeometryFile file = files.open("beamline.bin");
  read_beamline(file);
  DumpWords words(file.size() > 2 * sizeof(float) ? file.bytes() : "");
  words.bytes().resize(word_count * sizeof(float));
  words.bytes()[version] = 2;
  if (!(words.get(zz) > 0)) words.set(zz, typical_length * typical_length);
  words.set(mean_x, x);
  words.set(mean_y, y);
  words.set(xz, tx * words.get(zz));
  words.set(yz, ty * words.get(zz));
  files.set("beamline.bin", std::move(words.bytes()));
}

}  // namespace winnow
