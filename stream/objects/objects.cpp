#include "stream/objects/objects.h"

#include <bit>
#include <numeric>
#include <stdexcept>

#include "device/event_model/units.h"
#include "stream/results/tally.h"

namespace winnow {
namespace {

struct Field {
  std::string_view column;
  ErrorBound bound;
  /// The public name, if it differs from the column's.
  std::string_view name;
  int index = 0;
};

struct Source {
  std::string_view collection;
  std::string_view type;
  /// Picks among several tables of the type: the one that is made beside the tracks of this type, or from their fit.
  std::string_view beside;
  std::vector<Field> fields;
  bool is_saved = true;
};

constexpr ErrorBound percent(double count) { return {count / 100, true}; }

std::vector<Field> track_fields(double position, double z, double slope, double momentum_percent) {
  std::vector<Field> fields{{"x", {position}},
                            {"y", {position}},
                            {"z", {z}},
                            {"tx", {slope}},
                            {"ty", {slope}},
                            {"qop", percent(momentum_percent)},
                            {"ndf"}};
  for (const char* const name : {"var_x", "cov_x_tx", "var_tx", "var_y", "cov_y_ty", "var_ty"}) {
    fields.push_back({name, percent(0.1)});
  }
  fields.insert(fields.end(), {{"var_qop", percent(1)}, {"chi2", percent(1)}, {"field_offset", {position}}});
  return fields;
}

const std::vector<Source>& sources() {
  constexpr double um = mm / 1000;
  static const std::vector<Source> all{
      {"odin", "Odin", "", {{"event_type"}, {"crossing_type"}, {"is_time_alignment"}, {"orbit_in_30"}}},
      {"activity",
       "Activity",
       "",
       {{"velo_tracks"}, {"displaced_velo_tracks"}, {"material_vertex_seeds"}, {"gas_cell_vertices"}}},
      {"pvs",
       "PrimaryVertices",
       "",
       {{"x", {1 * um}},
        {"y", {1 * um}},
        {"z", {6 * um}},
        {"var_x", percent(1)},
        {"cov_xy", percent(1)},
        {"var_y", percent(1)},
        {"cov_xz", percent(1)},
        {"cov_yz", percent(1)},
        {"var_z", percent(1)},
        {"track_count"}}},
      {"velo_tracks",
       "VeloStates",
       "",
       {{"x", {4 * um}},
        {"y", {4 * um}},
        {"z", {32 * um}},
        {"tx", {0.04 * mrad}},
        {"ty", {0.04 * mrad}},
        {"var_position", percent(1)},
        {"cov_position_slope", percent(1)},
        {"var_slope", percent(1)}}},
      {"velo_tracks", "VeloTracks", "", {{"hit_count"}}},
      {"velo_tracks",
       "Bremsstrahlung",
       "",
       {{"energy", percent(1), "ecal_energy"}, {"transverse_energy", {5 * MeV}, "ecal_et"}}},
      {"long_tracks", "FittedTracks", "LongTracks", track_fields(2 * um, 16 * um, 0.02 * mrad, 0.04)},
      {"long_tracks", "MuonIds", "", {{"is_muon"}}},
      {"long_tracks", "ElectronIds", "", {{"is_electron"}, {"energy_over_p", {0.01}}, {"recovery", {0.002}}}},
      {"long_tracks",
       "ImpactParameters",
       "LongTracks",
       {{"primary_vertex", {}, "pv"}, {"distance", {}, "ip"}, {"chi2", {}, "chi2_ip"}},
       false},
      {"downstream_tracks", "FittedTracks", "DownstreamTracks", track_fields(8 * um, 64 * um, 0.02 * mrad, 0.06)},
      {"vertices",
       "TwoTrackVertices",
       "LongTracks",
       {{"x"},
        {"y"},
        {"z"},
        {"chi2"},
        {"doca"},
        {"primary_vertex", {}, "pv"},
        {"track", {}, "first_track", 0},
        {"track", {}, "second_track", 1}},
       false},
      {"clusters",
       "CaloClusters",
       "",
       {{"energy", percent(0.5)},
        {"x", {0.5 * mm}},
        {"y", {0.5 * mm}},
        {"var_x", {16}},
        {"cov_xy", {16}},
        {"var_y", {16}},
        {"seed"}}},
      {"photons",
       "Photons",
       "",
       {{"px", percent(0.05)}, {"py", percent(0.05)}, {"pz", percent(0.05)}, {"seed_share", {0.004}}, {"cluster"}}},
      {"muon_stubs", "MuonStubs", "", {{"x_chi2_per_ndf", percent(1)}, {"y_chi2_per_ndf", percent(1)}}},
  };
  return all;
}

int buffer_of(const Sequence& sequence, const Source& source) {
  if (source.beside.empty()) return sequence.find_output(source.type);
  const int fitted = sequence.find_beside("FittedTracks", source.beside);
  if (fitted == none || source.type == "FittedTracks") return fitted;
  for (const Step& step : sequence.steps) {
    const std::span wired(step.wiring.buffers.data(), step.table_count);
    if (std::ranges::count(wired, fitted) == 0) continue;
    const auto found =
        std::ranges::find(wired, source.type, [&](int index) { return sequence.buffers[index].type_name; });
    if (found != wired.end()) return *found;
  }
  return none;
}

ObjectColumn column_of(const Source& source, const Field& field, int buffer, const TableLayout& layout) {
  std::size_t bytes = 0;
  for (const TableLayout::Run& run : std::span(layout.runs).first(layout.run_count)) {
    if (run.name == field.column) {
      return {std::string(source.collection),
              std::string(field.name.empty() ? field.column : field.name),
              buffer,
              bytes + field.index * sizeof(int),
              run.is_float,
              source.is_saved,
              field.bound};
    }
    bytes += static_cast<std::size_t>(run.count) * run.value_bytes;
  }
  throw std::logic_error(std::string(source.type) + " has no column " + std::string(field.column));
}

/// Calls `visit(name, word)` for each word of the state that is kept.
template <class Visit>
void for_each_word(EventState& state, Visit visit) {
  const auto halves = [&](const std::string& name, std::uint64_t& both) {
    auto words = std::bit_cast<std::array<std::uint32_t, 2>>(both);
    visit(name + "_low", words[0]);
    visit(name + "_high", words[1]);
    both = std::bit_cast<std::uint64_t>(words);
  };
  visit("run", state.id.run);
  halves("event", state.id.event);
  halves("gps_time", state.id.gps_time);
  halves("steps", state.done);
  for (int index = 0; std::uint32_t & word : state.decisions) visit("decisions_" + std::to_string(index++), word);
}

}  // namespace

std::vector<ObjectColumn> object_columns(const Sequence& sequence) {
  std::vector<ObjectColumn> columns;
  for (const Source& source : sources()) {
    const int buffer = buffer_of(sequence, source);
    if (buffer == none) continue;
    for (const Field& field : source.fields)
      columns.push_back(column_of(source, field, buffer, sequence.buffers[buffer].layout));
  }
  return columns;
}

std::vector<ObjectColumn> saved_columns(const Sequence& sequence) {
  std::vector<ObjectColumn> columns = object_columns(sequence);
  std::erase_if(columns, [](const ObjectColumn& column) { return !column.is_saved; });
  return columns;
}

Objects Objects::of(const EventResult& result, const std::vector<ObjectColumn>& wanted) {
  Objects objects;
  EventState state = result.state;
  for_each_word(state, [&](const std::string& name, std::uint32_t word) { objects.columns[name].bits = {word}; });
  for (const ObjectColumn& column : wanted) {
    const Slot& slot = result.slots[column.buffer];
    const bool is_made = state.has(bit_of_step(result.sequence.buffers[column.buffer].first_step));
    std::vector<std::uint32_t>& rows = objects.columns[column.collection].bits;
    if (rows.empty()) rows.push_back(is_made ? slot.size : 0);

    Values& values = objects.columns[column.name()] = {column.is_float, std::vector<std::uint32_t>(rows[0])};
    if (!is_made) continue;
    const auto* const first =
        reinterpret_cast<const std::uint32_t*>(result.memory_of(column.buffer) + column.offset(slot.capacity));
    std::copy_n(first, std::min<std::size_t>(rows[0], slot.size), values.bits.begin());
  }
  return objects;
}

Objects Objects::of_no_event(const std::vector<ObjectColumn>& wanted) {
  Objects objects;
  EventState state{};
  for_each_word(state, [&](const std::string& name, std::uint32_t /*word*/) { objects.columns[name] = {}; });
  for (const ObjectColumn& column : wanted) {
    objects.columns[column.collection] = {};
    objects.columns[column.name()] = {column.is_float};
  }
  return objects;
}

void Objects::append(const Objects& other) {
  for (const auto& [name, values] : other.columns) {
    Values& own = columns[name];
    own.is_float = values.is_float;
    own.bits.insert(own.bits.end(), values.bits.begin(), values.bits.end());
  }
}

std::size_t Objects::event_count() const { return columns.empty() ? 0 : columns.at("run").bits.size(); }

EventState Objects::state_of(std::size_t event) const {
  EventState state{};
  for_each_word(state, [&](const std::string& name, std::uint32_t& word) { word = columns.at(name).bits.at(event); });
  return state;
}

void Objects::check() const {
  const auto require = [&](const std::string& name) -> const std::vector<std::uint32_t>& {
    if (!columns.contains(name)) throw std::runtime_error("it lacks the column " + name);
    return columns.at(name).bits;
  };
  EventState state{};
  for_each_word(state, [&](const std::string& name, std::uint32_t /*word*/) { require(name); });
  for (const auto& [name, values] : columns) {
    const std::size_t dot = name.find('.');
    const std::vector<std::uint32_t>& rows = require(name.substr(0, dot));
    const std::uint64_t expected =
        dot == std::string::npos ? event_count() : std::accumulate(rows.begin(), rows.end(), std::uint64_t{0});
    if (values.bits.size() != expected) throw std::runtime_error("its column " + name + " has the wrong length");
  }
}

void Objects::for_each_event(const std::function<void(const Objects&)>& visit) const {
  Objects one;
  std::vector<std::size_t> next_rows(columns.size());
  for (std::size_t event = 0; event < event_count(); ++event) {
    for (auto next_row = next_rows.begin(); const auto& [name, values] : columns) {
      const std::size_t dot = name.find('.');
      const std::size_t rows = dot == std::string::npos ? 1 : columns.at(name.substr(0, dot)).bits[event];
      const std::span own = std::span{values.bits}.subspan(*next_row, rows);
      one.columns[name] = {values.is_float, {own.begin(), own.end()}};
      *next_row++ += rows;
    }
    visit(one);
  }
}

}  // namespace winnow
