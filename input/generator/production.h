// The momenta with which particles come out of a proton-proton collision at 14 TeV.
#pragma once

#include <array>

#include "input/random.h"
#include "input/vector3d.h"

namespace winnow {

Vector3d momentum_from(double pt, double rapidity, double phi, double mass);

/// A light hadron's pT. `hardness` is 1 on average, and higher in busy collisions.
double draw_soft_pt(double mass, double rapidity, double hardness, Random& random);
double draw_soft_rapidity(Random& random);

/// The production spectrum of a heavy particle. dN/dpT ∝ pT / (1 + pT² / scale²)^power, and the rapidity is Gaussian.
struct HardSpectrum {
  double pt_scale;  // MeV
  double pt_power;
  double rapidity_width;

  double draw_pt(Random& random) const;
  Vector3d draw(double mass, Random& random) const;
  /// The two hadrons of a quark pair, which are near in rapidity.
  std::array<Vector3d, 2> draw_pair(double mass, Random& random) const;
};

// Spectra that give the mean pT and the forward shares that LHCb has measured at 13 TeV.
inline constexpr HardSpectrum charm_spectrum{2900, 3.2, 3.3};
inline constexpr HardSpectrum beauty_spectrum{7400, 3.2, 2.5};
inline constexpr HardSpectrum charmonium_spectrum{4200, 3.8, 3.1};
inline constexpr HardSpectrum bottomonium_spectrum{8500, 3.3, 2.7};
inline constexpr HardSpectrum z_spectrum{7500, 1.7, 2.2};

}  // namespace winnow
