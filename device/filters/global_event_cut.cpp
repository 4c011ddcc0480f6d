#include "device/filters/global_event_cut.h"

#include "device/conditions/scifi_geometry.h"
#include "device/event_model/banks/ut_bank.h"
#include "device/kernel/bank_checks.h"
#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"

namespace winnow {
namespace {

struct EventCutter : Kernel<GlobalEventCut> {
  WINNOW_DEVICE Outcome run() const {
    // A damaged count must flag the event, not reject it as busy.
    const Outcome outcome =
        check_banks(team, ut_banks, UtGeometry::max_boards, [&](int bank) { return UtBank{ut_banks[bank]}.check(); });
    if (outcome != Outcome::done) return outcome;
    if (scifi_banks.size() > ScifiGeometry::max_boards) return Outcome::damaged_bank;

    const int clusters = ut_clusters() + scifi_clusters();
    return clusters > min_clusters && clusters < max_clusters ? Outcome::done : Outcome::rejected;
  }

  WINNOW_DEVICE int ut_clusters() const {
    return sum_of(team, ut_banks.size(), [&](int bank) { return UtBank{ut_banks[bank]}.word_count(); });
  }

  /// The SciFi's clusters as LHCb counted them in 2020: all 16-bit words, less the header of just one bank.
  WINNOW_DEVICE int scifi_clusters() const {
    constexpr int header_words = 2;
    return sum_of(team, scifi_banks.size(), [&](int bank) { return scifi_banks[bank].bytes(); }) / 2 - header_words;
  }
};

}  // namespace

void GlobalEventCut::launch(const Launch& where) const { launch_kernel<EventCutter>(*this, where); }

}  // namespace winnow
