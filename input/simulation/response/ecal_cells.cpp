#include "input/simulation/response/ecal_cells.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "device/event_model/banks/ecal_bank.h"

namespace winnow {
namespace {

constexpr double noise = 1.17;  // ADC counts
/// Smaller deposits are not linked, which keeps the truth small.
constexpr float min_linked_counts = 5;

/// A blob is cut off this many widths from its centre, and what lay beyond is shared out within.
constexpr double cutoff_widths = 5;
constexpr int max_columns_or_rows = 64;

/// How a blob's energy is shared among an area's columns, or among its rows.
class Shares {
 public:
  Shares(double centre, double width, double cell_size, int cells) {
    const auto strip_at = [&](double position) {
      return static_cast<int>(std::clamp(position / cell_size + cells / 2., 0., static_cast<double>(cells)));
    };
    const auto integral = [](double widths) { return widths / std::sqrt(1 + widths * widths); };
    const auto below = [&](int strip) {
      const double widths = ((strip - cells / 2.) * cell_size - centre) / width;
      return integral(std::clamp(widths, -cutoff_widths, cutoff_widths)) / (2 * integral(cutoff_widths));
    };
    begin = strip_at(centre - cutoff_widths * width);
    end = std::min(strip_at(centre + cutoff_widths * width) + 1, cells);
    double before = below(begin);
    for (int strip = begin; strip < end; ++strip) {
      const double after = below(strip + 1);
      shares_[strip] = after - before;
      before = after;
    }
  }

  double operator[](int strip) const { return shares_[strip]; }

  int begin;
  int end;

 private:
  std::array<double, max_columns_or_rows> shares_;
};

static_assert(std::ranges::all_of(EcalGeometry::areas(), [](const EcalArea& area) {
  return area.columns <= max_columns_or_rows && area.rows <= max_columns_or_rows;
}));

/// Equally likely values of the noise. Looking one up costs a tenth of drawing it.
constexpr int noise_values = 1 << 13;
constexpr int noise_values_per_draw = 4;

std::vector<float> tabulate_noise() {
  constexpr double step = 1e-4;
  std::vector<float> values(noise_values);
  double sigmas = 0;
  for (int i = 0; i < noise_values / 2; ++i) {
    while (std::erf(sigmas / std::numbers::sqrt2) < (2. * i + 1) / noise_values) sigmas += step;
    values[2 * i] = static_cast<float>(noise * sigmas);
    values[2 * i + 1] = -values[2 * i];
  }
  return values;
}

}  // namespace

EcalCells::EcalCells(const EcalGeometry& geometry, std::vector<EcalLink>& links)
    : geometry_(geometry), links_(links), energy_(EcalGeometry::cells), uncredited_(EcalGeometry::cells) {}

void EcalCells::add(int cell, double energy) {
  const auto amount = static_cast<float>(energy);
  if (cell == none || !(amount > 0)) return;
  if (uncredited_[cell] == 0) touched_.push_back(cell);
  uncredited_[cell] += amount;
}

void EcalCells::deposit(const Vector3d& point, double energy) {
  add(geometry_.cell_at(static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)), energy);
}

void EcalCells::deposit(const Blob& blob) {
  const double x = blob.centre.x;
  const double y = geometry_.local_y(static_cast<float>(blob.centre.y), static_cast<float>(blob.centre.z));
  for (const EcalArea& area : EcalGeometry::areas()) {
    const double size = double{geometry_.module_size} / area.cells_per_module_side;
    const auto lies_within = [&](int columns, int rows, double widths) {
      return std::abs(x) + widths * blob.width_x < columns * size / 2 &&
             std::abs(y) + widths * blob.width_y < rows * size / 2;
    };
    if (!lies_within(area.columns, area.rows, -cutoff_widths)) return;
    if (lies_within(area.hole_columns, area.hole_rows, cutoff_widths)) continue;

    const Shares columns(x, blob.width_x, size, area.columns);
    const Shares rows(y, blob.width_y, size, area.rows);
    for (int row = rows.begin; row < rows.end; ++row) {
      for (int column = columns.begin; column < columns.end; ++column) {
        add(area.cell(column, row), blob.energy * rows[row] * columns[column]);
      }
    }
  }
}

void EcalCells::credit(int particle) {
  for (const int cell : touched_) {
    const float energy = std::exchange(uncredited_[cell], 0.F);
    energy_[cell] += energy;
    const bool is_linked = particle >= 0 && energy >= min_linked_counts * geometry_.gain[cell];
    if (is_linked) links_.push_back({particle, cell, energy});
  }
  touched_.clear();
}

std::vector<int> EcalCells::digitise(Random& random) const {
  static const std::vector<float> noise_table = tabulate_noise();
  std::vector<int> adc(EcalGeometry::cells);
  std::uint64_t bits = 0;
  for (int cell = 0; cell < EcalGeometry::cells; ++cell, bits /= noise_values) {
    if (cell % noise_values_per_draw == 0) bits = static_cast<std::uint64_t>(random.uniform() * 0x1p52);
    const float counts = energy_[cell] / geometry_.gain[cell] + geometry_.pedestal + noise_table[bits % noise_values];
    adc[cell] = static_cast<int>(std::floor(std::clamp<float>(counts, ecal_bank::min_adc, ecal_bank::max_adc) + 0.5F));
  }
  return adc;
}

}  // namespace winnow
