#include "host/truth/particle_tree.h"

#include "device/event_model/banks/bank_types.h"
#include "host/banks/own_banks.h"
#include "host/truth/truth_stream.h"

namespace winnow {
namespace {

constexpr std::size_t particle_bytes = 41;

// Links are stored as they lie in memory.
static_assert(sizeof(TreeEcalLink) == 12 && sizeof(TreeMuonLink) == 8);

template <class Link>
void put_links(std::vector<std::byte>& stream, const std::vector<Link>& links) {
  put(stream, static_cast<std::uint32_t>(links.size()));
  for (const Link& link : links) put(stream, link);
}

template <class Link>
std::vector<Link> read_links(TruthStream& stream) {
  std::vector<Link> links(stream.read_count(sizeof(Link)));
  for (Link& link : links) link = stream.read<Link>();
  return links;
}

}  // namespace

std::vector<std::byte> encode_particle_tree(const ParticleTree& tree) {
  std::vector<std::byte> stream;
  put(stream, static_cast<std::uint32_t>(tree.particles.size()));
  for (const TreeParticle& p : tree.particles) {
    put(stream, p.key, p.mother_key, p.pid, p.collision, p.charge, p.is_signal, p.has_decayed, p.origin, p.momentum);
  }
  put_links(stream, tree.ecal_links);
  put_links(stream, tree.muon_links);
  return stream;
}

std::optional<ParticleTree> read_particle_tree(std::span<const Bank> banks) {
  using Triple = std::array<float, 3>;
  std::vector<Bank> own(banks.size());
  std::ranges::transform(banks, own.begin(), unwrapped);
  TruthStream stream(own, bank_type::particle_tree, particle_tree_version, "decay trees");
  if (stream.is_absent()) return std::nullopt;
  ParticleTree tree;
  tree.particles.resize(stream.read_count(particle_bytes));
  for (TreeParticle& particle : tree.particles) {
    particle = {.key = stream.read<std::int32_t>(),
                .mother_key = stream.read<std::int32_t>(),
                .pid = stream.read<std::int32_t>(),
                .collision = stream.read<std::uint16_t>(),
                .charge = stream.read<std::int8_t>(),
                .is_signal = stream.read_flag(),
                .has_decayed = stream.read_flag(),
                .origin = stream.read<Triple>(),
                .momentum = stream.read<Triple>()};
  }
  tree.ecal_links = read_links<TreeEcalLink>(stream);
  tree.muon_links = read_links<TreeMuonLink>(stream);
  stream.expect_end();
  return tree;
}

}  // namespace winnow
