#include "input/generator/hepmc_reader.h"

#include <fmt/format.h>

#include <stdexcept>

#if defined(WINNOW_HEPMC)
#include <HepMC3/GenEvent.h>
#include <HepMC3/GenParticle.h>
#include <HepMC3/GenVertex.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "input/generator/decays.h"
#include "input/generator/hepmc_file.h"
#include "input/generator/particle_data.h"

namespace winnow {
namespace {

bool is_physical(const HepMC3::ConstGenParticlePtr& particle) {
  return particle->status() == undecayed || particle->status() == decayed;
}

struct Converter {
  /// The limit on a momentum in MeV or a position in mm: far beyond the beam's energy and the size of the cavern.
  static constexpr double largest_value = 1e9;
  static constexpr int max_generations = 100;
  static constexpr int heaviest_quark = 6;
  static constexpr int gluon = 21;

  /// Where the beams meet, in the file's coordinates.
  HepMC3::FourVector collision;
  bool keeps_all_decays;
  RecordedParticles particles;
  std::set<int> seen;

  static Vector3d checked(const HepMC3::FourVector& vector) {
    const Vector3d result{vector.x(), vector.y(), vector.z()};
    if (!(result.length() < largest_value && std::abs(vector.t()) < 1e6 * largest_value))
      throw std::runtime_error("a momentum or a position is out of range");
    return result;
  }

  /// The first physical descendants, through any of the generator's own entries that have not been seen.
  std::vector<HepMC3::ConstGenParticlePtr> daughters_of(const HepMC3::ConstGenParticlePtr& particle) {
    std::vector<HepMC3::ConstGenParticlePtr> found = particle->children();
    for (std::size_t next = 0; next < found.size(); ++next) {
      if (!is_physical(found[next]) && seen.insert(found[next]->id()).second)
        std::ranges::copy(found[next]->children(), std::back_inserter(found));
    }
    std::erase_if(found, std::not_fn(is_physical));
    return found;
  }

  void add(const HepMC3::ConstGenParticlePtr& particle, int mother, int generation) {
    if (!seen.insert(particle->id()).second) return;
    if (generation > max_generations) throw std::runtime_error("a chain of decays has no end");
    const int index = static_cast<int>(particles.size());
    const int pid = particle->pid();
    if (particle->status() == undecayed && (pid == gluon || (pid != 0 && std::abs(pid) <= heaviest_quark)))
      throw std::runtime_error("an event ends in partons; shower and hadronise it first");
    const bool is_ours_to_decay = !keeps_all_decays && find_particle_data(pid) != nullptr && !is_short_lived(pid);
    const bool has_decayed = particle->status() == decayed && particle->end_vertex() && !is_ours_to_decay;
    const HepMC3::FourVector origin = particle->production_vertex()->position() - collision;
    particles.push_back({{pid, checked(origin), checked(particle->momentum()), mother, 0, false, has_decayed},
                         particle->momentum().e(),
                         origin.t()});
    if (!has_decayed) return;
    for (const auto& daughter : daughters_of(particle)) add(daughter, index, generation + 1);
  }
};

/// The numbers of the entries that descend from a physical particle, by whatever way.
std::set<int> descendants_in(const HepMC3::GenEvent& event) {
  std::set<int> found;
  std::vector<HepMC3::ConstGenParticlePtr> waiting;
  std::ranges::copy_if(event.particles(), std::back_inserter(waiting), is_physical);
  for (std::size_t next = 0; next < waiting.size(); ++next) {
    for (const auto& child : waiting[next]->children()) {
      if (found.insert(child->id()).second) waiting.push_back(child);
    }
  }
  return found;
}

/// The collision point: where a beam particle ends, or else the first vertex.
HepMC3::FourVector collision_in(const HepMC3::GenEvent& event) {
  for (const auto& particle : event.particles()) {
    if (particle->status() == beam && particle->end_vertex()) return particle->end_vertex()->position();
  }
  // A lone decay has no collision, and its first vertex is where it ends.
  const bool is_lone_decay = !event.particles().empty() && event.particles().front()->status() == decayed &&
                             event.particles().front()->production_vertex()->id() == 0;
  return event.vertices().empty() || is_lone_decay ? event.event_pos() : event.vertices().front()->position();
}

}  // namespace

struct HepMcReader::Source {
  explicit Source(std::string name) : path(std::move(name)) {}

  std::string path;
  HepMcFile file{path};
  int collisions = 0;
};

HepMcReader::HepMcReader(const std::string& path) : source_(std::make_unique<Source>(path)) {}

RecordedParticles HepMcReader::read(bool keeps_all_decays) {
  const auto fail = [&](std::string_view cause) {
    throw std::runtime_error(fmt::format("{}: after {} collisions, {}", source_->path, source_->collisions, cause));
  };
  HepMC3::GenEvent event;
  bool has_event = false;
  try {
    has_event = source_->file.read(event);
  } catch (const std::exception& error) {
    fail(fmt::format("it is damaged: {}", error.what()));
  }
  if (!has_event) fail("the file has run out");
  event.set_units(HepMC3::Units::MEV, HepMC3::Units::MM);

  Converter converter{collision_in(event), keeps_all_decays};
  const std::set<int> descendants = descendants_in(event);
  try {
    for (const HepMC3::ConstGenParticlePtr& particle : std::as_const(event).particles()) {
      if (is_physical(particle) && particle->production_vertex() && !descendants.contains(particle->id()))
        converter.add(particle, SimulatedParticle::no_mother, 0);
    }
  } catch (const std::runtime_error& error) {
    fail(error.what());
  }
  ++source_->collisions;
  return std::move(converter.particles);
}

#else

namespace winnow {

struct HepMcReader::Source {};

HepMcReader::HepMcReader(const std::string& path) {
  throw std::runtime_error(fmt::format("cannot read {}: this build lacks HepMC3; install it and build again", path));
}

RecordedParticles HepMcReader::read(bool /*keeps_all_decays*/) { return {}; }

#endif

HepMcReader::~HepMcReader() = default;

}  // namespace winnow
