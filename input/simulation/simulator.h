// From collisions to a record of raw banks with their truth.
#pragma once

#include <memory>

#include "input/field/propagation.h"
#include "input/generator/generator.h"
#include "input/simulation/imperfections/imperfections.h"
#include "input/simulation/outer_detectors.h"
#include "input/simulation/response/scifi_response.h"
#include "input/simulation/response/ut_response.h"
#include "input/simulation/transport/material.h"

namespace winnow {

/// Threads may share one. An event depends on the settings, the random seed and its number, and on nothing else.
class Simulator {
 public:
  /// A sample's run number is its random seed plus this, so it is never 0.
  static constexpr std::uint32_t first_run = 1'000'000;

  /// The events record `files` as their geometry, whatever the imperfections.
  Simulator(const GeometryFiles& files, Field field, const GeneratorSettings& settings, std::uint32_t random_seed,
            Readout readout, Imperfections imperfections = {});

  /// The number of proton-proton collisions in an event, besides the signal's.
  int pile_up_of(std::uint64_t event) const;
  /// The event's `pile_up_of` collisions, from the built-in model.
  std::vector<SimulatedParticles> collisions_of(std::uint64_t event) const;

  /// `signal` is the event of the signal's file, if there is one.
  void append_record(std::uint64_t event, const std::vector<SimulatedParticles>& collisions,
                     std::vector<std::byte>& out, const RecordedParticles& signal = {}) const;

  /// What each cell of the ECAL reads in a crossing, in MeV. There must be an ECAL.
  std::vector<float> ecal_energies(std::uint64_t event) const;

 private:
  enum class Purpose { pile_up, collisions, rest };

  Random random_for(std::uint64_t event, Purpose purpose) const;

  Imperfections imperfections_;
  /// Of the detector as it really stands.
  std::unique_ptr<const Conditions> conditions_;
  Field field_;
  Generator generator_;
  std::vector<Plane> planes_;
  UtResponse ut_;
  ScifiResponse scifi_;
  OuterDetectors outer_;
  OwnedBank geometry_record_;
  Readout readout_;
  std::uint32_t run_;
  std::uint64_t random_seed_;
};

}  // namespace winnow
