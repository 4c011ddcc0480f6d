#include "integration/job/sinks/signal_flow.h"

#include <fmt/format.h>

#include <algorithm>

#include "device/event_model/particles.h"
#include "integration/job/job.h"
#include "integration/job/memory_source.h"
#include "stream/sequence/properties.h"

namespace winnow {
namespace {

constexpr std::array first_stages{"in acceptance", "reconstructible", "tracks found"};

/// A list of particles that a line's candidates are made from, and how many of its rows one candidate takes.
struct List {
  int buffer;
  int uses;
};

/// Children come before their parents.
void add_lists(std::vector<List>& lists, const Sequence& sequence, int buffer) {
  if (buffer == none || sequence.buffers[buffer].type->name != Particles::type_name) return;
  for (int child = 0; child < Particles::max_children; ++child)
    add_lists(lists, sequence, sequence.link(buffer, "child_" + std::to_string(child)));
  const auto known = std::ranges::find(lists, buffer, &List::buffer);
  ++(known == lists.end() ? lists.emplace_back(List{buffer, 0}) : *known).uses;
}

int track_count(const LineInfo::Node& node) {
  int count = node.kind == LineInfo::Node::Kind::track ? 1 : 0;
  for (const LineInfo::Node& child : node.children) count += track_count(child);
  return count;
}

/// Whether the list has enough of the signal. Of the tracks in a list of kaons only the true kaons count, if it has
/// any.
bool has_signal(const List& list, const JobEvent& event, const checker::FoundSignal& signal) {
  const auto table = event.result.table<Particles>(list.buffer);
  int count = 0;
  for (int row = 0; table && row < table->size(); ++row) {
    const Constituents parts = constituents_of(event.result, event.reconstructed(), list.buffer, row);
    const auto is_same_kind = [&](const checker::SignalMember& member) {
      return std::abs(member.pid) == std::abs(table->pid[row]);
    };
    if (!signal.holds(parts)) continue;
    const bool is_track = parts.tracks.size() == 1 && parts.photons.empty();
    const bool is_mistaken = is_track && std::ranges::count_if(signal.members, is_same_kind) >= list.uses &&
                             !is_same_kind(signal.members[signal.daughter_of_track[parts.tracks.front()]]);
    count += is_mistaken ? 0 : 1;
  }
  return count >= list.uses;
}

bool fires_on(const checker::FoundSignal& signal, const JobEvent& event, int line) {
  return std::ranges::any_of(event.reconstructed().selected, [&](const SelectedCandidate& candidate) {
    return candidate.line == line && (candidate.empty() || signal.holds(candidate));
  });
}

}  // namespace

struct SignalFlow::Route {
  int line;
  std::vector<List> lists;
};

/// Runs single events again, with a trigger of its own whose lines may change in between.
class SignalFlow::Rerun {
 public:
  Rerun(const RunSettings& settings, const RunGeometry& geometry)
      : trigger_(settings, geometry),
        sink_(Download::tables, [this](const JobEvent& event) { has_fired_ = fires_on(*signal_, event, line_); }),
        job_(source_, trigger_.sequence, trigger_.conditions, one_at_a_time(trigger_.stream_settings), {&sink_}) {}

  /// Whether the line fires on the signal with its first cuts alone, and without its prescale.
  bool fires(const IndexedEvent& event, const checker::FoundSignal& signal, int line, int cuts) {
    signal_ = &signal;
    line_ = line;
    set_property(trigger_.sequence, trigger_.sequence.lines[line] + ".prescale", "1");
    LineSlot& slot = *trigger_.sequence.line_info[line].slot;
    const int all_cuts = std::exchange(slot.cuts_in_force, cuts);
    const Feeder::Entry entry{&event};
    source_.offer({&entry, 1});
    job_.step(nullptr);
    slot.cuts_in_force = all_cuts;
    return has_fired_;
  }

 private:
  static StreamSettings one_at_a_time(StreamSettings settings) {
    settings.events_per_batch = 1;
    settings.pool_bytes = settings.event_bytes;
    return settings;
  }

  Trigger trigger_;
  MemorySource source_;
  EventSink sink_;
  Job job_;
  const checker::FoundSignal* signal_ = nullptr;
  int line_ = 0;
  bool has_fired_ = false;
};

SignalFlow::SignalFlow(const RunSettings& settings, const RunGeometry& geometry, const Sequence& sequence)
    : settings_(settings), geometry_(geometry), sequence_(sequence) {
  for (const std::string& name : settings.flow_lines) {
    const int line = sequence.line_named(name, "--flow");
    if (std::ranges::count(routes_, line, &Route::line) != 0) continue;
    std::vector<List>& lists = routes_.emplace_back(Route{line}).lists;
    add_lists(lists, sequence, sequence.line_info[line].candidates);
    // The last is the line's own.
    if (!lists.empty()) lists.pop_back();
  }
}

SignalFlow::~SignalFlow() = default;

std::vector<checker::FlowTally> SignalFlow::empty_tallies() const {
  std::vector<checker::FlowTally> tallies;
  for (const auto& [line, lists] : routes_) {
    const std::string& name = sequence_.lines[line];
    std::vector<std::string> stages(first_stages.begin(), first_stages.end());
    for (const List& list : lists)
      stages.push_back("in " + sequence_.steps[sequence_.buffers[list.buffer].first_step].name);
    stages.emplace_back("candidate made");
    for (int number = 0; const std::string& cut : cuts_in_force(sequence_, name, sequence_.line_info[line].cuts))
      stages.push_back(fmt::format("cut {}: {}", ++number, cut));
    stages.emplace_back("prescale");
    tallies.emplace_back(name, std::move(stages));
  }
  return tallies;
}

std::vector<int> SignalFlow::stages_passed(const JobEvent& event, const checker::FoundSignal& signal) const {
  std::unique_ptr<Rerun> rerun;
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    rerun = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!rerun) rerun = std::make_unique<Rerun>(settings_, geometry_);
  std::vector<int> counts;
  counts.reserve(routes_.size());
  for (const Route& route : routes_) counts.push_back(stages_passed(route, event, signal, *rerun));
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(rerun));
  return counts;
}

/// A signal that passes a later stage counts for the earlier ones, as when a line fires on a part of it.
int SignalFlow::stages_passed(const Route& route, const JobEvent& event, const checker::FoundSignal& signal,
                              Rerun& rerun) const {
  if (!signal.is_reconstructible) return signal.is_in_acceptance ? 1 : 0;
  const LineInfo& line = sequence_.line_info[route.line];
  const auto cuts = static_cast<int>(line.cuts.size());
  const auto before_candidate = static_cast<int>(first_stages.size() + route.lists.size());
  if (fires_on(signal, event, route.line)) return before_candidate + 1 + cuts + 1;

  int passed = 0;
  while (passed <= cuts && rerun.fires(event.result.event, signal, route.line, passed)) ++passed;
  if (passed > 0) return before_candidate + passed;
  if (signal.found_daughters < std::min(track_count(line.tree), signal.charged_daughters))
    return first_stages.size() - 1;
  const auto lacking =
      std::ranges::find_if_not(route.lists, [&](const List& list) { return has_signal(list, event, signal); });
  return static_cast<int>(first_stages.size() + (lacking - route.lists.begin()));
}

}  // namespace winnow
