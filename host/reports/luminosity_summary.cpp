#include "host/reports/luminosity_summary.h"

#include <fmt/core.h>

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

constexpr int word_bits = 32;
constexpr std::array ecal_areas{"Outer", "Middle", "Inner"};
constexpr std::array scifi_sides{"Q02", "Q13"};

std::uint32_t all_ones(const LuminosityField& field) { return ~0U >> (word_bits - field.size); }

/// The names and sizes in each word of the short form, from bit 0 up.
std::vector<std::vector<std::pair<std::string, int>>> short_words() {
  return {{{"encodingKey", 32}},
          {{"T0Low", 32}},
          {{"T0High", 32}},
          {{"BCIDLow", 32}},
          {{"ECalEtot", 22}, {"SciFiT1M4", 10}},
          {{"PlumeLumiOverthrLow", 22}, {"SciFiT2M4", 10}},
          {{"PlumeLumiOverthrHigh", 22}, {"MuonHitsM2R1", 10}},
          {{"ECalET", 20}, {"PlumeAvgLumiADC", 12}},
          {{"ECalETInnerTop", 18}, {"BCIDHigh", 14}},
          {{"ECalETMiddleTop", 18}, {"VeloVertexX", 14}},
          {{"ECalETOuterTop", 18}, {"VeloVertexY", 14}},
          {{"ECalETInnerBottom", 18}, {"VeloVertexZ", 14}},
          {{"ECalETMiddleBottom", 18}, {"SciFiT1M123", 13}, {"GEC", 1}},
          {{"ECalETOuterBottom", 18}, {"SciFiT2M123", 13}},
          {{"SciFiT3M123", 13}, {"VeloTracks", 11}, {"MuonHitsM2R4", 8}},
          {{"VeloFiducialTracks", 11}, {"SciFiT3M45", 11}, {"MuonHitsM2R2", 10}},
          {{"VeloTracksEtaBin1", 9}, {"VeloTracksEtaBin2", 9}, {"VeloTracksEtaBin3", 9}, {"BXType", 2}},
          {{"VeloTracksEtaBin4", 9}, {"VeloTracksEtaBin5", 9}, {"VeloTracksEtaBin6", 9}},
          {{"MuonHitsM2R3", 9}, {"MuonHitsM3R1", 9}, {"MuonHitsM4R3", 9}},
          {{"MuonHitsM3R2", 8}, {"MuonHitsM3R3", 8}, {"MuonHitsM4R1", 8}, {"MuonHitsM4R4", 8}},
          {{"VeloTracksEtaBin0", 7}, {"VeloTracksEtaBin7", 7}, {"MuonHitsM3R4", 7}, {"MuonHitsM4R2", 7}},
          {{"MuonTracks", 7}, {"VeloVertices", 6}, {"FiducialVeloVertices", 6}}};
}

std::string scifi_name(int station, int side, int module) {
  return fmt::format("SciFiT{}{}M{}", station + 1, scifi_sides[side], module);
}
std::string plume_name(int channel) { return fmt::format("PlumeLumiADC{:02}", channel); }

void add_long_words(std::vector<std::vector<std::pair<std::string, int>>>& words) {
  for (int station = 0; station < Counters::scifi_stations; ++station) {
    for (int module = 0; module < 4; ++module)
      words.push_back({{scifi_name(station, 0, module), 13}, {scifi_name(station, 1, module), 13}});
  }
  for (int pair = 0; pair < PlumeReadout::LuminosityBoard::channels; ++pair)
    words.push_back({{plume_name(2 * pair), 12}, {plume_name(2 * pair + 1), 12}});
  words.push_back({{scifi_name(0, 0, 4), 10}, {scifi_name(0, 1, 4), 10}, {scifi_name(1, 0, 4), 10}});
  words.push_back({{scifi_name(1, 1, 4), 10}, {scifi_name(2, 0, 4), 10}, {scifi_name(2, 1, 4), 10}});
  words.push_back({{scifi_name(2, 0, 5), 10}, {scifi_name(2, 1, 5), 10}});
}

std::pair<double, double> shift_and_scale(std::string_view name) {
  if (name == "ECalEtot") return {65536, 0.0667};
  if (name.starts_with("ECalET")) return {name == "ECalET" ? 65536 : 16384, 0.2};
  if (name == "VeloVertexX" || name == "VeloVertexY") return {8192, 1638.4};
  return name == "VeloVertexZ" ? std::pair{8192., 16.384} : std::pair{0., 1.};
}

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
      values[plume_name(index * channels + place)] = board->adc[place];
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
    values[scifi_name(station, index / Counters::scifi_modules % 2, module)] = counters.scifi_hits[index];
    const char* const outermost = station + 1 == Counters::scifi_stations ? "45" : "4";
    if (module > 0)
      values[fmt::format("SciFiT{}M{}", station + 1, module < 4 ? "123" : outermost)] += counters.scifi_hits[index];
  }
}

}  // namespace

std::vector<LuminosityField> luminosity_fields(LuminosityForm form) {
  auto words = short_words();
  if (form == LuminosityForm::long_form) add_long_words(words);
  std::vector<LuminosityField> fields;
  for (int word = 0; word < std::ssize(words); ++word) {
    for (int offset = word * word_bits; const auto& [name, size] : words[word]) {
      const auto [shift, scale] = shift_and_scale(name);
      fields.push_back({name, offset, size, shift, scale});
      offset += size;
    }
  }
  return fields;
}

std::uint32_t luminosity_key(LuminosityForm form) {
  std::string text;
  for (const auto& [name, offset, size, shift, scale] : luminosity_fields(form))
    text += fmt::format("{} {} {} {:.4f} {:.4f}\n", name, offset, size, shift, scale);
  return mdf::hash(std::as_bytes(std::span(text)));
}

std::vector<std::uint32_t> encode_luminosity(LuminosityForm form, RawEvent event,
                                             const std::optional<Counters>& counters) {
  Values values{{"encodingKey", luminosity_key(form)}};
  add_odin(values, odin_of(event));
  add_plume(values, read_plume(event));
  if (counters) add_counters(values, *counters);

  std::vector<std::uint32_t> words(static_cast<int>(form), ~0U);
  for (const LuminosityField& field : luminosity_fields(form)) {
    const auto value = values.find(field.name);
    if (value == values.end() || std::isnan(value->second)) continue;
    const double stored = std::clamp<double>(std::floor(field.shift + field.scale * value->second), 0, all_ones(field));
    words[field.offset / word_bits] ^= (all_ones(field) ^ static_cast<std::uint32_t>(stored))
                                       << field.offset % word_bits;
  }
  return words;
}

std::vector<std::pair<std::string, double>> decode_luminosity(const Bank& bank) {
  const auto has_size_of = [&](LuminosityForm form) {
    return bank.body.size() == sizeof(std::uint32_t) * static_cast<int>(form);
  };
  const LuminosityForm form =
      has_size_of(LuminosityForm::long_form) ? LuminosityForm::long_form : LuminosityForm::short_form;
  if (bank.version != luminosity_version || !has_size_of(form)) {
    throw std::runtime_error(fmt::format("HltLumiSummary of version {} and {} bytes, which winnow does not read",
                                         bank.version, bank.body.size()));
  }
  std::vector<std::pair<std::string, double>> values;
  for (const LuminosityField& field : luminosity_fields(form)) {
    const auto word = mdf::load<std::uint32_t>(bank.body.subspan(field.offset / word_bits * sizeof(std::uint32_t)));
    const std::uint32_t stored = word >> field.offset % word_bits & all_ones(field);
    // All ones means "unknown", except in fields of one or two bits, which need all their values.
    if (stored != all_ones(field) || field.size <= 2)
      values.emplace_back(field.name, (stored - field.shift) / field.scale);
  }
  return values;
}

}  // namespace winnow
