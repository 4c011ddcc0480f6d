#include "host/reports/routing_bits.h"

#include <fmt/format.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <memory>

#include "host/system/usage_error.h"

namespace winnow {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

PCRE2_SPTR letters_of(const std::string& text) { return reinterpret_cast<PCRE2_SPTR>(text.c_str()); }

std::string message_of(int error) {
  std::array<PCRE2_UCHAR, 200> cause{};
  pcre2_get_error_message(error, cause.data(), cause.size());
  return reinterpret_cast<const char*>(cause.data());
}

RoutingRules rules_of_2023() {
  return {{1, "Hlt1.*Lumi.*"},
          {2, "Hlt1(VeloMicroBias|BeamGas|NMaterialVertexSeeds|NVELODisplacedTrack)"},
          {3, "Hlt1(D2KPi|DiMuonHighMass|DisplacedDiMuon)Alignment"},
          {4, "Hlt1DiMuon(High|Jpsi)MassAlignment"},
          {5, "Hlt1RICH1Alignment"},
          {6, "Hlt1TAEPassthrough"},
          {7, "Hlt1RICH2Alignment"},
          {8, "Hlt1ODINVelo.*"},
          {9, "Hlt1Pi02GammaGamma"},
          {14, "Hlt1(?!ODIN|L0|Lumi|Tell1|MB|NZS|Velo|BeamGas|Incident).*"},
          {16, "Hlt1.*NoBias"},
          {25, "Hlt1Tell1Error"}};
}

}  // namespace

RoutingRules default_routing_rules() {
  return {
      {1, "Hlt1.*Lumi.*"},
      {2, "Hlt1(VeloMicroBias|BeamGas)"},
      {3, "Hlt1(D2KPi|DiMuonJpsiMass|Upsilon|DiMuonHighMass)Alignment"},
      {4, "Hlt1DiMuonJpsiMassAlignment"},
      {5, "Hlt1RICH1Alignment"},
      {6, "Hlt1TAEPassthrough"},
      {7, "Hlt1RICH2Alignment"},
      {8, "Hlt1VeloMicroBias.*"},
      {9, "Hlt1Pi02GammaGamma"},
      {10, "Hlt1ODINCalib"},
      {11, "Hlt1BGI.*"},
      {12, "Hlt1(Upsilon|DiMuonHighMass)Alignment"},
      {13, "Hlt1MinimalActivity"},
      {14,
       "Hlt1((Two)?TrackMVA|Track(Muon|Electron)MVA|SingleHighPt(Muon|Electron)|SingleHighEt|"
       "DiMuon(HighMass|Displaced|LowMass)|DielectronDisplaced|DisplacedDielectron)"},
      {15,
       "Hlt1_?SMOG2_?(2BodyGeneric(Prompt)?|SingleTrack((Very)?HighPt)?|DiMuonHighMass|SingleMuon|DisplacedDiMuon)"},
      {17, "Hlt1(Dst2D0Pi|DetJpsiToMuMu(Pos|Neg)TagLine)"},
      {21, "Hlt1NonZeroSuppress"},
      {25, "Hlt1ErrorBank"},
      {26, "Hlt1PassthroughLargeEvent"}};
}

bool is_usual_rule(int bit, const std::string& rule) {
  const auto has_it = [&](const RoutingRules& rules) { return rules.contains(bit) && rules.at(bit) == rule; };
  return has_it(default_routing_rules()) || has_it(rules_of_2023());
}

std::vector<std::uint32_t> routing_bits_of(std::span<const std::string> line_names, const RoutingRules& rules) {
  // A rule that lists 256 lines has 7000 letters, and takes 200,000 steps for all of them.
  constexpr std::size_t max_letters = 8000;
  constexpr std::uint32_t max_groups = 300;
  constexpr std::uint32_t max_kibibytes = 16 << 10;
  constexpr int max_steps = 5'000'000;

  int steps_left = max_steps;
  const Owned<pcre2_match_context> limits(pcre2_match_context_create(nullptr), pcre2_match_context_free);
  const Owned<pcre2_match_data> match(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  pcre2_set_heap_limit(limits.get(), max_kibibytes);
  const auto count_step = [](pcre2_callout_block* /*step*/, void* left) {
    return --*static_cast<int*>(left) < 0 ? PCRE2_ERROR_MATCHLIMIT : 0;
  };
  pcre2_set_callout(limits.get(), count_step, &steps_left);

  std::vector<std::uint32_t> bits(line_names.size());
  for (const auto& [bit, rule] : rules) {
    const auto refuse = [number = bit](const std::string& cause) {
      throw UsageError(fmt::format("the rule of routing bit {}: {}", number, cause));
    };
    if (rule.size() > max_letters) refuse(fmt::format("it is longer than the limit of {} bytes", max_letters));
    int error = 0;
    PCRE2_SIZE place = 0;
    const Owned<pcre2_code> pattern(
        pcre2_compile(letters_of(rule), rule.size(), PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_AUTO_CALLOUT, &error,
                      &place, nullptr),
        pcre2_code_free);
    if (!pattern) refuse(message_of(error));
    std::uint32_t groups = 0;
    pcre2_pattern_info(pattern.get(), PCRE2_INFO_CAPTURECOUNT, &groups);
    if (groups > max_groups) refuse(fmt::format("it has more than the limit of {} groups", max_groups));
    for (std::size_t line = 0; line < bits.size(); ++line) {
      const std::string& name = line_names[line];
      const int result = pcre2_match(pattern.get(), letters_of(name), name.size(), 0, 0, match.get(), limits.get());
      if (result < PCRE2_ERROR_NOMATCH) refuse(message_of(result));
      bits[line] |= result >= 0 ? 1U << bit : 0;
    }
  }
  return bits;
}

}  // namespace winnow
