#include "input/simulation/simulator.h"

#include <algorithm>

#include "device/event_model/banks/bank_types.h"
#include "host/banks/own_banks.h"
#include "host/banks/plume_bank.h"
#include "host/geometry/read_geometry.h"
#include "host/mdf/mdf_format.h"
#include "input/detector/geometry_record.h"
#include "input/generator/collisions.h"
#include "input/simulation/encoders/truth_banks.h"
#include "input/simulation/response/velo_response.h"
#include "input/simulation/transport/transport.h"

namespace winnow {
namespace {

std::unique_ptr<Conditions> read_trackers(const GeometryFiles& files) {
  auto conditions = std::make_unique<Conditions>();
  read_geometry(files, trackers(), *conditions);
  return conditions;
}

/// The ODIN bank of a physics event with both beams. Every release of Allen reads version 6.
OwnedBank odin_bank(std::uint32_t run, std::uint64_t event, Readout readout, bool is_velo_open) {
  using Words = std::vector<std::uint32_t>;
  constexpr std::uint32_t velo_open = 1 << 0;
  constexpr std::uint32_t physics = 1 << 1;
  constexpr std::uint32_t both_beams = 3;
  const std::uint32_t type = physics | (is_velo_open ? velo_open : 0);
  const auto high = static_cast<std::uint32_t>(event >> 32);
  const auto low = static_cast<std::uint32_t>(event);
  if (readout == Readout::run3)
    return {bank_type::odin, 7, 0, Words{run, type, 0, 0, 0, 0, both_beams << 12, 0, low, high}};
  return {bank_type::odin, 6, 0, Words{run, type, 0, high, low, 0, 0, 0, both_beams << 22, 0}};
}

/// PLUME banks of which only the format is real: each collision lights each channel with a fixed chance.
std::vector<OwnedBank> rough_plume_banks(std::size_t collisions, Random& random) {
  constexpr double chance_per_collision = 0.02;
  constexpr int counts_per_particle = 400;
  const auto light = [&](auto& boards) {
    for (auto& place : boards) {
      auto& board = place.emplace();
      for (int channel = 0; channel < std::ssize(board.adc); ++channel) {
        const int particles = random.poisson(chance_per_collision * static_cast<double>(collisions));
        board.over_threshold[channel] = particles > 0;
        board.adc[channel] = static_cast<float>(counts_per_particle * particles);
      }
    }
  };
  PlumeReadout plume;
  light(plume.luminosity);
  light(plume.timing);
  return plume_banks(plume);
}

std::uint32_t hash_of_process(const GeneratorSettings& settings) {
  const std::string name = settings.signal_file.empty() ? settings.process + settings.decay : "hepmc";
  return mdf::hash(std::as_bytes(std::span{name}));
}

}  // namespace

Simulator::Simulator(const GeometryFiles& files, Field field, const GeneratorSettings& settings,
                     std::uint32_t random_seed, Readout readout, Imperfections imperfections)
    : imperfections_(std::move(imperfections)),
      conditions_(read_trackers(imperfections_.true_geometry(files))),
      field_(std::move(field)),
      generator_(settings, conditions_->beamline),
      planes_(make_planes(*conditions_)),
      ut_(conditions_->ut, imperfections_.readout().of(Detector::ut)),
      scifi_(conditions_->scifi, imperfections_.readout().of(Detector::scifi)),
      outer_(files),
      geometry_record_(geometry_record(files)),
      readout_(readout),
      run_(first_run + random_seed),
      // Samples of different processes share no collision, even with the same seed.
      random_seed_(std::uint64_t{hash_of_process(settings)} << 32 | random_seed) {}

Random Simulator::random_for(std::uint64_t event, Purpose purpose) const {
  constexpr int purposes = 3;
  return Random(random_seed_, event * purposes + static_cast<int>(purpose));
}

int Simulator::pile_up_of(std::uint64_t event) const {
  return random_for(event, Purpose::pile_up).poisson(generator_.pile_up());
}

std::vector<SimulatedParticles> Simulator::collisions_of(std::uint64_t event) const {
  Random random = random_for(event, Purpose::collisions);
  std::vector<SimulatedParticles> collisions(pile_up_of(event));
  for (SimulatedParticles& particles : collisions) particles = minimum_bias_collision(random);
  return collisions;
}

std::vector<float> Simulator::ecal_energies(std::uint64_t event) const {
  Random random = random_for(event, Purpose::rest);
  SimulatedCrossing crossing = generator_.generate(collisions_of(event), {}, random);
  return outer_.ecal_energies(transport(crossing.particles, planes_, field_, random).leaving, random);
}

void Simulator::append_record(std::uint64_t event, const std::vector<SimulatedParticles>& collisions,
                              std::vector<std::byte>& out, const RecordedParticles& signal) const {
  Random random = random_for(event, Purpose::rest);
  SimulatedCrossing crossing = generator_.generate(collisions, signal, random);
  const Traces traces = transport(crossing.particles, planes_, field_, random);

  const double luminosity = generator_.pile_up() / GeneratorSettings::nominal_pile_up;
  const ReadoutFaults& faults = imperfections_.readout();
  std::vector<OwnedBank> banks{odin_bank(run_, event, readout_, imperfections_.is_velo_open()), geometry_record_};
  TrackerLinks links{read_out_velo(conditions_->velo, faults.of(Detector::velo), traces.velo, readout_, random, banks),
                     ut_.read_out(traces.ut, luminosity, readout_, random, banks),
                     scifi_.read_out(traces.scifi, luminosity, random, banks)};
  const OuterLinks outer_links = outer_.simulate(traces.leaving, faults.of(Detector::muon), random, banks);
  std::erase_if(banks, [&](const OwnedBank& bank) { return faults.is_silent(bank, conditions_->scifi); });
  if (readout_ == Readout::run3)
    std::ranges::move(rough_plume_banks(collisions.size(), random), std::back_inserter(banks));
  append_lhcb_truth(crossing, std::move(links), banks);
  append_particle_tree(crossing.particles, outer_links, banks);

  std::vector<Bank> views(banks.size());
  std::ranges::transform(banks, views.begin(), &OwnedBank::view);
  const std::vector<OwnedBank> carriers = wrap_own_banks(views);
  std::ranges::stable_sort(views, {}, &Bank::type);
  mdf::append_record(out, {.run = run_}, views);
}

}  // namespace winnow
