#include "input/generator/hepmc_file.h"

#include <HepMC3/GenParticle.h>
#include <HepMC3/GenVertex.h>
#include <HepMC3/LHEF.h>
#include <HepMC3/ReaderAscii.h>
#include <HepMC3/ReaderAsciiHepMC2.h>
#include <HepMC3/ReaderHEPEVT.h>
#include <HepMC3/Setup.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filter/zstd.hpp>
#include <boost/iostreams/filtering_stream.hpp>
#include <fstream>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <system_error>

namespace winnow {
namespace {

enum class HepMcFormat { unknown, hepmc3, hepmc2, hepevt, les_houches };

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

/// Skips XML's declaration and comments, which the reader of LHEF does not expect.
void skip_prolog(std::istream& text) {
  for (std::string tag; (text >> std::ws).peek() == '<';) {
    text.get();
    const int kind = text.peek();
    text.unget();
    if (kind != '?' && kind != '!') return;
    while (std::getline(text, tag, '>') && kind == '!' && !tag.ends_with("--")) continue;
  }
}

/// Reads up to the first event, or for LHEF up to its opening tag. HepMC3's `deduce_reader` would print to standard
/// output, where events may go.
HepMcFormat format_of(std::istream& text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.peek() == static_cast<unsigned char>(byte_order_mark[0])) text.ignore(byte_order_mark.size());
  skip_prolog(text);
  if (text.peek() == '<') return HepMcFormat::les_houches;
  if (text.peek() == 'E') return HepMcFormat::hepevt;
  for (std::string line; (text >> std::ws).peek() == 'H' && std::getline(text, line);) {
    if (line.starts_with("HepMC::Asciiv3")) return HepMcFormat::hepmc3;
    if (line.starts_with("HepMC::IO_GenEvent")) return HepMcFormat::hepmc2;
  }
  return HepMcFormat::unknown;
}

/// The word at `place` as a number, counted from 0. It is 0 if there is none.
std::int64_t count_in(const std::string& line, int place) {
  std::istringstream words(line);
  for (std::string word; place > 0; --place) words >> word;
  int count = 0;
  words >> count;
  return count;
}

/// Copies the lines up to the start of the next event but one, and tells whether they hold an event. It counts the
/// particles, since HepMC3's readers overlook some missing ones, and report others on standard output.
bool copy_event(std::istream& text, HepMcFormat format, std::ostream& copy) {
  constexpr int particles_of_event = 3;
  constexpr int vertices_of_event = 8;
  constexpr int orphans_of_vertex = 7;
  constexpr int products_of_vertex = 8;
  const bool is_hepmc2 = format == HepMcFormat::hepmc2;
  bool has_event = false;
  std::int64_t missing_particles = 0;
  std::int64_t missing_vertices = 0;
  for (std::string line; !(has_event && text.peek() == 'E') && std::getline(text, line);) {
    copy << line << '\n';
    has_event = has_event || line.starts_with('E');
    if (line.starts_with('E') && format == HepMcFormat::hepmc3) missing_particles = count_in(line, particles_of_event);
    if (line.starts_with('E') && is_hepmc2) missing_vertices = count_in(line, vertices_of_event);
    if (line.starts_with('V') && is_hepmc2) {
      missing_particles += count_in(line, orphans_of_vertex) + count_in(line, products_of_vertex);
      --missing_vertices;
    }
    if (line.starts_with('P')) --missing_particles;
  }
  if (missing_particles != 0 || missing_vertices != 0)
    throw std::runtime_error("an event has not as many particles or vertices as it says");
  return has_event;
}

/// HepMC3's own conversion takes the first two particles for the beams, whatever they are.
void convert_les_houches(const LHEF::HEPEUP& record, HepMC3::GenEvent& event) {
  constexpr int incoming = -1;
  const int status_of_incoming = std::ranges::count(record.ISTUP, incoming) == 1 ? decayed : beam;
  for (int index = 0; index < record.NUP; ++index) {
    const std::vector<double>& momentum = record.PUP[index];
    const auto particle = std::make_shared<HepMC3::GenParticle>(
        HepMC3::FourVector(momentum[0], momentum[1], momentum[2], momentum[3]), static_cast<int>(record.IDUP[index]),
        record.ISTUP[index] == incoming ? status_of_incoming : record.ISTUP[index]);
    event.add_particle(particle);

    const auto [first, last] = record.MOTHUP[index];
    if (first == 0) continue;
    if (first < 0 || std::max(first, last) > index) throw std::runtime_error("a particle comes before its mother");
    HepMC3::GenVertexPtr vertex = event.particles()[first - 1]->end_vertex();
    if (!vertex) event.add_vertex(vertex = std::make_shared<HepMC3::GenVertex>());
    for (int number = first; number <= std::max(first, last); ++number) {
      const HepMC3::GenParticlePtr mother = event.particles()[number - 1];
      if (!mother->end_vertex()) vertex->add_particle_in(mother);
    }
    vertex->add_particle_out(particle);
  }
}

}  // namespace

struct HepMcFile::Streams {
  std::ifstream file;
  boost::iostreams::filtering_istream text;
  HepMcFormat format = HepMcFormat::unknown;
  std::stringstream one_event;
  std::unique_ptr<HepMC3::Reader> reader;  // of `one_event`
  std::unique_ptr<LHEF::Reader> les_houches;
};

HepMcFile::HepMcFile(const std::string& path) : streams_(std::make_unique<Streams>()) {
  HepMC3::Setup::set_print_errors(false);
  HepMC3::Setup::set_print_warnings(false);
  HepMC3::Setup::set_debug_level(0);
  auto& [file, text, format, one_event, reader, les_houches] = *streams_;
  file.open(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot open " + path);
  unpack_into(text, file);
  format = format_of(text);
  if (text.bad()) throw std::runtime_error(path + " is damaged: it cannot be unpacked");
  if (format == HepMcFormat::unknown)
    throw std::runtime_error(path + " is not a text file of HepMC3, HepMC2, HEPEVT or LHEF");
  if (format == HepMcFormat::hepmc3) reader = std::make_unique<HepMC3::ReaderAscii>(one_event);
  if (format == HepMcFormat::hepmc2) reader = std::make_unique<HepMC3::ReaderAsciiHepMC2>(one_event);
  if (format == HepMcFormat::hepevt) reader = std::make_unique<HepMC3::ReaderHEPEVT>(one_event);
  try {
    if (format == HepMcFormat::les_houches) les_houches = std::make_unique<LHEF::Reader>(text);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{} is damaged: {}", path, error.what()));
  }
}

HepMcFile::~HepMcFile() = default;

bool HepMcFile::read(HepMC3::GenEvent& event) {
  auto& [file, text, format, one_event, reader, les_houches] = *streams_;
  one_event = std::stringstream();
  const bool has_event = les_houches ? les_houches->readEvent() : copy_event(text, format, one_event);
  if (text.bad()) throw std::runtime_error("it cannot be unpacked");
  if (!has_event) {
    if (les_houches && les_houches->outsideBlock.find("</LesHouchesEvents>") == std::string::npos)
      throw std::runtime_error("its end is missing");
    return false;
  }
  if (les_houches) convert_les_houches(les_houches->hepeup, event);
  if ((reader && !reader->read_event(event)) || event.particles().empty())
    throw std::runtime_error("an event cannot be read");
  return true;
}

}  // namespace winnow
