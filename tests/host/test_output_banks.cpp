#include <algorithm>

#include "device/event_model/banks/bank_types.h"
#include "host/banks/owned_bank.h"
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

TEST_CASE("A selection report of one vertex of two tracks") {
  const SelectionReport report{
      {{3, {{true, 0}}}}, {{{1, 2, 3, 4}, {{false, 0}, {false, 1}}}}, {{{5}, Words(20, 7)}, {{6}, Words(22, 8)}}};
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

TEST_CASE("The largest selection report takes several banks, and reads back") {
  constexpr int max_hits = 42;
  SelectionReport report;
  for (int track = 0; track < static_cast<int>(SelectionReport::max_tracks); ++track)
    report.tracks.push_back({{1}, Words(max_hits, track)});
  report.vertices.assign(SelectionReport::max_vertices, {{2}, {{false, 1499}, {true, 4999}}});
  report.lines.assign(256,
                      {9, std::vector<SelectionReport::Part>(SelectionReport::max_candidates_per_line, {true, 4000})});

  std::vector<std::byte> stored;
  append_accepted_record(stored, {.selections = report}, {.has_system_bits = true, .codec = Codec::zstd});
  MdfRecord record;
  std::ranges::copy(stored, record.reset(std::make_shared<std::string>("f"), 0, stored.size()).begin());
  record.unpack();
  CHECK(record.is_compressed());
  CHECK(record.events()[0].banks().back().version == 12);
  CHECK(record.events()[0].banks().back().source == 0xF908);
  CHECK((decode_selection_report(record.events()[0].banks()) == report));
}

TEST_CASE("Routing bits follow from whole names") {
  const std::vector<std::string> names{"Hlt1D2KPi", "Hlt1D2KPiAlignment", "Hlt1ODINLumi", "Hlt1ODINNoBias",
                                       "Hlt1VeloMicroBias"};
  CHECK(routing_bits_of(names, default_routing_rules()) == Words{0x4000, 0x4008, 0x2, 0x10000, 0x4});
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

  const Words words = encode_luminosity(LuminosityForm::long_form, std::array{bank.view()}, std::nullopt);
  REQUIRE(words.size() == 59);
  CHECK(words[4] == ~0U);
  CHECK(Words{words[5], words[6], words[7]} == Words{0xFFC00002, 0xFFC00001, (0xABC + 0x124) / 44 << 20 | 0xFFFFF});
  CHECK(Words{words[34], words[45]} == Words{0xFF000ABC, 0xFF000124});
}

}  // namespace
}  // namespace winnow
