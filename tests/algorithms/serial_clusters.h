// Topological clustering as it is defined, with no regard for speed: the oracle of the kernels.
#pragma once

#include <cmath>
#include <map>
#include <set>
#include <vector>

#include "device/conditions/conditions.h"

namespace winnow::testing {

struct SerialClusters {
  struct Thresholds {
    float seed = 4;
    float grow = 2;
    float terminal = 0;
    float maximum = 2;
  };
  /// The significance and the cell.
  using Tag = std::pair<float, int>;

  SerialClusters(const Conditions& known, const std::vector<int>& adc, Thresholds chosen)
      : ecal(known.ecal), thresholds(chosen) {
    for (int cell = 0; cell < EcalGeometry::cells; ++cell) {
      const float measured = ecal.gain[cell] * (static_cast<float>(adc[cell]) - ecal.pedestal);
      energy.push_back(measured);
      tag.emplace_back(measured / known.ecal_noise.rms[cell], cell);
    }
    grow();
    split();
  }

  /// Floods from each seed, the highest first, so a terminal cell goes to the first cluster that touches it.
  void grow() {
    std::set<Tag, std::greater<>> seeds;
    for (const Tag& it : tag) {
      if (it.first > thresholds.seed) seeds.insert(it);
    }
    for (const auto& [significance, seed] : seeds) {
      if (!seed_of.emplace(seed, seed).second) continue;
      for (std::vector<int> open{seed}; !open.empty();) {
        const int cell = open.back();
        open.pop_back();
        for (const int other : ecal.neighbours[cell]) {
          const bool is_grower = tag[other].first > thresholds.grow;
          const bool joins =
              (is_grower || tag[other].first > thresholds.terminal) && seed_of.emplace(other, seed).second;
          if (joins && is_grower) open.push_back(other);
        }
      }
    }
  }

  std::vector<int> neighbours_in_cluster(int cell) const {
    std::vector<int> found;
    for (const int other : ecal.neighbours[cell]) {
      if (other != cell && seed_of.contains(other) && seed_of.at(other) == seed_of.at(cell)) found.push_back(other);
    }
    return found;
  }

  void split() {
    std::map<int, std::set<int>> wave;
    for (const auto& [cell, seed] : seed_of) {
      bool is_maximum = tag[cell].first > thresholds.maximum || cell == seed;
      for (const int other : neighbours_in_cluster(cell)) is_maximum = is_maximum && tag[cell] > tag[other];
      if (is_maximum) wave[cell] = {cell};
    }
    while (!wave.empty()) {
      maxima_of.insert(wave.begin(), wave.end());
      std::map<int, std::set<int>> next;
      for (const auto& [cell, maxima] : wave) {
        for (const int other : neighbours_in_cluster(cell)) {
          if (maxima_of.contains(other)) continue;
          next[other].insert(maxima.begin(), maxima.end());
          while (next[other].size() > 2) next[other].erase(*next[other].rbegin());
        }
      }
      wave = next;
    }
  }

  /// By maximum and then by cell.
  std::map<int, std::map<int, double>> shares(double shower_size) const {
    std::map<int, std::array<double, 3>> cores;  // the energy, and its moments in x and y
    for (const auto& [cell, maxima] : maxima_of) {
      if (maxima.size() > 1) continue;
      auto& [sum, x, y] = cores[*maxima.begin()];
      sum += energy[cell];
      x += energy[cell] * ecal.cell[cell].x;
      y += energy[cell] * ecal.cell[cell].y;
    }
    std::map<int, std::map<int, double>> all;
    for (const auto& [cell, maxima] : maxima_of) {
      const auto claim = [&, &centre = ecal.cell[cell]](int maximum) {
        const auto& [sum, x, y] = cores.at(maximum);
        return sum * std::exp(-std::hypot(centre.x - x / sum, centre.y - y / sum) / shower_size);
      };
      double claims = 0;
      for (const int maximum : maxima) claims += claim(maximum);
      for (const int maximum : maxima) all[maximum][cell] = energy[cell] * claim(maximum) / claims;
    }
    return all;
  }

  const EcalGeometry& ecal;
  Thresholds thresholds;
  std::vector<double> energy;
  std::vector<Tag> tag;
  // By cell.
  std::map<int, int> seed_of;
  std::map<int, std::set<int>> maxima_of;
};

}  // namespace winnow::testing
