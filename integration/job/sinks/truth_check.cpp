#include "integration/job/sinks/truth_check.h"

#include <filesystem>

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/calo.h"
#include "device/event_model/primary_vertices.h"
#include "device/event_model/seeds.h"
#include "integration/job/report/report_file.h"
#include "integration/job/sinks/event_display.h"

namespace winnow {
namespace {

SequenceProducts products_of(const Sequence& sequence, const SignalFlow& flow,
                             const std::optional<checker::OfflineCandidates>& offline) {
  return {.velo_tracks = sequence.makes<VeloStates>("velo_tracks"),
          .upstream_tracks = sequence.makes<UpstreamTracks>(),
          .seeds = sequence.makes<ScifiSeeds>(),
          .long_tracks = sequence.makes<LongTracks>(),
          .downstream_tracks = sequence.makes<DownstreamTracks>(),
          .primary_vertices = sequence.makes<PrimaryVertices>(),
          .muon_ids = sequence.makes<MuonIds>("long_tracks"),
          .electron_ids = sequence.makes<ElectronIds>("long_tracks"),
          .photons = sequence.makes<Photons>(),
          .lines = sequence.lines,
          .flows = flow.empty_tallies(),
          .offline_candidates = offline ? offline->count() : 0};
}

std::string read_overlay(const std::string& path) {
  if (path.empty()) return "";
  const nlohmann::ordered_json report = read_report(path);
  if (!report.contains("/physics/curves"_json_pointer)) {
    throw std::runtime_error(path + " has nothing to overlay: make it with winnow check --report");
  }
  return report.dump();
}

}  // namespace

TruthCheck::TruthCheck(const RunSettings& settings, const RunGeometry& geometry, const Sequence& sequence)
    : flow_(settings, geometry, sequence),
      offline_(settings.candidates_file.empty()
                   ? std::nullopt
                   : std::make_optional<checker::OfflineCandidates>(settings.candidates_file)),
      products_(products_of(sequence, flow_, offline_)),
      checker_(products_) {}

void TruthCheck::add(std::optional<Checker>& share, const JobEvent& event) const {
  const EventResult& result = event.result;
  if (result.state.has_fault(Outcome::unfit_geometry)) return;
  Checker& own = share ? *share : share.emplace(products_);
  const std::vector<Bank> banks = result.event.banks();
  if (offline_) {
    own.add_offline(offline_->of_event(result.state.id.run, result.state.id.event), event.reconstructed());
    if (std::ranges::count(banks, bank_type::truth_particles, &Bank::type) == 0) return;
  }
  event.naming_origin([&] {
    own.add(banks, event.reconstructed(), result.conditions, result.passes_event_cut());
    if (products_.flows.empty()) return;
    const checker::EventTruth truth(banks, &result.conditions.scifi);
    const checker::FoundSignal signal(banks, truth, event.reconstructed(), result.conditions.ecal);
    if (signal.members.empty()) return;
    for (int flow = 0; const int stages : flow_.stages_passed(event, signal)) own.add_flow(flow++, stages);
  });
}

void TruthCheck::take(std::optional<Checker> share) {
  if (share) checker_.merge(*share);
}

PageSink::PageSink(const RunSettings& settings)
    : page_(settings.page_file, std::filesystem::path(settings.overlay_file).filename(),
            read_overlay(settings.overlay_file)) {}

void PageSink::add(EventDisplays& share, const JobEvent& event) const {
  const bool is_accepted = event.result.state.is_accepted();
  if (share.empty() || (is_accepted && !share.back().second))
    share.emplace_back(event_display(event.result, event.reconstructed()), is_accepted);
}

void PageSink::take(EventDisplays share) {
  for (auto& [display, is_accepted] : share) page_.offer(std::move(display), is_accepted);
}

}  // namespace winnow
