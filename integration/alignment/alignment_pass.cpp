#include "integration/alignment/alignment_pass.h"

#include <fmt/format.h>

#include <cmath>

#include "device/event_model/odin.h"
#include "device/event_model/primary_vertices.h"
#include "host/banks/bank_kinds.h"
#include "host/geometry/read_geometry.h"
#include "host/system/input_files.h"
#include "host/system/stop.h"
#include "host/system/usage_error.h"
#include "integration/job/job.h"
#include "integration/trigger/warnings.h"

namespace winnow {
namespace {

constexpr int min_tracks_for_beam_line = 10;

std::vector<std::string> rereadable_files(const std::string& input) {
  if (input.empty()) throw UsageError("no input: give --mdf FILES");
  std::vector<std::string> paths = input_files(input);
  for (const std::string& path : paths) {
    if (path == File::standard_input || path_kind(path) == PathKind::pipe_or_device)
      throw UsageError("align reads its events several times, so they must be in files and not in a pipe");
  }
  return paths;
}

bool is_velo_open(const IndexedEvent& event) {
  const std::optional<Bank> odin = event.find(bank_type::odin);
  return odin && (odin_of({&*odin, 1}).event_type & Odin::open_velo_event) != 0;
}

struct PassSums {
  std::vector<NormalEquations::Event> events;
  std::vector<std::array<float, 3>> vertices;
  std::vector<int> hits;
};

class PassSink : public TableSink<PassSums> {
 public:
  PassSink(PassResult& result, ChannelCounts* channels) : result_(result), channels_(channels) {}

 private:
  void add(PassSums& share, const JobEvent& event) const override {
    const EventResult& result = event.result;
    if (result.state.faults != 0 || !result.passes_event_cut()) return;
    share.events.push_back(result_.sums.terms_of(result));
    const auto vertices = result.table<PrimaryVertices>();
    for (int vertex = 0; vertices && vertex < vertices->size(); ++vertex) {
      if (vertices->track_count[vertex] >= min_tracks_for_beam_line && vertices->z[vertex] > gas_boundary_z)
        share.vertices.push_back({vertices->x[vertex], vertices->y[vertex], vertices->z[vertex]});
    }
    const auto add_hits = [&](const auto& hits) {
      if (hits && channels_ != nullptr)
        share.hits.insert(share.hits.end(), hits->id.data(), hits->id.data() + hits->size());
    };
    add_hits(result.table<VeloHits>());
    add_hits(result.table<UtHits>());
    add_hits(result.table<ScifiHits>());
  }

  void take(PassSums share) override {
    for (const NormalEquations::Event& event : share.events) result_.sums.add(event);
    for (const int id : share.hits) channels_->add(id);
    result_.vertices.insert(result_.vertices.end(), share.vertices.begin(), share.vertices.end());
    result_.events += std::ssize(share.events);
  }

  PassResult& result_;
  ChannelCounts* channels_;
};

}  // namespace

AlignmentSample::AlignmentSample(const RunSettings& settings, const Notices& notices)
    : notices_(notices),
      paths_(rereadable_files(settings.input)),
      source_(paths_, Checksums::verify,
              [this](const Damage& damage) {
                if (is_first_pass_) input_.add(damage, notices_.damage);
              }),
      geometry_(settings.geometry_folder, source_.reader()),
      trigger_(settings, geometry_),
      period_(first_period()),
      modules_(conditions()),
      usual_properties_(values_of(trigger_.sequence)) {
  for (const std::string& line : trigger_.notes) notices.note(line);
}

int AlignmentSample::first_period() {
  MdfReader& input = source_.reader();
  for (std::size_t ahead = 0; input.peek(ahead) != nullptr; ++ahead) {
    const MdfRecord* const record = input.peek_unpacked(ahead);
    if (record == nullptr) continue;
    if (const int period = geometry_.period_of(record->events()[0]); period != none) return period;
  }
  return 0;
}

void AlignmentSample::set_properties(const PassSettings& pass) {
  const auto widen = [&](const std::string& name, double more) {
    set_property(trigger_.sequence, name, fmt::format("{}", std::hypot(std::stod(usual_properties_.at(name)), more)));
  };
  const auto [velo, ut, scifi] = pass.slack;
  widen("linearise_tracks.velo_error", velo);
  widen("linearise_tracks.vertex_error", 3 * velo);
  widen("linearise_tracks.ut_error", ut);
  widen("linearise_tracks.scifi_error", scifi);
  for (const auto& [name, value] : usual_properties_) {
    if (name.ends_with(".ut_alignment_error")) widen(name, ut);
    if (name.ends_with(".scifi_alignment_error")) widen(name, scifi);
  }
  const std::string cut = "global_event_cut.max_clusters";
  set_property(trigger_.sequence, cut,
               pass.max_clusters ? std::to_string(*pass.max_clusters) : usual_properties_.at(cut));
}

PassResult AlignmentSample::run(const GeometryFiles& files, const NormalEquations::Centres& centres,
                                const PassSettings& pass, ChannelCounts* channels) {
  std::vector<Conditions> periods(1);
  periods[0] = conditions();
  read_geometry(files, trigger_.sequence.detectors(), periods[0]);
  set_properties(pass);
  const RunConditions moved_conditions(
      trigger_.sequence, std::move(periods), trigger_.weights(),
      [this](const IndexedEvent& event) { return geometry_.period_of(event) == none ? none : 0; },
      trigger_.stream_settings.devices);

  PassResult result{{modules_, centres}};
  Tally tally(trigger_.sequence);
  EventSink guard(Download::tables, [&](const JobEvent& event) {
    const int period = geometry_.period_of(event.result.event);
    if (period != none && period != period_)
      throw UsageError(event.origin() + ": has other conditions than the first event; align one period at a time");
    if (event.result.state.faults == 0 && is_velo_open(event.result.event))
      throw std::runtime_error(event.origin() + ": ODIN says that the Velo is open; align needs it closed");
  });
  PassSink sink(result, channels);
  SliceSink progress([&](Slice& /*slice*/) { notices_.progress({events_so_far_ + tally.events}); });
  // The tracks' terms take a megabyte for each event.
  constexpr int max_events_per_slice = 16;
  StreamSettings streams = trigger_.stream_settings;
  streams.events_per_batch = std::min(streams.events_per_batch, max_events_per_slice);
  source_.reopen(paths_, Checksums::verify);
  source_.pause_after(pass.records);
  Job(source_, trigger_.sequence, moved_conditions, streams, {&guard, &sink, &progress}).run(tally);
  if (is_stop_requested()) throw std::runtime_error("stopped before the alignment was done, so nothing is written");

  for (const auto& [cause, count] : is_first_pass_ ? tally.flagged_by_cause : Tally::Causes{})
    notices_.note(fmt::format("{} of {} events are left out for {}", count, tally.events, cause));
  is_first_pass_ = false;
  events_so_far_ += tally.events;
  result.residuals = module_residuals(tally.histograms);
  result.flagged = tally.flagged;
  result.is_field_off = is_field_off(trigger_.sequence, tally);
  return result;
}

}  // namespace winnow
