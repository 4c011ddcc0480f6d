#include "integration/training/labels.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

#include "checker/truth/signal.h"
#include "checker/truth/track_owners.h"
#include "checker/truth/true_photons.h"
#include "checker/validators/vertex_tally.h"
#include "device/event_model/calo.h"
#include "device/event_model/particles.h"
#include "device/event_model/pdg.h"
#include "device/event_model/seeds.h"
#include "host/system/text.h"
#include "host/system/usage_error.h"
#include "stream/objects/object_columns.h"

namespace winnow {
namespace {

using Examples = std::vector<Example>;
using Tracks = std::vector<ReconstructedTrack>;

/// The table that the rows of some features are about: the one that they follow, or else the one that they link to.
int subject_of(const Sequence& sequence, int features) {
  const Buffer& buffer = sequence.buffers[features];
  if (buffer.rows != features) return buffer.rows;
  return buffer.links.size() == 1 ? sequence.buffers[buffer.links.begin()->second].rows : none;
}

/// The number of a quark in PDG codes.
enum Flavour { any_flavour = 0, charm = 4, beauty = 5 };

/// Whether that is the heaviest quark of a hadron. A τ comes from a Ds, and flies as far as charm does.
bool has_flavour(int pid, Flavour flavour) {
  constexpr int first_code_of_no_hadron = 1'000'000;
  const int code = std::abs(pid);
  const int heaviest = code == pdg::tau                 ? charm
                       : code < first_code_of_no_hadron ? std::max(code / 1000 % 10, code / 100 % 10)
                                                        : 0;
  return flavour == any_flavour || heaviest == flavour;
}

struct Labeller {
  const EventResult& result;
  const ReconstructedEvent& event;
  const checker::EventTruth& truth;
  RawEvent banks;
  int features;
  int subject = subject_of(result.sequence, features);
  /// For each row of the features, that of the subject.
  std::vector<int> rows = subject_rows();

  std::vector<std::uint32_t> words_of(std::string_view name) const {
    std::vector<std::uint32_t> words;
    for (const ObjectColumn& column : all_columns_of(result.sequence, features)) {
      for (int row = 0; column.source->column == name && row < column.rows_in(result); ++row)
        words.push_back(column.word_in(result, row));
    }
    return words;
  }

  std::vector<int> subject_rows() const {
    const Buffer& buffer = result.sequence.buffers[features];
    if (buffer.rows == features && !buffer.links.empty()) {
      const std::vector<std::uint32_t> words = words_of(buffer.links.begin()->first);
      return {words.begin(), words.end()};
    }
    std::vector<int> all(result.slots[features].size);
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

  /// `label_of(subject's row)` gives an optional number.
  template <class LabelOf>
  Examples labelled(LabelOf label_of) const {
    Examples examples;
    for (int row = 0; row < std::ssize(rows); ++row) {
      if (rows[row] == none) continue;
      if (const std::optional<double> label = label_of(rows[row])) examples.push_back({*label, row});
    }
    return examples;
  }

  Examples is_true() const {
    const Tracks tracks = collect_tracks(result, subject);
    const checker::Matching matching = truth.matcher.match(tracks, tracks.at(0).type);
    return labelled([&](int track) -> std::optional<double> {
      if (matching.tracks.at(track).is_malformed) return std::nullopt;
      return matching.tracks[track].is_ghost ? 0 : 1;
    });
  }

  /// By the most of the particles that a track matches. So a hadron that decays to a muon in flight counts as a hadron.
  template <auto Has>
  Examples by_majority() const {
    const Tracks tracks = collect_tracks(result, subject);
    const checker::Matching matching = truth.matcher.match(tracks, tracks.at(0).type);
    std::vector<int> lead(tracks.size());
    for (const checker::Matching::Particle& particle : matching.particles) {
      for (const checker::Match& match : particle.matches)
        lead[match.track - tracks.data()] += std::invoke(Has, *particle.truth) ? 1 : -1;
    }
    return labelled([&](int track) { return std::optional<double>(lead.at(track) > 0 ? 1 : 0); });
  }

  /// Without the ghosts, many of which are electrons with the wrong Velo track.
  Examples is_electron() const {
    const Tracks tracks = collect_tracks(result, subject);
    const auto owners = checker::owners_behind_scifi(truth.matcher.match(tracks, tracks.at(0).type));
    return labelled([&](int track) -> std::optional<double> {
      if (owners.at(track) == nullptr) return std::nullopt;
      return owners[track]->is_electron() ? 1 : 0;
    });
  }

  /// For each cluster that stands for photons, from the most energetic of them.
  template <bool IsPosition>
  Examples of_photons() const {
    constexpr double min_et = 200 * MeV;
    const EcalGeometry& ecal = result.conditions.ecal;
    const ParticleTree tree = read_particle_tree(banks).value_or(ParticleTree{});
    std::vector<checker::TruePhoton> all = checker::true_photons(tree, event, ecal, min_et);
    std::ranges::stable_sort(all, std::greater{}, &checker::TruePhoton::energy);
    const std::vector<std::uint32_t> energies = words_of("energy");
    Examples examples;
    for (int row = 0; row < std::ssize(rows); ++row) {
      const auto photon = std::ranges::find(all, rows[row], &checker::TruePhoton::cluster);
      if (photon == all.end()) continue;
      const EcalGeometry::Cell& seed = ecal.cell[event.clusters[photon->cluster].seed_cell];
      if constexpr (IsPosition) {
        examples.push_back({(photon->x - seed.x) / std::copysign(seed.size, seed.x), row});
        examples.push_back({(photon->y - seed.y) / std::copysign(seed.size, seed.y), row, "transposed"});
      } else {
        examples.push_back({std::log(photon->energy / std::bit_cast<float>(energies.at(row))), row});
      }
    }
    return examples;
  }

  /// As the checker would judge a primary vertex with the features' `z` and `z_error`.
  Examples is_collision() const {
    const std::vector<checker::TrueVertex> collisions = checker::read_true_vertices(banks);
    const std::vector<std::uint32_t> z = words_of("z");
    const std::vector<std::uint32_t> z_error = words_of("z_error");
    return labelled([&](int row) -> std::optional<double> {
      if (collisions.empty()) return std::nullopt;
      return checker::match_vertex(std::bit_cast<float>(z.at(row)), std::bit_cast<float>(z_error.at(row)),
                                   collisions) != none
                 ? 1
                 : 0;
    });
  }

  /// All the candidates of an event without a signal, and else those of a signal of this flavour.
  template <Flavour Wanted>
  Examples is_signal() const {
    const checker::FoundSignal signal(banks, truth, event, result.conditions.ecal);
    return labelled([&](int row) -> std::optional<double> {
      if (signal.members.empty()) return 0;
      const bool is_wanted =
          has_flavour(signal.members.front().pid, Wanted) && signal.holds(constituents_of(result, event, subject, row));
      return is_wanted ? std::optional<double>(1) : std::nullopt;
    });
  }
};

enum class Subject { tracks, clusters, candidates, collisions };

struct Label {
  std::string_view name;
  Subject subject;
  Examples (Labeller::*examples)() const;
};

constexpr auto labels = std::to_array<Label>({
    {"is_true", Subject::tracks, &Labeller::is_true},
    {"is_muon", Subject::tracks, &Labeller::by_majority<&checker::TrueParticle::is_muon>},
    {"is_from_b", Subject::tracks, &Labeller::by_majority<&checker::TrueParticle::from_b>},
    {"is_from_strange", Subject::tracks, &Labeller::by_majority<&checker::TrueParticle::from_strange>},
    {"is_from_signal", Subject::tracks, &Labeller::by_majority<&checker::TrueParticle::from_signal>},
    {"is_electron", Subject::tracks, &Labeller::is_electron},
    {"is_signal", Subject::candidates, &Labeller::is_signal<any_flavour>},
    {"is_beauty_signal", Subject::candidates, &Labeller::is_signal<beauty>},
    {"is_charm_signal", Subject::candidates, &Labeller::is_signal<charm>},
    {"is_collision", Subject::collisions, &Labeller::is_collision},
    {"photon_energy", Subject::clusters, &Labeller::of_photons<false>},
    {"photon_position", Subject::clusters, &Labeller::of_photons<true>},
});

bool fits(Subject wanted, const Sequence& sequence, int subject) {
  if (subject == none) return false;
  const auto has = [&](const char* type_name) { return sequence.with_rows_of(subject, type_name) != none; };
  if (wanted == Subject::clusters) return subject == sequence.find<CaloClusters>();
  if (wanted == Subject::candidates) {
    return std::ranges::any_of(
        std::array{TwoTrackVertices::type_name, VertexPairs::type_name, Particles::type_name, Diphotons::type_name,
                   Photons::type_name, VeloTracks::type_name, LongTracks::type_name, DownstreamTracks::type_name},
        has);
  }
  return std::ranges::any_of(std::array{VeloTracks::type_name, UpstreamTracks::type_name, ScifiSeeds::type_name,
                                        LongTracks::type_name, DownstreamTracks::type_name, UtPredictions::type_name},
                             has);
}

const Label& label_named(std::string_view name) {
  const auto* const label = std::ranges::find(labels, name, &Label::name);
  if (label != labels.end()) return *label;
  std::vector<std::string> names(labels.size());
  std::ranges::transform(labels, names.begin(), &Label::name);
  throw UsageError(fmt::format("a network cannot learn '{}'; the labels are {}", name, joined(names)));
}

}  // namespace

bool is_measure(std::string_view label) { return label_named(label).subject == Subject::clusters; }

void check_label(const Sequence& sequence, const NetworkUse& network) {
  constexpr std::array subjects{"tracks", "the sequence's clusters",
                                "tracks, photons, or vertices and decays of those"};
  const Subject wanted = label_named(network.info.label).subject;
  if (wanted == Subject::collisions) {
    const auto& fields = sequence.buffers[network.features].type->fields;
    const auto has = [&](std::string_view name) { return std::ranges::count(fields, name, &TableField::column) != 0; };
    if (has("z") && has("z_error")) return;
    throw UsageError(fmt::format("the network {} learns {}, so {} must have the columns z and z_error",
                                 network.info.name, network.info.label, sequence.buffers[network.features].name));
  }
  if (fits(wanted, sequence, subject_of(sequence, network.features))) return;
  throw UsageError(fmt::format("the network {} learns {}, so {} must follow or link to {}", network.info.name,
                               network.info.label, sequence.buffers[network.features].name,
                               subjects.at(static_cast<int>(wanted))));
}

Examples examples_of(const NetworkUse& network, const JobEvent& event, const checker::EventTruth& truth,
                     RawEvent banks) {
  if (!event.result.has_table(network.features) || event.result.slots[network.features].size == 0) return {};
  const Labeller labeller{event.result, event.reconstructed(), truth, banks, network.features};
  return (labeller.*label_named(network.info.label).examples)();
}

}  // namespace winnow
