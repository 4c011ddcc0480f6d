#include "input/generator/hepmc_reader.h"

#include <fmt/format.h>

#include <stdexcept>

#if defined(WINNOW_HEPMC)
#include <HepMC3/GenEvent.h>
#include <HepMC3/GenParticle.h>
#include <HepMC3/GenVertex.h>
#include <HepMC3/ReaderAscii.h>
#include <HepMC3/ReaderAsciiHepMC2.h>
#include <HepMC3/ReaderHEPEVT.h>
#include <HepMC3/ReaderLHEF.h>
#include <HepMC3/Setup.h>

#include <algorithm>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filter/zstd.hpp>
#include <boost/iostreams/filtering_stream.hpp>
#include <fstream>
#include <functional>
#include <set>
#include <system_error>
#include <utility>

#include "input/generator/decays.h"
#include "input/generator/particle_data.h"

namespace winnow {
namespace {

enum Status { undecayed = 1, decayed = 2, beam = 4 };

/// Whether the entry is a real particle. A generator's own record of partons and strings has other statuses.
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

/// No text format starts with the first byte of a compressed file.
void unpack_into(boost::iostreams::filtering_istream& text, std::istream& file) {
  namespace io = boost::iostreams;
  const int first = file.peek();
  if (first == 0x1F) text.push(io::gzip_decompressor());
  if (first == 'B') text.push(io::bzip2_decompressor());
  if (first == 0xFD) text.push(io::lzma_decompressor());
  if (first == 0x28) text.push(io::zstd_decompressor());
  text.push(file);
}

/// Null for a text of no known format. HepMC3's `deduce_reader` would print to standard output, where events may go.
std::unique_ptr<HepMC3::Reader> reader_of(std::istream& text) {
  const int first = (text >> std::ws).peek();
  if (first == '<') return std::make_unique<HepMC3::ReaderLHEF>(text);
  if (first == 'E') return std::make_unique<HepMC3::ReaderHEPEVT>(text);
  for (std::string line; (text >> std::ws).peek() == 'H' && std::getline(text, line);) {
    if (line.starts_with("HepMC::Asciiv3")) return std::make_unique<HepMC3::ReaderAscii>(text);
    if (line.starts_with("HepMC::IO_GenEvent")) return std::make_unique<HepMC3::ReaderAsciiHepMC2>(text);
  }
  return nullptr;
}

}  // namespace

struct HepMcReader::Source {
  explicit Source(std::string name) : path(std::move(name)) {}

  std::string path;
  std::ifstream file{path, std::ios::binary};
  boost::iostreams::filtering_istream text;
  std::unique_ptr<HepMC3::Reader> reader;
  int collisions = 0;
};

HepMcReader::HepMcReader(const std::string& path) {
  HepMC3::Setup::set_print_errors(false);
  HepMC3::Setup::set_print_warnings(false);
  HepMC3::Setup::set_debug_level(0);
  source_ = std::make_unique<Source>(path);
  if (!source_->file) throw std::system_error(errno, std::generic_category(), "cannot open " + path);
  unpack_into(source_->text, source_->file);
  try {
    source_->reader = reader_of(source_->text);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{} is damaged: {}", path, error.what()));
  }
  if (source_->text.bad()) throw std::runtime_error(path + " is damaged: it cannot be unpacked");
  if (!source_->reader) throw std::runtime_error(path + " is not a text file of HepMC3, HepMC2, HEPEVT or LHEF");
}

RecordedParticles HepMcReader::read(bool keeps_all_decays) {
  const auto fail = [&](std::string_view cause) {
    throw std::runtime_error(fmt::format("{}: after {} collisions, {}", source_->path, source_->collisions, cause));
  };
  HepMC3::GenEvent event;
  std::istream& text = source_->text;
  const bool has_ended = (text >> std::ws).eof() && !text.bad();
  HepMC3::Reader& reader = *source_->reader;
  bool is_read = false;
  try {
    // The reader of LHEF returns false after a success too.
    is_read = !has_ended && (reader.read_event(event) || !reader.failed()) && !text.bad();
  } catch (const std::runtime_error& error) {
    fail(fmt::format("it is damaged: {}", error.what()));
  }
  if (!is_read || event.particles().empty()) {
    // Since HepMC 3.3, the reader of LHEF fails at the end of a sound file.
    const bool may_end_here = is_read || (dynamic_cast<HepMC3::ReaderLHEF*>(&reader) != nullptr && !text.bad());
    fail(has_ended || (may_end_here && text.eof()) ? "the file has run out" : "it is damaged");
  }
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
