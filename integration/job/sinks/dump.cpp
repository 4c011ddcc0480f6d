#include "integration/job/sinks/dump.h"

#include <fmt/core.h>

#include <filesystem>

#include "device/event_model/calo.h"
#include "device/event_model/primary_vertices.h"
#include "device/event_model/tracks.h"
#include "host/reports/hit_dumps.h"
#include "host/reports/track_dumps.h"
#include "host/system/usage_error.h"
#include "stream/results/tally.h"

namespace winnow {
namespace {

constexpr std::string_view decisions_file = "decisions.csv";

bool is_a_dump(const std::string& path) {
  constexpr std::string_view first_columns = "run,event,";
  if (path_kind(path) != PathKind::file) return false;
  std::string start(first_columns.size(), '\0');
  File::open(path).read(std::as_writable_bytes(std::span(start)));
  return start == first_columns;
}

void append_decisions(std::string& csv, const EventResult& result, const ReconstructedEvent& /*event*/) {
  const EventState& state = result.state;
  for (int line = 0; line < std::ssize(result.sequence.lines); ++line) {
    if (state.fired(line)) csv += fmt::format("{},{},{}\n", state.id.run, state.id.event, result.sequence.lines[line]);
  }
}

}  // namespace

Dump::Dump(const std::string& folder, const Sequence& sequence) : folder_(folder) {
  create_folder(folder);
  add_hits_file<VeloHits>(sequence);
  add_hits_file<UtHits>(sequence);
  add_hits_file<ScifiHits>(sequence);
  add_hits_file<MuonHits>(sequence);
  add_hits_file<EcalDigits>(sequence);
  add_file(sequence.makes<VeloStates>(), tracks_file, tracks_header,
           [](std::string& csv, const EventResult& result, const ReconstructedEvent& event) {
             append_track_rows(csv, result.state.id, event);
           });
  add_file(sequence.makes<PrimaryVertices>(), vertices_file, vertices_header,
           [](std::string& csv, const EventResult& result, const ReconstructedEvent& event) {
             append_vertex_rows(csv, result.state.id, event);
           });
  add_file(sequence.makes<CaloClusters>(), clusters_file, clusters_header,
           [](std::string& csv, const EventResult& result, const ReconstructedEvent& event) {
             append_cluster_rows(csv, result.state.id, event);
           });
  add_file(true, decisions_file, "run,event,line\n", append_decisions);
}

void Dump::refuse_other_job(const std::string& folder, int ranks) {
  const auto holds_dump = [](const std::string& place) {
    return is_a_dump(fmt::format("{}/{}", place, decisions_file));
  };
  if (holds_dump(fmt::format("{}/rank{}", folder, ranks)) || (ranks > 0 && holds_dump(folder)))
    throw UsageError(folder + " holds the dump of a job with other ranks, which this one would not replace");
}

std::vector<std::string> Dump::paths_in(const std::string& folder) {
  std::vector<std::string> paths;
  for (const std::string_view name : std::initializer_list<std::string_view>{
           hit_dump<VeloHits>.name, hit_dump<UtHits>.name, hit_dump<ScifiHits>.name, hit_dump<MuonHits>.name,
           hit_dump<EcalDigits>.name, tracks_file, vertices_file, clusters_file, decisions_file}) {
    paths.push_back(fmt::format("{}/{}", folder, name));
  }
  return paths;
}

template <class Hits>
void Dump::add_hits_file(const Sequence& sequence) {
  add_file(sequence.makes<Hits>(), hit_dump<Hits>.name, hit_dump<Hits>.header,
           [](std::string& csv, const EventResult& result, const ReconstructedEvent& /*event*/) {
             if (const auto hits = result.table<Hits>()) append_rows(csv, result.state.id, *hits, result.conditions);
           });
}

void Dump::add_file(bool is_made, std::string_view name, std::string_view header, RowMaker make_rows) {
  const std::string path = fmt::format("{}/{}", folder_, name);
  if (!is_made) {
    if (is_a_dump(path)) stale_paths_.push_back(path);
    return;
  }
  files_.push_back(File::create(path));
  files_.back().write(std::as_bytes(std::span{header}));
  row_makers_.push_back(std::move(make_rows));
}

void Dump::add(DumpRows& rows, const JobEvent& event) const {
  rows.resize(files_.size());
  for (std::size_t file = 0; file < files_.size(); ++file)
    row_makers_[file](rows[file], event.result, event.reconstructed());
}

void Dump::take(DumpRows rows) {
  for (std::size_t file = 0; file < rows.size(); ++file) files_[file].write(std::as_bytes(std::span{rows[file]}));
}

void Dump::close() {
  bool is_whole = true;
  for (File& file : files_) is_whole &= file.close() == file.name();
  if (!is_whole) return;
  for (const std::string& path : stale_paths_) std::filesystem::remove(path);
}

}  // namespace winnow
