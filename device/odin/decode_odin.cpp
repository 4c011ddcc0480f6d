#include "device/odin/decode_odin.h"

#include "device/event_model/banks/odin_bank.h"
#include "device/kernel/kernel.h"

namespace winnow {
namespace {

struct OdinDecoder : Kernel<DecodeOdin> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    if (banks.size() != 1) return Outcome::damaged_bank;
    OdinBank bank{};
    if (const Outcome outcome = read_odin(banks[0], bank); outcome != Outcome::done) return outcome;
    if (!odin.resize(1) || !odin_trigger.resize(1)) return Outcome::overflow;

    team.once([&] {
      event.id = bank.id;
      odin.event_type[0] = bank.event_type;
      odin.crossing_type[0] = bank.crossing_type;
      odin.is_time_alignment[0] = bank.is_time_alignment ? 1 : 0;
      odin_trigger.is_calibration[0] = bank.is_calibration ? 1 : 0;
      odin_trigger.is_not_zero_suppressed[0] = bank.is_not_zero_suppressed ? 1 : 0;
      odin.orbit_in_30[0] = static_cast<int>(bank.id.orbit % 30);
    });
    return Outcome::done;
  }
};

}  // namespace

void DecodeOdin::launch(const Launch& where) const { launch_kernel<OdinDecoder>(*this, where); }

}  // namespace winnow
