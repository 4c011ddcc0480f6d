#include <algorithm>
#include <map>

#include "device/event_model/banks/bank_types.h"
#include "host/banks/own_banks.h"
#include "host/banks/owned_bank.h"
#include "host/banks/plume_bank.h"
#include "host/mdf/mdf_record.h"
#include "host/reports/luminosity_summary.h"
#include "host/reports/mdf_output.h"
#include "host/reports/routing_bits.h"
#include "tests/support/catch.h"

namespace winnow {
namespace {

using Words = std::vector<std::uint32_t>;

TEST_CASE("A selection report of one line without candidates") {
  CHECK(encode_selection_report({{{3}}}) == Words{0x14,    0x468D, 0xC,     0xE,     0x10,       0x13,    0x14,
                                                  0,       0,      0,       0x20001, 0x10001,    0x20001, 0,
                                                  0x20001, 0,      0x30001, 1,       0x40400000, 0});
}

using Part = SelectionReport::Part;

TEST_CASE("A selection report of one vertex of two tracks") {
  const SelectionReport report{{{3, {{Part::vertex, 0}}}},
                               {{{1, 2, 3, 4}, {{Part::track, 0}, {Part::track, 1}}}},
                               {{{5}, Words(20, 7)}, {{6}, Words(22, 8)}}};
  const Words words = encode_selection_report(report);
  REQUIRE(words.size() == 91);
  CHECK(Words(&words[2], &words[7]) == Words{14, 20, 23, 47, 91});
  CHECK(Words(&words[10], &words[26]) == Words{0x40003, 0x10001, 0x272E0002, 0x271A0004, 0x60004, 0x10002, 0x20004,
                                               0x30003, 0x30000, 1, 0x30004, 0, 0, 0x180004, 0x08080401, 0x40400000});
  CHECK(Words(&words[46], &words[50]) == Words{0, 0x160002, 0x2C, 7});

  OwnedBank bank(bank_type::selection_reports, 11, 0x2000, words);
  CHECK(decode_selection_report(std::array{bank.view()}) == report);
  bank.body.pop_back();
  CHECK_THROWS_WITH(decode_selection_report(std::array{bank.view()}),
                    "HltSelReports is cut short or contradicts itself");
}

TEST_CASE("A selection report has photons, and the quantities that were cut on") {
  const SelectionReport report{.lines = {{3, {{Part::vertex, 0}}, {{9, 0.5F}}}},
                               .vertices = {{{}, {{Part::track, 0}, {Part::photon, 0}}, {{1, 1.F}, {700, 2.F}}}},
                               .tracks = {{{5}, Words(2, 7)}},
                               .photons = {{{4000, 1, 2, 12'500}}}};
  const Words words = encode_selection_report(report);
  CHECK(words[14] == (2003 << 16 | 4));
  // The counts of the four objects, the keys and the values, and the spare word.
  CHECK(Words(&words[words[3]], &words[words[4]]) ==
        Words{0x80004, 0x201, 0x10009, 700, 0x3F000000, 0x3F800000, 0x40000000, 0});
  const OwnedBank bank(bank_type::selection_reports, 12, 0x2000, words);
  CHECK(decode_selection_report(std::array{bank.view()}) == report);
}

TEST_CASE("The largest selection report takes several banks, and reads back") {
  constexpr int max_hits = 42;
  SelectionReport report;
  for (int track = 0; track < static_cast<int>(SelectionReport::max_tracks); ++track)
    report.tracks.push_back({{1}, Words(max_hits, track)});
  report.vertices.assign(SelectionReport::max_vertices, {{2}, {{Part::track, 1499}, {Part::vertex, 4999}}});
  report.photons.assign(
      SelectionReport::max_photons,
      {{3}, SelectionReport::Extras(SelectionReport::max_extras / SelectionReport::max_photons, {1, 2})});
  report.lines.assign(
      256, {9, std::vector<SelectionReport::Part>(SelectionReport::max_candidates_per_line, {Part::vertex, 4000})});

  std::vector<std::byte> stored;
  const std::vector<std::string> names{"1", "2", "3", "4", "5", "6", "7", "8", "9"};
  std::array<std::uint32_t, BitLayout{}.words()> bit_words{};
  append_accepted_record(
      stored, {.bits = {bit_words.data(), {}}, .selections = report},
      {names, {names, Conventions::from_2024}, Words(names.size()), 0, Conventions::from_2024, Codec::zstd, {"1#pt"}});
  MdfRecord record;
  std::ranges::copy(stored, record.reset(std::make_shared<std::string>("f"), 0, stored.size()).begin());
  record.unpack();
  CHECK(record.is_compressed());
  CHECK(record.events()[0].banks().back().version == 12);
  CHECK(record.events()[0].banks().back().source == 0xF90B);
  CHECK((decode_selection_report(record.events()[0].banks()) == report));
}

TEST_CASE("Routing bits follow from whole names") {
  const std::vector<std::string> names{"Hlt1D2KPi", "Hlt1D2KPiAlignment", "Hlt1ODINLumi", "Hlt1ODINNoBias",
                                       "Hlt1VeloMicroBias"};
  CHECK(routing_bits_of(names, default_routing_rules()) == Words{0, 0x8, 0x2, 0, 0x104});
  const std::vector<std::string> more{
      "Hlt1TwoTrackMVA",       "Hlt1TwoTrackMVACharmXSec",       "Hlt1DiMuonLowMass", "Hlt1UpsilonAlignment",
      "Hlt1_SMOG2_SingleMuon", "Hlt1SMOG2SingleTrackVeryHighPt", "Hlt1_SMOG2_D2Kpi"};
  CHECK(routing_bits_of(more, default_routing_rules()) == Words{0x4000, 0, 0x4000, 0x1008, 0x8000, 0x8000, 0});
  CHECK(routing_bits_of(names, {{31, "Hlt1D2KPi|Lumi"}}) == Words{1U << 31, 0, 0, 0, 0});
  CHECK_THROWS_WITH(routing_bits_of(names, {{4, "("}}), "the rule of routing bit 4: missing closing parenthesis");
}

TEST_CASE("PLUME's bits start at the top of each byte, and reach the luminosity summary") {
  std::vector<std::uint8_t> bytes(104);
  bytes[0] = 0x40;  // the flags of channels 1 and 32
  bytes[4] = 0x80;
  bytes[8] = 0xAB;  // the ADC values of channels 0 and 32
  bytes[9] = 0xC0;
  bytes[56] = 0x12;
  bytes[57] = 0x40;
  const OwnedBank bank{bank_type::plume, 1, 0x5001, bytes};

  const Words words = encode_luminosity(luminosity_layout(LuminosityForm::long_form, Conventions::of_2023),
                                        std::array{bank.view()}, std::nullopt);
  REQUIRE(words.size() == 59);
  CHECK(words[4] == ~0U);
  CHECK(Words{words[5], words[6], words[7]} == Words{0xFFC00002, 0xFFC00001, (0xABC + 0x124) / 44 << 20 | 0xFFFFF});
  CHECK(Words{words[34], words[45]} == Words{0xFF000ABC, 0xFF000124});
}

TEST_CASE("Today's luminosity counters have the bits that LHCb asks for, and none shares one") {
  const LuminosityLayout& layout = luminosity_layout(LuminosityForm::long_form, Conventions::from_2024);
  std::map<std::string, int> sizes;
  Words used(layout.words);
  for (const auto& [name, offset, size, shift, scale] : layout.fields) {
    REQUIRE(offset % 32 + size <= 32);
    const std::uint32_t bits = ~0U >> (32 - size) << offset % 32;
    CHECK((used.at(offset / 32) & bits) == 0);
    used.at(offset / 32) |= bits;
    sizes[name] = size;
  }
  CHECK(std::vector{sizes["SciFiT1M4"], sizes["SciFiT3M45"], sizes["ECalET"], sizes["ECalEtot"],
                    sizes["VeloClustersOuterS25"], sizes["VeloVertexZ_09"]} == std::vector{12, 13, 21, 23, 12, 14});
}

TEST_CASE("The mean of PLUME keeps its fraction, and a summary is read by its key") {
  const PlumeReadout plume{.luminosity = {PlumeReadout::LuminosityBoard{}, PlumeReadout::LuminosityBoard{{}, {11}}}};
  const std::vector<OwnedBank> banks = plume_banks(plume);
  LuminosityLayout layout = luminosity_layout(LuminosityForm::short_form, Conventions::from_2024);
  const auto mean = [&](std::span<const LuminosityLayout> given) {
    const Words words = encode_luminosity(layout, std::array{banks[0].view(), banks[1].view()}, std::nullopt);
    const auto values =
        decode_luminosity({bank_type::luminosity_summary, 2, 0xF900, std::as_bytes(std::span(words))}, given);
    return values ? std::map(values->begin(), values->end()).at("PlumeAvgLumiADC") : -1;
  };
  CHECK(mean({}) == 0.25);
  ++layout.key;
  CHECK(mean({}) == -1);
  CHECK(mean({&layout, 1}) == 0.25);
}

TEST_CASE("Only a marked TestDet bank is taken for one of ours") {
  const Words body{1, 2, 3};
  const auto fields = [](const Bank& it) {
    return std::vector{it.type, it.version, it.source, static_cast<int>(it.body.size())};
  };
  const Bank piece{bank_type::particle_tree, 3, 2, std::as_bytes(std::span(body))};
  std::array banks{piece, Bank{bank_type::test_detector, 1, 0x7803, piece.body}};
  const std::vector<OwnedBank> carriers = wrap_own_banks(banks);
  REQUIRE(carriers.size() == 1);
  CHECK(fields(banks[0]) == std::vector{51, 1, 0x7803, 20});
  CHECK(fields(unwrapped(banks[0])) == fields(piece));
  CHECK(std::ranges::equal(unwrapped(banks[0]).body, piece.body));
  for (const Bank& other : {banks[1], Bank{51, 1, 0x7803, {}}, Bank{51, 1, 3, banks[0].body},
                            Bank{51, 2, 0x7803, banks[0].body}, Bank{52, 1, 0x7803, banks[0].body}})
    CHECK(fields(unwrapped(other)) == fields(other));
}

}  // namespace
}  // namespace winnow
