#include "device/filters/require_beams.h"

#include "device/kernel/kernel.h"

namespace winnow {
namespace {

struct BeamRequirement : Kernel<RequireBeams> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    // An event without ODIN is flagged and kept, and its lines still tell what it holds.
    if (odin.size() == 0) return Outcome::done;
    const int wanted = (beam_one ? Odin::beam_one_crossing : 0) | (beam_two ? Odin::beam_two_crossing : 0);
    const bool is_open = (odin.event_type[0] & Odin::open_velo_event) != 0;
    return (odin.crossing_type[0] & wanted) == wanted && !(closed_velo && is_open) ? Outcome::done : Outcome::rejected;
  }
};

}  // namespace

void RequireBeams::launch(const Launch& where) const { launch_kernel<BeamRequirement>(*this, where); }

}  // namespace winnow
