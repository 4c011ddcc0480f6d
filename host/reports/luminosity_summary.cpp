#include "host/reports/luminosity_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <stdexcept>

#include "host/banks/bank_kinds.h"
#include "host/banks/plume_bank.h"
#include "host/mdf/mdf_format.h"

namespace winnow {
namespace {

using Counters = LuminosityCounters;
using Values = std::map<std::string, double>;

constexpr int word_bits = LuminosityField::word_bits;
constexpr std::array ecal_areas{"Outer", "Middle", "Inner"};

std::uint32_t all_ones(const LuminosityField& field) { return ~0U >> (word_bits - field.size); }

void add_odin(Values& values, const OdinBank& odin) {
  constexpr std::uint64_t bunches_per_orbit = 3564;
  constexpr std::uint64_t crossings_per_millisecond = 40078;
  const auto split = [&](const std::string& name, std::uint64_t number) {
    values[name + "Low"] = static_cast<std::uint32_t>(number);
    values[name + "High"] = static_cast<std::uint32_t>(number >> word_bits);
  };
  const std::uint64_t crossing = bunches_per_orbit * odin.id.orbit + odin.id.bunch;
  split("BCID", crossing);
  split("T0", odin.id.gps_time - 1000 * crossing / crossings_per_millisecond);
  values["BXType"] = odin.crossing_type;
}

void add_plume(Values& values, const PlumeReadout& plume) {
  constexpr int channels = PlumeReadout::LuminosityBoard::channels;
  double sum = 0;
  for (int index = 0; index < 2; ++index) {
    const auto& board = plume.luminosity[index];
    if (!board) continue;
    for (int place = 0; place < channels; ++place) {
      values[plume_counter(index * channels + place)] = board->adc[place];
      sum += board->adc[place];
    }
    values[index == 0 ? "PlumeLumiOverthrLow" : "PlumeLumiOverthrHigh"] =
        static_cast<double>(board->over_threshold.to_ulong());
  }
  if (plume.luminosity[0] && plume.luminosity[1]) values["PlumeAvgLumiADC"] = sum / (2 * channels);
}

void add_counters(Values& values, const Counters& counters) {
  constexpr std::array<const char*, Counters::counts> count_names{"VeloTracks", "VeloFiducialTracks", "VeloVertices",
                                                                  "FiducialVeloVertices", "MuonTracks"};
  for (int index = 0; index < Counters::counts; ++index) values[count_names[index]] = counters.count[index];
  for (int bin = 0; bin < Counters::eta_bins; ++bin)
    values[fmt::format("VeloTracksEtaBin{}", bin)] = counters.tracks_by_eta[bin];
  for (int axis = 0; axis < 3; ++axis)
    values[fmt::format("VeloVertex{}", "XYZ"[axis])] = counters.vertex_position[axis];
  for (int region = 0; region < muon_stations * muon_regions; ++region) {
    values[fmt::format("MuonHitsM{}R{}", region / muon_regions + 2, region % muon_regions + 1)] =
        counters.muon_digits[region];
  }
  values["ECalEtot"] = counters.ecal_energy[0];
  for (int part = 0; part < 2 * Counters::ecal_areas; ++part) {
    values[fmt::format("ECalET{}{}", ecal_areas[part / 2], part % 2 == 0 ? "Bottom" : "Top")] =
        counters.ecal_transverse_energy[part];
    values["ECalET"] += counters.ecal_transverse_energy[part];
  }
  for (int index = 0; index < counters.scifi_hits.size(); ++index) {
    const int station = index / (2 * Counters::scifi_modules);
    const int module = index % Counters::scifi_modules;
    values[scifi_counter(station, index / Counters::scifi_modules % 2, module)] = counters.scifi_hits[index];
    const char* const outermost = station + 1 == Counters::scifi_stations ? "45" : "4";
    if (module > 0)
      values[fmt::format("SciFiT{}M{}", station + 1, module < 4 ? "123" : outermost)] += counters.scifi_hits[index];
  }
}

void add_velo_series(Values& values, const Counters& counters) {
  for (int index = 0; index < counters.velo_hits.size(); ++index)
    values[velo_hit_counter(index / 2, index % 2 == 1)] = counters.velo_hits[index];
  for (int vertex = 0; vertex < std::min(counters.count[Counters::vertices], Counters::listed_vertices); ++vertex)
    values[vertex_counter(vertex)] = counters.vertex_z[vertex];
}

bool has_size_of(const Bank& bank, const LuminosityLayout& layout) {
  return bank.body.size() == sizeof(std::uint32_t) * layout.words;
}

const LuminosityLayout* layout_for(const Bank& bank, std::span<const LuminosityLayout> given) {
  const auto key = mdf::load<std::uint32_t>(bank.body);
  if (const auto found = std::ranges::find(given, key, &LuminosityLayout::key); found != given.end()) return &*found;
  for (const Conventions conventions : {Conventions::from_2024, Conventions::of_2023}) {
    for (const LuminosityForm form : {LuminosityForm::short_form, LuminosityForm::long_form}) {
      const LuminosityLayout& own = luminosity_layout(form, conventions);
      // Allen of 2023 has the same layouts under other keys.
      const bool is_allens =
          conventions == Conventions::of_2023 && bank.source != hlt1_system_source && has_size_of(bank, own);
      if (own.key == key || is_allens) return &own;
    }
  }
  return nullptr;
}

}  // namespace

std::vector<std::uint32_t> encode_luminosity(const LuminosityLayout& layout, RawEvent event,
                                             const std::optional<Counters>& counters) {
  Values values{{"encodingKey", layout.key}};
  add_odin(values, odin_of(event));
  add_plume(values, read_plume(event));
  if (counters) {
    add_counters(values, *counters);
    add_velo_series(values, *counters);
  }

  std::vector<std::uint32_t> words(layout.words, ~0U);
  for (const LuminosityField& field : layout.fields) {
    const auto value = values.find(field.name);
    if (value == values.end() || std::isnan(value->second)) continue;
    const double stored = std::clamp<double>(std::floor(field.shift + field.scale * value->second), 0, all_ones(field));
    words[field.offset / word_bits] ^= (all_ones(field) ^ static_cast<std::uint32_t>(stored))
                                       << field.offset % word_bits;
  }
  return words;
}

std::optional<std::vector<std::pair<std::string, double>>> decode_luminosity(const Bank& bank,
                                                                             std::span<const LuminosityLayout> given) {
  const auto refusal = [&] {
    return std::runtime_error(fmt::format("HltLumiSummary of version {} and {} bytes, which winnow does not read",
                                          bank.version, bank.body.size()));
  };
  if (bank.version != luminosity_version || bank.body.size() < sizeof(std::uint32_t)) throw refusal();
  const LuminosityLayout* const layout = layout_for(bank, given);
  if (layout == nullptr) return std::nullopt;
  if (!has_size_of(bank, *layout)) throw refusal();
  std::vector<std::pair<std::string, double>> values;
  for (const LuminosityField& field : layout->fields) {
    const auto word = mdf::load<std::uint32_t>(bank.body.subspan(field.offset / word_bits * sizeof(std::uint32_t)));
    const std::uint32_t stored = word >> field.offset % word_bits & all_ones(field);
    // All ones means "unknown", except in fields of one or two bits, which need all their values.
    if (stored != all_ones(field) || field.size <= 2)
      values.emplace_back(field.name, (stored - field.shift) / field.scale);
  }
  return values;
}

}  // namespace winnow
