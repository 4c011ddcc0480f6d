#include "checker/checker.h"

#include <fmt/format.h>

#include <algorithm>

#include "device/conditions/conditions.h"
#include "device/event_model/banks/bank_types.h"

namespace winnow {
namespace {

bool has_bank(std::span<const Bank> banks, int type) {
  return std::any_of(banks.begin(), banks.end(), [&](const Bank& bank) { return bank.type == type; });
}

/// The truth of a Velo-only file still calls particles long, but nothing could find them as long tracks.
bool can_judge(TrackType type, std::span<const Bank> banks) {
  return type == TrackType::velo || has_bank(banks, type == TrackType::upstream ? bank_type::ut : bank_type::scifi);
}

/// Throws if the truth and the geometry number the UT's channels differently. Hits would then have the right positions,
/// but never match the truth.
void refuse_other_ut_ids(std::span<const checker::TrueParticle> particles, const UtGeometry& ut) {
  constexpr std::uint32_t old_layout_bit = 1 << 24;
  const auto* const sector = std::ranges::find_if(ut.sector, [](const UtGeometry::Sector& it) { return it.id != 0; });
  const auto has_ut_hit = [](const checker::TrueParticle& particle) { return !particle.lhcb_ids[checker::ut].empty(); };
  const auto particle = std::ranges::find_if(particles, has_ut_hit);
  if (sector == ut.sector.end() || particle == particles.end()) return;
  if (((particle->lhcb_ids[checker::ut][0] ^ sector->id) & old_layout_bit) != 0) {
    throw std::runtime_error(
        "its truth has UT channels of another layout than ut_boards.bin: the geometry does not fit");
  }
}

}  // namespace

Checker::Checker(const SequenceProducts& products)
    : products_(products), signal_(products.lines), flows_(products.flows), offline_(products.lines) {
  if (products.velo_tracks) tracks_.emplace_back(TrackType::velo);
  if (products.upstream_tracks) tracks_.emplace_back(TrackType::upstream);
  if (products.seeds) tracks_.emplace_back(TrackType::seed);
  if (products.long_tracks) tracks_.emplace_back(TrackType::long_track);
  if (products.downstream_tracks) tracks_.emplace_back(TrackType::downstream);
}

void Checker::add(std::span<const Bank> banks, const ReconstructedEvent& event, const Conditions& conditions,
                  bool passed_event_cut) {
  const bool has_signal = has_menu() && !checker::read_signal(banks).empty();
  if (!passed_event_cut && !has_signal) return;
  const bool reads_scifi = products_.seeds || products_.long_tracks;
  const checker::EventTruth truth(banks, reads_scifi ? &conditions.scifi : nullptr);
  refuse_other_ut_ids(truth.particles, conditions.ut);
  if (passed_event_cut && products_.primary_vertices) {
    vertices_.add(event.primary_vertices, checker::read_true_vertices(banks));
  }
  for (checker::TrackTally& tally : tracks_) {
    if (passed_event_cut && can_judge(tally.type(), banks))
      add_tracks(tally, truth.matcher.match(event.tracks, tally.type()), banks);
  }
  for (const ReconstructedTrack& track : event.tracks) {
    if (track.type != TrackType::velo) continue;
    for (const std::uint32_t id : track.lhcb_ids) known_velo_hits_.count(truth.matcher.knows(id));
  }
  if (passed_event_cut && products_.photons) {
    if (const auto tree = read_particle_tree(banks)) photons_.add(*tree, event, conditions.ecal);
  }
  if (has_signal) signal_.add(checker::FoundSignal(banks, truth, event, conditions.ecal), event);
}

void Checker::add_tracks(checker::TrackTally& tally, const checker::Matching& matching, std::span<const Bank> banks) {
  tally.add(matching);
  if (tally.type() != TrackType::long_track) return;
  momentum_.add(matching);
  masses_.add(matching);
  electrons_.add(matching);
  if (has_bank(banks, bank_type::muon)) muons_.add(matching);
}

void Checker::merge(const Checker& other) {
  for (std::size_t i = 0; i < tracks_.size(); ++i) tracks_[i].merge(other.tracks_.at(i));
  momentum_.merge(other.momentum_);
  muons_.merge(other.muons_);
  electrons_.merge(other.electrons_);
  photons_.merge(other.photons_);
  vertices_.merge(other.vertices_);
  masses_.merge(other.masses_);
  signal_.merge(other.signal_);
  for (std::size_t i = 0; i < flows_.size(); ++i) flows_[i].merge(other.flows_.at(i));
  offline_.merge(other.offline_);
  known_velo_hits_.merge(other.known_velo_hits_);
}

std::vector<std::string> Checker::warnings() const {
  constexpr std::int64_t enough_tracks = 10;
  constexpr std::int64_t enough_hits = 100;
  // When the truth names the same clusters as the decoder, it knows over 97% of the hits.
  constexpr std::int64_t min_known_percent = 85;
  std::vector<std::string> lines;
  if (const auto [wrong, all] = momentum_.wrong_charges(); all >= enough_tracks && 2 * wrong > all)
    lines.push_back(fmt::format("{} of {} long tracks have the wrong charge: polarity.bin does not fit", wrong, all));
  if (const auto [known, all] = known_velo_hits_; all >= enough_hits && 100 * known < min_known_percent * all) {
    lines.push_back(fmt::format(
        "the truth has only {}% of the hits on Velo tracks: it names other clusters, so the efficiencies are wrong; "
        "see decode_velo.prefer_retina",
        100 * known / all));
  }
  if (!flows_.empty() && signal_.is_empty())
    lines.emplace_back("no event has a signal, so there is no flow; make some with winnow simulate --decay");
  if (const std::int64_t all = products_.offline_candidates; offline_.count() != all)
    lines.push_back(
        fmt::format("the input has the events of {} offline candidates, and their file has {}", offline_.count(), all));
  return lines;
}

checker::Summary Checker::summary() const {
  checker::Summary summary;
  checker::Ratio malformed;
  for (const checker::TrackTally& tally : tracks_) {
    tally.summarise(summary);
    malformed.merge(tally.malformed());
  }
  if (products_.long_tracks) momentum_.summarise(summary);
  if (products_.muon_ids) muons_.summarise(summary);
  if (products_.electron_ids) electrons_.summarise(summary);
  if (products_.photons) photons_.summarise(summary);
  if (products_.primary_vertices) vertices_.summarise(summary);
  if (products_.long_tracks) masses_.summarise(summary);
  if (has_menu()) signal_.summarise(summary);
  for (const checker::FlowTally& flow : flows_) flow.summarise(summary);
  if (products_.offline_candidates != 0) offline_.summarise(summary);
  summary.headlines.emplace_back("malformed_tracks", malformed.figure());
  return summary;
}

}  // namespace winnow
