#include "stream/results/histograms.h"

#include "device/event_model/calo.h"
#include "device/event_model/ecal_digits.h"
#include "device/event_model/hits.h"
#include "device/event_model/primary_vertices.h"
#include "device/event_model/tracks.h"

namespace winnow {
namespace {

struct Definition {
  const char* name;
  const char* help;
  Binning binning;
  const char* table;
  /// Gives the word at which the event's own histogram starts in the table. If it is null, the number of rows is
  /// histogrammed.
  int (*first_word)();
};

template <class SomeTable, Column<int> SomeTable::*Counts>
int counts_in() {
  std::vector<int> words(layout_of<SomeTable>().bytes(0) / sizeof(int));
  SomeTable table;
  attach(table, reinterpret_cast<std::byte*>(words.data()), 0, 0);
  return static_cast<int>((table.*Counts).data() - words.data());
}

using Vertices = VertexHistograms;
using Tracks = TrackHistograms;

constexpr auto definitions = std::to_array<Definition>({
    {"velo_hits", "Velo hits in an event", {0, 8000}, VeloHits::type_name},
    {"ut_hits", "UT hits in an event", {0, 8000}, UtHits::type_name},
    {"scifi_hits", "SciFi hits in an event", {0, 20000}, ScifiHits::type_name},
    {"muon_hits", "Muon hits in an event", {0, 2000}, MuonHits::type_name},
    {"ecal_clusters", "ECAL clusters in an event", {0, 800}, CaloClusters::type_name},
    {"velo_tracks", "Velo tracks in an event", {0, 1000}, VeloStates::type_name},
    {"long_tracks", "Long tracks in an event", {0, 400}, LongTracks::type_name},
    {"downstream_tracks", "Downstream tracks in an event", {0, 80}, DownstreamTracks::type_name},
    {"primary_vertices", "Primary vertices in an event", {0, 40}, PrimaryVertices::type_name},
    {"vertex_x_mm", "x of a primary vertex", Vertices::across_beam_mm, Vertices::type_name,
     counts_in<Vertices, &Vertices::x>},
    {"vertex_y_mm", "y of a primary vertex", Vertices::across_beam_mm, Vertices::type_name,
     counts_in<Vertices, &Vertices::y>},
    {"vertex_z_mm", "z of a primary vertex", Vertices::along_beam_mm, Vertices::type_name,
     counts_in<Vertices, &Vertices::z>},
    {"track_pt_mev", "pT of a long track", Tracks::pt_mev, Tracks::type_name, counts_in<Tracks, &Tracks::pt>},
    {"track_eta", "Pseudorapidity of a long track", Tracks::eta_range, Tracks::type_name,
     counts_in<Tracks, &Tracks::eta>},
    {"ks_mass_mev", "Mass of two displaced pions", Tracks::ks_mass_mev, Tracks::type_name,
     counts_in<Tracks, &Tracks::ks_mass>},
    {"d0_mass_mev", "Mass of a displaced kaon and pion", Tracks::d0_mass_mev, Tracks::type_name,
     counts_in<Tracks, &Tracks::d0_mass>},
    {"jpsi_mass_mev", "Mass of two muons", Tracks::jpsi_mass_mev, Tracks::type_name,
     counts_in<Tracks, &Tracks::jpsi_mass>},
});

template <class Count>
void add_to(Histograms::Histogram& histogram, const Count* counts) {
  for (int place = 0; place < Binning::places; ++place) histogram.counts[place] += counts[place];
}

}  // namespace

Histograms::Histograms(const Sequence& sequence) {
  for (const Definition& definition : definitions) {
    if (sequence.find_output(definition.table) != none)
      all_.push_back({definition.name, definition.help, definition.binning, definition.first_word == nullptr});
  }
}

void Histograms::add(std::span<const std::uint64_t> counts) {
  for (std::size_t index = 0; index < all_.size(); ++index) add_to(all_[index], &counts[index * Binning::places]);
}

std::vector<HistogramSource> histogram_sources(const Sequence& sequence) {
  std::vector<HistogramSource> sources;
  for (const Definition& definition : definitions) {
    if (const int buffer = sequence.find_output(definition.table); buffer != none)
      sources.push_back(
          {buffer, definition.binning, definition.first_word != nullptr ? definition.first_word() : none});
  }
  return sources;
}

void Histograms::merge(const Histograms& other) {
  for (std::size_t index = 0; index < all_.size(); ++index) add_to(all_[index], other.all_.at(index).counts.data());
}

}  // namespace winnow
