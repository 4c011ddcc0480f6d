#include "checker/truth/truth.h"

#include <stdexcept>

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/lhcb_id.h"
#include "host/truth/truth_stream.h"

namespace winnow::checker {
namespace {

/// Nothing in a file says whether its tags are old or new, so each list gets the tag of its detector.
std::vector<std::uint32_t> read_hits(TruthStream& stream, std::uint32_t tag) {
  std::vector<std::uint32_t> ids(stream.read_count(sizeof(std::uint32_t)));
  for (std::uint32_t& id : ids) id = tag | (stream.read<std::uint32_t>() & lhcb_id::channel_mask);
  return ids;
}

TrueParticle read_particle(TruthStream& stream) {
  TrueParticle particle{};
  particle.key = stream.read<std::int32_t>();
  particle.pid = stream.read<std::int32_t>();
  particle.p = stream.read<float>();
  particle.pt = stream.read<float>();
  particle.eta = stream.read<float>();
  particle.phi = stream.read<float>();
  particle.origin = stream.read<std::array<float, 3>>();
  particle.is_long = stream.read_flag();
  stream.skip<std::uint8_t>();  // downstream
  particle.has_velo = stream.read_flag();
  particle.has_ut = stream.read_flag();
  particle.has_scifi = stream.read_flag();
  particle.from_b = stream.read_flag();
  stream.skip<std::uint8_t>();  // from charm
  particle.from_strange = stream.read_flag();
  particle.from_signal = stream.version() >= 2 && stream.read_flag();
  particle.mother_key = stream.read<std::int32_t>();
  particle.mother_pid = stream.read<std::int32_t>();
  stream.skip<std::int32_t, std::int32_t, float, float>();  // the heavy ancestor's key, pid, pt and decay time
  particle.charge = stream.read<float>();
  stream.skip<std::uint32_t>();                                            // the number of primary vertices
  if (stream.version() >= 3) stream.skip<std::array<std::uint32_t, 3>>();  // the event's hits in each tracker
  particle.lhcb_ids = {read_hits(stream, lhcb_id::velo_tag), read_hits(stream, lhcb_id::ut_tag),
                       read_hits(stream, lhcb_id::scifi_tag)};
  return particle;
}

}  // namespace

std::vector<TrueParticle> read_true_particles(std::span<const Bank> banks) {
  constexpr int newest_version = 3;
  constexpr std::size_t min_particle_bytes = 88;
  TruthStream stream(banks, bank_type::truth_particles, newest_version, "particles");
  if (stream.is_absent()) throw std::runtime_error("the event has no truth banks to check against");
  std::vector<TrueParticle> particles(stream.read_count(min_particle_bytes));
  for (TrueParticle& particle : particles) particle = read_particle(stream);
  stream.expect_end();
  return particles;
}

std::vector<TrueVertex> read_true_vertices(std::span<const Bank> banks) {
  constexpr int newest_version = 1;
  constexpr std::size_t vertex_bytes = 28;
  TruthStream stream(banks, bank_type::truth_vertices, newest_version, "vertices");
  if (stream.is_absent()) return {};
  std::vector<TrueVertex> vertices(stream.read_count(vertex_bytes));
  for (TrueVertex& vertex : vertices) {
    vertex = {stream.read<std::int32_t>(), stream.read<double>(), stream.read<double>(), stream.read<double>()};
  }
  stream.expect_end();
  return vertices;
}

}  // namespace winnow::checker
