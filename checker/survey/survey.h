// What a sample looks like before any reconstruction, beside LHCb's full simulation of minimum bias.
#pragma once

#include <map>
#include <string>

#include "checker/statistics/figures.h"
#include "checker/statistics/residuals.h"
#include "device/event_model/ecal_digits.h"

namespace winnow::checker {

struct DecodedEvent {
  VeloHits velo;
  UtHits ut;
  ScifiHits scifi;
  MuonHits muon;
  EcalDigits ecal;
  const Conditions& conditions;
};

class Survey {
 public:
  explicit Survey(Extrapolator extrapolate) : extrapolate_(std::move(extrapolate)) {}

  /// Throws std::runtime_error if the event's truth is absent or bad.
  void add(std::span<const Bank> banks, const DecodedEvent& hits);

  /// The comparison as a Markdown table.
  std::string table() const;

 private:
  void count_hits(const DecodedEvent& hits);
  void count_particle(const TrueParticle& particle);
  void count_sources(const std::string& detector, int hits, std::span<const TrueParticle> particles, Tracker tracker);
  void measure_residuals(const TrueParticle& particle, const HitPlaces& places, const Conditions& conditions);

  Extrapolator extrapolate_;
  int events_ = 0;
  // The sums and the distributions, by the name of their row.
  std::map<std::string, double> sums_;
  std::map<std::string, Distribution> distributions_;
};

}  // namespace winnow::checker
