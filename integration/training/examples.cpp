#include "integration/training/examples.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checker/truth/event_truth.h"
#include "checker/truth/track_owners.h"
#include "checker/truth/true_photons.h"
#include "checker/validators/signal_tally.h"
#include "device/conditions/networks.h"
#include "device/event_model/seeds.h"
#include "host/system/file.h"
#include "host/system/overwriting.h"
#include "host/system/usage_error.h"
#include "integration/training/study.h"
#include "integration/trigger/files_read.h"
#include "stream/results/reconstruction.h"

namespace winnow {
namespace {

template <int Count>
void append_row(std::string& csv, double label, const Columns<float, Count>& inputs, int row) {
  fmt::format_to(std::back_inserter(csv), "{:.4g}", label);
  for (int column = 0; column < Count; ++column)
    fmt::format_to(std::back_inserter(csv), ",{:.5g}", inputs[column][row]);
  csv += '\n';
}

struct Labeller {
  const EventResult& result;
  const ReconstructedEvent event;
  const checker::EventTruth& truth;
  RawEvent banks;

  template <class Features, TrackType Type>
  std::string judged_by_hits() const {
    std::string csv;
    const auto features = result.table<Features>();
    const std::vector<ReconstructedTrack> candidates = collect_candidates(result, event, Type);
    for (int row = 0; const checker::Matching::Track& judged : truth.matcher.match(candidates, Type).tracks) {
      if (!judged.is_malformed) append_row(csv, judged.is_ghost ? 0 : 1, features->value, row);
      ++row;
    }
    return csv;
  }

  /// A hadron that decays to a muon in flight counts as a hadron.
  std::string muons() const {
    const auto features = result.table<MuonFeatures>();
    const checker::Matching matching = truth.matcher.match(event.tracks, TrackType::long_track);
    std::vector<int> muons_less_others(matching.tracks.size());
    for (const checker::Matching::Particle& particle : matching.particles) {
      for (const checker::Match& match : particle.matches) {
        muons_less_others[match.track - matching.tracks[0].track] += particle.truth->is_muon() ? 1 : -1;
      }
    }
    std::string csv;
    for (int row = 0; features && row < features->size(); ++row) {
      append_row(csv, muons_less_others[features->track[row]] > 0 ? 1 : 0, features->value, row);
    }
    return csv;
  }

  /// Without the ghosts, many of which are electrons with the wrong Velo track.
  std::string electrons() const {
    const auto features = result.table<ElectronFeatures>();
    const auto owners = checker::owners_behind_scifi(truth.matcher.match(event.tracks, TrackType::long_track));
    std::string csv;
    for (int row = 0; features && row < features->size(); ++row) {
      const checker::TrueParticle* const owner = owners[features->track[row]];
      if (owner != nullptr) append_row(csv, owner->is_electron() ? 1 : 0, features->value, row);
    }
    return csv;
  }

  /// Of each cluster that stands for photons, for the most energetic of them.
  template <bool IsPosition>
  std::string photons() const {
    constexpr double min_et = 200 * MeV;
    const EcalGeometry& ecal = result.conditions.ecal;
    const auto features = result.table<PhotonFeatures>();
    const ParticleTree tree = read_particle_tree(banks).value_or(ParticleTree{});
    std::vector<checker::TruePhoton> all = checker::true_photons(tree, event, ecal, min_et);
    std::ranges::stable_sort(all, std::greater{}, &checker::TruePhoton::energy);
    std::string csv;
    for (int row = 0; features && row < features->size(); ++row) {
      const auto photon = std::ranges::find(all, features->cluster[row], &checker::TruePhoton::cluster);
      if (photon == all.end()) continue;
      const EcalGeometry::Cell& seed = ecal.cell[event.clusters[photon->cluster].seed_cell];
      if constexpr (IsPosition) {
        append_row(csv, (photon->x - seed.x) / std::copysign(seed.size, seed.x), features->value, row);
        append_row(csv, (photon->y - seed.y) / std::copysign(seed.size, seed.y), features->transposed, row);
      } else {
        append_row(csv, std::log(photon->energy / features->energy[row]), features->value, row);
      }
    }
    return csv;
  }

  /// All the vertices of an event without a signal, and else those of the signal.
  std::string two_track() const {
    const auto features = result.table<TwoTrackFeatures>();
    const auto vertices = features ? result.table<TwoTrackVertices>(result.sequence.find_beside(
                                         TwoTrackVertices::type_name, TwoTrackFeatures::type_name))
                                   : std::nullopt;
    const std::vector<TreeParticle> signal = checker::read_signal(banks);
    const checker::SignalTracks found(signal, truth, event.tracks);
    const int first = static_cast<int>(
        std::ranges::find(event.tracks, TrackType::long_track, &ReconstructedTrack::type) - event.tracks.begin());
    std::string csv;
    for (int row = 0; vertices && row < vertices->size(); ++row) {
      const bool is_signal = found.holds({first + vertices->track[0][row], first + vertices->track[1][row]});
      if (is_signal || signal.empty()) append_row(csv, is_signal ? 1 : 0, features->value, row);
    }
    return csv;
  }
};

struct ExampleTable {
  std::string_view name;
  std::string (Labeller::*rows)() const;
};

constexpr auto all_tables = std::to_array<ExampleTable>({
    {"velo_tracks", &Labeller::judged_by_hits<VeloFeatures, TrackType::velo>},
    {"seeds", &Labeller::judged_by_hits<SeedFeatures, TrackType::seed>},
    {"long_tracks", &Labeller::judged_by_hits<LongFeatures, TrackType::long_track>},
    {"downstream_tracks", &Labeller::judged_by_hits<DownstreamFeatures, TrackType::downstream>},
    {"muons", &Labeller::muons},
    {"electrons", &Labeller::electrons},
    {"photon_energy", &Labeller::photons<false>},
    {"photon_position", &Labeller::photons<true>},
    {"two_track", &Labeller::two_track},
});

std::vector<ExampleTable> tables_named(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (std::ranges::count(all_tables, name, &ExampleTable::name) != 0) continue;
    std::string known;
    for (const ExampleTable& table : all_tables) known += fmt::format(" {}", table.name);
    throw UsageError(fmt::format("there is no table {}; there are:{}", name, known));
  }
  std::vector<ExampleTable> tables;
  std::ranges::copy_if(all_tables, std::back_inserter(tables), [&](const ExampleTable& table) {
    return names.empty() || std::ranges::count(names, table.name) != 0;
  });
  return tables;
}

/// Its share of a slice is the CSV text for each file.
class ExampleFiles : public TableSink<std::vector<std::string>> {
 public:
  ExampleFiles(std::vector<ExampleTable> tables, const std::vector<std::string>& paths) : tables_(std::move(tables)) {
    std::ranges::transform(paths, std::back_inserter(files_), File::create);
  }

  void close() {
    for (File& file : files_) file.close();
  }

 private:
  void add(std::vector<std::string>& rows, const JobEvent& event) const override {
    rows.resize(tables_.size());
    event.naming_origin([&] {
      const std::vector<Bank> banks = event.result.event.banks();
      const checker::EventTruth truth(banks, &event.result.conditions.scifi);
      const Labeller labeller{event.result, collect_reconstruction(event.result), truth, banks};
      for (std::size_t file = 0; file < rows.size(); ++file) rows[file] += (labeller.*tables_[file].rows)();
    });
  }

  void take(std::vector<std::string> rows) override {
    for (std::size_t file = 0; file < rows.size(); ++file) files_[file].write(std::as_bytes(std::span{rows[file]}));
  }

  std::vector<ExampleTable> tables_;
  std::vector<File> files_;
};

}  // namespace

std::int64_t write_examples(const RunSettings& settings, const std::string& folder,
                            const std::vector<std::string>& only, const Notices& notices) {
  const std::vector<ExampleTable> tables = tables_named(only);
  std::vector<std::string> paths;
  paths.reserve(tables.size());
  for (const ExampleTable& table : tables) paths.push_back(fmt::format("{}/{}.csv", folder, table.name));
  refuse_clashes(files_read(settings), paths);
  create_folder(folder);
  ExampleFiles files(tables, paths);
  Study study(settings);
  std::ranges::for_each(study.trigger().notes, notices.note);
  const std::int64_t flagged = study.run(files, notices);
  files.close();
  return flagged;
}

}  // namespace winnow
