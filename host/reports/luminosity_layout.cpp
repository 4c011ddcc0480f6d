#include "host/reports/luminosity_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "device/event_model/reports.h"
#include "host/banks/plume_bank.h"
#include "host/mdf/mdf_hash.h"

namespace winnow {
namespace {

using Words = std::vector<std::vector<std::pair<std::string, int>>>;
using Fields = std::vector<LuminosityField>;

constexpr int word_bits = LuminosityField::word_bits;

/// The names and sizes in each word of the short form of 2023, from bit 0 up.
Words short_words() {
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

void add_long_words(Words& words) {
  for (int station = 0; station < LuminosityCounters::scifi_stations; ++station) {
    for (int module = 0; module < 4; ++module)
      words.push_back({{scifi_counter(station, 0, module), 13}, {scifi_counter(station, 1, module), 13}});
  }
  for (int pair = 0; pair < PlumeReadout::LuminosityBoard::channels; ++pair)
    words.push_back({{plume_counter(2 * pair), 12}, {plume_counter(2 * pair + 1), 12}});
  words.push_back({{scifi_counter(0, 0, 4), 10}, {scifi_counter(0, 1, 4), 10}, {scifi_counter(1, 0, 4), 10}});
  words.push_back({{scifi_counter(1, 1, 4), 10}, {scifi_counter(2, 0, 4), 10}, {scifi_counter(2, 1, 4), 10}});
  words.push_back({{scifi_counter(2, 0, 5), 10}, {scifi_counter(2, 1, 5), 10}});
}

std::pair<double, double> shift_and_scale(std::string_view name) {
  if (name == "ECalEtot") return {65536, 0.0667};
  if (name.starts_with("ECalET")) return {name == "ECalET" ? 65536 : 16384, 0.2};
  if (name == "VeloVertexX" || name == "VeloVertexY") return {8192, 1638.4};
  return name.starts_with("VeloVertexZ") ? std::pair{8192., 16.384} : std::pair{0., 1.};
}

Fields fields_of_2023(LuminosityForm form) {
  Words words = short_words();
  if (form == LuminosityForm::long_form) add_long_words(words);
  Fields fields;
  for (int word = 0; word < std::ssize(words); ++word) {
    for (int offset = word * word_bits; const auto& [name, size] : words[word]) {
      const auto [shift, scale] = shift_and_scale(name);
      fields.push_back({name, offset, size, shift, scale});
      offset += size;
    }
  }
  return fields;
}

int bits_for(unsigned largest) { return static_cast<int>(std::bit_width(largest)); }

void add_new_long_fields(Fields& fields) {
  constexpr unsigned max_velo_hits = 3000;
  constexpr unsigned max_vertex_z = 0x3FFF;
  for (const bool is_outer : {false, true}) {
    for (int plane = 0; plane < velo_planes; ++plane)
      fields.push_back({.name = velo_hit_counter(plane, is_outer), .size = bits_for(max_velo_hits)});
  }
  for (int vertex = 0; vertex < LuminosityCounters::listed_vertices; ++vertex) {
    const auto [shift, scale] = shift_and_scale(vertex_counter(vertex));
    fields.push_back({vertex_counter(vertex), 0, bits_for(max_vertex_z), shift, scale});
  }
}

/// Puts each field into the first word that has room for it.
void pack(Fields& fields) {
  std::vector<int> used_bits;
  for (LuminosityField& field : fields) {
    const auto word =
        std::ranges::find_if(used_bits, [&](int used) { return used + field.size <= word_bits; }) - used_bits.begin();
    if (word == std::ssize(used_bits)) used_bits.push_back(0);
    field.offset = static_cast<int>(word) * word_bits + used_bits[word];
    used_bits[word] += field.size;
  }
}

Fields fields_from_2024(LuminosityForm form) {
  constexpr double plume_steps_per_count = 128;
  const std::map<std::string, unsigned> largest{{"SciFiT1M4", 2100},    {"SciFiT2M4", 2350},
                                                {"SciFiT3M45", 4100},   {"ECalET", 0x1FFFFF},
                                                {"ECalEtot", 0x7FFFFF}, {"PlumeAvgLumiADC", 0x7FFFF}};
  Fields fields = fields_of_2023(form);
  for (LuminosityField& field : fields) {
    if (largest.contains(field.name)) field.size = bits_for(largest.at(field.name));
    if (field.name == "PlumeAvgLumiADC") field.scale = plume_steps_per_count;
  }
  if (form == LuminosityForm::long_form) add_new_long_fields(fields);
  pack(fields);
  return fields;
}

LuminosityLayout layout_of(const Fields& fields) {
  std::string text;
  for (const auto& [name, offset, size, shift, scale] : fields)
    text += fmt::format("{} {} {} {:.4f} {:.4f}\n", name, offset, size, shift, scale);
  const int last_offset = std::ranges::max_element(fields, {}, &LuminosityField::offset)->offset;
  return {mdf::hash(std::as_bytes(std::span(text))), last_offset / word_bits + 1, fields};
}

}  // namespace

const LuminosityLayout& luminosity_layout(LuminosityForm form, Conventions conventions) {
  using enum LuminosityForm;
  static const std::array of_2023{layout_of(fields_of_2023(short_form)), layout_of(fields_of_2023(long_form))};
  static const std::array from_2024{layout_of(fields_from_2024(short_form)), layout_of(fields_from_2024(long_form))};
  return (conventions == Conventions::of_2023 ? of_2023 : from_2024)[static_cast<int>(form)];
}

std::string scifi_counter(int station, int side, int module) {
  return fmt::format("SciFiT{}{}M{}", station + 1, side == 0 ? "Q02" : "Q13", module);
}

std::string plume_counter(int channel) { return fmt::format("PlumeLumiADC{:02}", channel); }

std::string velo_hit_counter(int plane, bool is_outer) {
  return fmt::format("VeloClusters{}S{:02}", is_outer ? "Outer" : "Inner", plane);
}

std::string vertex_counter(int vertex) { return fmt::format("VeloVertexZ_{:02}", vertex); }

}  // namespace winnow
