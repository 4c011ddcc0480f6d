// Where a particle showers in the ECAL, and what the cells there hold.
#pragma once

#include <array>

#include "device/event_model/ecal_digits.h"
#include "device/event_model/units.h"
#include "device/primitives/math.h"

namespace winnow {

struct Impact {
  Floats x;
  Floats y;
  Ints cell;  // or `none`
};

/// Where a particle on the line x = x0 + tx·z, y = y0 + ty·z showers.
WINNOW_DEVICE inline Impact impact_of(const EcalGeometry& ecal, Floats x0, Floats y0, Floats tx, Floats ty) {
  const Floats z = ecal.shower_z(fma(ty, Floats{ecal.front.z_at_y0}, y0));
  const Floats x = fma(tx, z, x0);
  const Floats y = fma(ty, z, y0);
  return {x, y, ecal.cell_at(x, y, z)};
}

/// The struck cell, then the rest of the 2×2 that are nearest to the impact, and then the rest of the 3×3.
template <int Count>
struct CellsAround {
  static constexpr int nearest = 4;

  /// The energy of each cell. It is 0 where there is no cell, or where a larger one comes again.
  std::array<Floats, Count> energy;
  // The position of each cell's centre relative to the impact, in units of `size`.
  std::array<Floats, Count> dx;
  std::array<Floats, Count> dy;
  Floats size;

  WINNOW_DEVICE CellsAround(const EcalGeometry& ecal, const EcalDigits& digits, const Impact& impact) {
    const auto struck = gather_records(ecal.cell, max(impact.cell, Ints{0}));
    size = struck[2];
    const Floats step_x = with_sign_of(size, impact.x - struck[0]);
    const Floats step_y = with_sign_of(size, impact.y - struck[1]);
    const Floats z = ecal.shower_z(impact.y);
    const std::array<float, 9> steps_x{0, 1, 0, 1, -1, -1, 0, 1, -1};
    const std::array<float, 9> steps_y{0, 0, 1, 1, 0, 1, -1, -1, -1};

    std::array<Ints, Count> cells;
    WINNOW_UNROLL
    for (int place = 0; place < Count; ++place) {
      const Floats x = fma(step_x, steps_x[place], impact.x);
      const Floats y = fma(step_y, steps_y[place], impact.y);
      cells[place] = place == 0 ? impact.cell : ecal.cell_at(x, y, z);
      Mask counts = impact.cell != none && cells[place] != none;
      WINNOW_UNROLL
      for (int earlier = 0; earlier < place; ++earlier) counts = counts && cells[earlier] != cells[place];
      const Ints cell = max(cells[place], Ints{0});
      energy[place] = select(counts, ecal.energy(gather(digits.adc, cell), gather(ecal.gain, cell)), Floats{0.F});
      dx[place] = fma(step_x, steps_x[place], struck[0] - impact.x) / size;
      dy[place] = fma(step_y, steps_y[place], struck[1] - impact.y) / size;
    }
  }

  WINNOW_DEVICE Floats sum(int count) const {
    Floats total = 0.F;
    WINNOW_UNROLL
    for (int place = 0; place < Count; ++place) total += place < count ? energy[place] : Floats{0.F};
    return total;
  }
};

}  // namespace winnow
