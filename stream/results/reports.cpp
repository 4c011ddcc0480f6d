#include "stream/results/reports.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "device/event_model/reports.h"
#include "stream/results/fired_candidates.h"

namespace winnow {
namespace {

using Part = SelectionReport::Part;
using Node = LineInfo::Node;

/// The table of names stays small. Quantities beyond these are only in the saved objects and in Python.
constexpr std::size_t max_extra_keys = 10'000;

int extra_count(const LineInfo& line) {
  return static_cast<int>(std::ranges::count(line.values, true, &LineInfo::Value::is_extra));
}

/// Adds candidates to a selection report, and each of their parts only once.
class SelectionReportBuilder {
 public:
  explicit SelectionReportBuilder(const EventResult& result) : result_(result) {}

  /// `first_key` is that of the line's first extra quantity.
  void add_line(int line, std::span<const FiredCandidate> candidates, int first_key) {
    const LineInfo& info = result_.sequence.line_info[line];
    SelectionReport::Line entry{line + 1};
    for (const FiredCandidate& candidate :
         candidates.first(std::min(candidates.size(), SelectionReport::max_candidates_per_line))) {
      if (info.tree.kind == Node::Kind::event) {
        add_extras(entry.extras, info, candidate, first_key);
      } else if (has_room() && (info.tree.kind != Node::Kind::other || extra_count(info) > 0)) {
        const Part part = entry.candidates.emplace_back(part_of(info.tree, candidate));
        add_extras(extras_of(part), info, candidate, first_key);
      }
    }
    report_.lines.push_back(std::move(entry));
  }

  SelectionReport report() && { return std::move(report_); }

 private:
  bool has_room() const {
    constexpr std::size_t max_parts = 16;
    return report_.tracks.size() + max_parts <= SelectionReport::max_tracks &&
           report_.vertices.size() + max_parts <= SelectionReport::max_vertices &&
           report_.photons.size() + max_parts <= SelectionReport::max_photons;
  }

  SelectionReport::Extras& extras_of(Part part) {
    if (part.kind == Part::vertex) return report_.vertices[part.index].extras;
    return part.kind == Part::track ? report_.tracks[part.index].extras : report_.photons[part.index].extras;
  }

  void add_extras(SelectionReport::Extras& extras, const LineInfo& info, const FiredCandidate& candidate,
                  std::size_t key) {
    for (std::size_t place = 0; place < info.values.size(); ++place) {
      if (!info.values[place].is_extra) continue;
      if (key > max_extra_keys || extras.size() == SelectionReport::max_extras_per_object ||
          extra_count_ == SelectionReport::max_extras) {
        return;
      }
      extras.emplace_back(key++, candidate.values[place]);
      ++extra_count_;
    }
  }

  Part part_of(const Node& node, const FiredCandidate& candidate) {
    const std::pair origin{node.buffer, candidate.row_of(node)};
    if (const auto found = known_.find(origin); found != known_.end()) return found->second;
    std::array<float, 4> values{};
    std::ranges::transform(node.values, values.begin(), [&](int place) { return candidate.values[place]; });
    if (node.kind == Node::Kind::photon) return known_[origin] = photon(values[0], values[1], values[2]);
    if (const auto made = track(node.reported, origin.second)) return known_[origin] = *made;
    SelectionReport::Vertex vertex{values};
    for (const Node& child : node.children) vertex.parts.push_back(part_of(child, candidate));
    report_.vertices.push_back(std::move(vertex));
    return known_[origin] = {Part::vertex, static_cast<int>(report_.vertices.size()) - 1};
  }

  Part photon(float px, float py, float pz) {
    const float z = result_.conditions.ecal.front.z_at_y0;
    report_.photons.push_back({{std::sqrt(px * px + py * py + pz * pz), px / pz * z, py / pz * z, z}});
    return {Part::photon, static_cast<int>(report_.photons.size()) - 1};
  }

  std::optional<Part> track(int buffer, int row) {
    const auto tracks = result_.table<ReportedTracks>(buffer);
    const auto hits = result_.table<ReportedHits>(result_.sequence.link(buffer, "first_hit"));
    if (!tracks || !hits || row >= tracks->size()) return std::nullopt;
    const int* const ids = hits->id.data();
    const int end = row + 1 < tracks->size() ? tracks->first_hit[row + 1] : hits->size();
    SelectionReport::Track made{{}, {ids + tracks->first_hit[row], ids + end}};
    for (int i = 0; i < ReportedTracks::values; ++i) made.values[i] = tracks->value[i][row];
    report_.tracks.push_back(std::move(made));
    return Part{Part::track, static_cast<int>(report_.tracks.size()) - 1};
  }

  const EventResult& result_;
  SelectionReport report_;
  /// The parts so far, by the buffer that each came from and its row there.
  std::map<std::pair<int, int>, Part> known_;
  std::size_t extra_count_ = 0;
};

SelectionReport collect_selections(const EventResult& result) {
  SelectionReportBuilder builder(result);
  const std::vector<FiredCandidate> candidates = fired_candidates(result);
  for (int line = 0, key = 1; const LineInfo& info : result.sequence.line_info) {
    const auto first = std::ranges::lower_bound(candidates, line, {}, &FiredCandidate::line);
    const auto end = std::ranges::upper_bound(candidates, line, {}, &FiredCandidate::line);
    if (result.bits.fired(line)) builder.add_line(line, {first, end}, key);
    key += extra_count(info);
    ++line;
  }
  return std::move(builder).report();
}

}  // namespace

std::vector<std::string> extra_names(const Sequence& sequence) {
  std::vector<std::string> names;
  for (std::size_t line = 0; line < sequence.lines.size(); ++line) {
    for (const LineInfo::Value& value : sequence.line_info[line].values) {
      if (value.is_extra && names.size() < max_extra_keys) names.push_back(sequence.lines[line] + '#' + value.name);
    }
  }
  return names;
}

AcceptedEvent judged_event(RawEvent banks, const EventResult& result) {
  return {banks,
          result.state,
          result.bits,
          collect_selections(result),
          result.table<LuminosityCounters>(),
          result.event.is_verified};
}

}  // namespace winnow
