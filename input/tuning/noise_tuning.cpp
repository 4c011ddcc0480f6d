#include "input/tuning/noise_tuning.h"

#include <cmath>

namespace winnow {

EcalNoise tune_ecal_noise(const Simulator& simulator, const EcalGeometry& ecal, int events) {
  std::vector<double> squares(EcalGeometry::cells);
  for (int event = 1; event <= events; ++event) {
    for (int cell = 0; const double energy : simulator.ecal_energies(event)) squares[cell++] += energy * energy;
  }

  EcalNoise noise{};
  for (int cell = 0; cell < EcalGeometry::cells; ++cell) {
    const EcalGeometry::Cell& own = ecal.cell[cell];
    double sum = 0;
    int count = 0;
    for (const float x : {own.x, -own.x}) {
      for (const float y : {own.y, -own.y}) {
        const int image = ecal.cell_at(x, y, ecal.shower_maximum.z(y));
        for (const int other : ecal.neighbours[image != none ? image : cell]) {
          if (ecal.cell[other].size != own.size) continue;
          sum += squares[other];
          ++count;
        }
      }
    }
    // Rounding to whole MeV keeps the file short.
    noise.rms[cell] = static_cast<float>(std::max(std::round(std::sqrt(sum / std::max(count, 1) / events)), 1.));
  }
  return noise;
}

}  // namespace winnow
