#include "host/banks/bank_kinds.h"

#include <algorithm>
#include <map>

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/banks/muon_bank.h"
#include "device/event_model/banks/source_id.h"
#include "device/event_model/banks/ut_bank.h"

namespace winnow {
namespace {

std::optional<Detector> detector_of_system(int source) {
  using namespace source_id;
  const int number = system(source);
  if (number == velo_a || number == velo_a + 1) return Detector::velo;
  if (number == ut_a || number == ut_a + 1) return Detector::ut;
  if (number == scifi_a || number == scifi_a + 1) return Detector::scifi;
  if (number == muon_a || number == muon_a + 1) return Detector::muon;
  return number == ecal ? std::optional{Detector::ecal} : std::nullopt;
}

struct BankKind {
  std::string_view name;
  bool is_error = false;
  /// The detector that an error bank comes from, if its type tells. Otherwise its source ID does.
  std::optional<Detector> detector;
};

const std::array<BankKind, 256>& bank_kinds() {
  static const auto kinds = [] {
    std::array<BankKind, 256> all{};
    const std::map<int, BankKind> known{{8, {"Velo"}},
                                        {9, {"Rich"}},
                                        {13, {"Muon"}},
                                        {15, {"DAQ"}},
                                        {16, {"ODIN"}},
                                        {17, {"HltDecReports"}},
                                        {21, {"EcalPacked"}},
                                        {22, {"HcalPacked"}},
                                        {29, {"VeloError", true, Detector::velo}},
                                        {32, {"true particles"}},
                                        {33, {"true vertices"}},
                                        {34, {"EcalPackedError", true, Detector::ecal}},
                                        {48, {"TAEHeader"}},
                                        {50, {"MuonError", true, Detector::muon}},
                                        {51, {"TestDet"}},
                                        {53, {"HltRoutingBits"}},
                                        {54, {"HltSelReports"}},
                                        {56, {"HltLumiSummary"}},
                                        {63, {"VP"}},
                                        {64, {"FTCluster"}},
                                        {66, {"UT"}},
                                        {bank_type::ut_error, {"UTError", true, Detector::ut}},
                                        {73, {"VPRetinaCluster"}},
                                        {77, {"Calo"}},
                                        {78, {"CaloError", true}},
                                        {81, {"RichError", true}},
                                        {84, {"Plume"}},
                                        {86, {"PlumeError", true}},
                                        {88, {"FTError", true, Detector::scifi}},
                                        {89, {"DaqErrorFragmentThrottled", true}},
                                        {90, {"DaqErrorBXIDCorrupted", true}},
                                        {91, {"DaqErrorSyncBXIDCorrupted", true}},
                                        {92, {"DaqErrorFragmentMissing", true}},
                                        {93, {"DaqErrorFragmentTruncated", true}},
                                        {94, {"DaqErrorIdleBXIDCorrupted", true}},
                                        {95, {"DaqErrorFragmentMalformed", true}},
                                        {96, {"DaqErrorEVIDJumped", true}},
                                        {100, {"DaqErrorAlignFifoFull", true}},
                                        {101, {"DaqErrorFEfragSizeWrong", true}},
                                        {bank_type::particle_tree, {"true decay trees"}},
                                        {bank_type::geometry_record, {"geometry record"}}};
    for (const auto& [type, kind] : known) all[type] = kind;
    return all;
  }();
  return kinds;
}

}  // namespace

bool is_error(const Bank& bank) { return bank_kinds()[bank.type].is_error; }

std::optional<Detector> detector_of_error(const Bank& bank) {
  const std::optional<Detector> by_type = bank_kinds()[bank.type].detector;
  return by_type ? by_type : detector_of_system(bank.source);
}

bool is_error_with_data(const Bank& bank) {
  return (bank.type == bank_type::muon_error && bank.version == muon_bank::version_with_links) ||
         (bank.type == bank_type::ut_error && bank.version == UtBank::version_with_strips);
}

std::string_view origin_of_error(const Bank& bank) {
  if (const std::optional<Detector> detector = detector_of_error(bank))
    return detector_names[static_cast<int>(*detector)];
  const int system = source_id::system(bank.source);
  if (system == source_id::codex) return "CODEX";
  return system == source_id::hlt ? "trigger" : "";
}

OdinBank odin_of(RawEvent event) {
  const auto bank = std::ranges::find(event, bank_type::odin, &Bank::type);
  OdinBank odin{};
  return bank != event.end() && read_odin(bank->raw(), odin) == Outcome::done ? odin : OdinBank{};
}

std::string_view name_of_bank_type(int type) {
  const std::string_view name = bank_kinds()[type].name;
  return name.empty() ? "-" : name;
}

}  // namespace winnow
