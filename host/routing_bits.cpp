#include "host/routing_bits.h"

#include <fmt/core.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <memory>

#include "host/usage_error.h"

namespace winnow {

RoutingRules default_routing_rules() {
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

std::vector<std::uint32_t> routing_bits_of(std::span<const std::string> line_names, const RoutingRules& rules) {
  std::vector<std::uint32_t> bits(line_names.size());
  for (const auto& [bit, rule] : rules) {
    const auto refuse = [number = bit](int error) {
      std::array<PCRE2_UCHAR, 200> cause{};
      pcre2_get_error_message(error, cause.data(), cause.size());
      throw UsageError(
          fmt::format("the rule of routing bit {}: {}", number, reinterpret_cast<const char*>(cause.data())));
    };
    const auto letters = [](const std::string& text) { return reinterpret_cast<PCRE2_SPTR>(text.c_str()); };
    int error = 0;
    PCRE2_SIZE place = 0;
    const std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> pattern(
        pcre2_compile(letters(rule), rule.size(), PCRE2_ANCHORED | PCRE2_ENDANCHORED, &error, &place, nullptr),
        pcre2_code_free);
    if (!pattern) refuse(error);
    const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(pcre2_match_data_create(1, nullptr),
                                                                                    pcre2_match_data_free);
    for (std::size_t line = 0; line < bits.size(); ++line) {
      const int result =
          pcre2_match(pattern.get(), letters(line_names[line]), line_names[line].size(), 0, 0, match.get(), nullptr);
      if (result < PCRE2_ERROR_NOMATCH) refuse(result);
      bits[line] |= result >= 0 ? 1U << bit : 0;
    }
  }
  return bits;
}

}  // namespace winnow
