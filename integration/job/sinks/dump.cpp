#include "integration/job/sinks/dump.h"

#include <fmt/format.h>

#include <bit>
#include <filesystem>

#include "device/event_model/calo.h"
#include "device/event_model/primary_vertices.h"
#include "device/event_model/tracks.h"
#include "host/reports/hit_dumps.h"
#include "host/reports/track_dumps.h"
#include "host/system/usage_error.h"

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
    if (result.bits.fired(line))
      csv += fmt::format("{},{},{}\n", state.id.run, state.id.event, result.sequence.lines[line]);
  }
}

void append_table(std::string& csv, const EventResult& result, const std::vector<ObjectColumn>& columns) {
  const auto out = std::back_inserter(csv);
  int rows = 0;
  for (const ObjectColumn& column : columns) rows = std::max(rows, column.rows_in(result));
  for (int row = 0; row < rows; ++row) {
    fmt::format_to(out, "{},{}", result.state.id.run, result.state.id.event);
    for (const ObjectColumn& column : columns) {
      const std::uint32_t word = row < column.rows_in(result) ? column.word_in(result, row) : 0;
      column.is_float ? fmt::format_to(out, ",{}", std::bit_cast<float>(word))
                      : fmt::format_to(out, ",{}", static_cast<int>(word));
    }
    csv += '\n';
  }
}

/// The files of --tables and of a sequence's outputs that are in the folder now.
std::vector<std::string> table_files_in(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    if (name.starts_with("table_") && name.ends_with(".csv")) paths.push_back(fmt::format("{}/{}", folder, name));
  }
  return paths;
}

}  // namespace

Dump::Dump(const std::string& folder, const Sequence& sequence) : folder_(folder) {
  create_folder(folder);
  add_hits_file<VeloHits>(sequence);
  add_hits_file<UtHits>(sequence);
  add_hits_file<ScifiHits>(sequence);
  add_hits_file<MuonHits>(sequence);
  add_hits_file<EcalDigits>(sequence);
  add_file(sequence.makes<VeloStates>("velo_tracks"), tracks_file, tracks_header,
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
  std::ranges::copy_if(table_files_in(folder), std::back_inserter(stale_paths_), is_a_dump);
  for (const int buffer : sequence.extra_tables) add_table_files("", all_columns_of(sequence, buffer));
  for (const Product& product : sequence.products) {
    if (product.is_asked_for) add_table_files("table_", columns_of(sequence, product));
  }
}

void Dump::add_table_files(const std::string& prefix, const std::vector<ObjectColumn>& all) {
  std::map<std::string, std::vector<ObjectColumn>> collections;
  for (const ObjectColumn& column : all) collections[column.collection].push_back(column);
  for (const auto& collection : collections) {
    std::string header = "run,event";
    for (const ObjectColumn& column : collection.second) header += ',' + column.field;
    add_file(
        true, prefix + collection.first + ".csv", header + '\n',
        [columns = collection.second](std::string& csv, const EventResult& result,
                                      const ReconstructedEvent& /*event*/) { append_table(csv, result, columns); });
    std::erase(stale_paths_, files_.back().name());
  }
}

void Dump::refuse_other_job(const std::string& folder, int ranks) {
  const auto holds_dump = [](const std::string& place) {
    return is_a_dump(fmt::format("{}/{}", place, decisions_file));
  };
  if (holds_dump(fmt::format("{}/rank{}", folder, ranks)) || (ranks > 0 && holds_dump(folder)))
    throw UsageError(folder + " holds the dump of a job with other ranks, which this one would not replace");
}

std::vector<std::string> Dump::paths_in(const std::string& folder) {
  std::vector<std::string> paths = table_files_in(folder);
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
