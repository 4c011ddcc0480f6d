#include "device/monitoring/monitor_curvature.h"

#include "device/kernel/kernel.h"

namespace winnow {
namespace {

struct CurvatureMonitor : Kernel<MonitorCurvature> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    CurvatureHistograms& out = curvature_histograms;
    team.for_each(tracks.size(), [&](int track) { fill(out.track_qop_per_gev, tracks.qop[track] * GeV); });
    return Outcome::done;
  }
};

}  // namespace

void MonitorCurvature::launch(const Launch& where) const { launch_kernel<CurvatureMonitor>(*this, where); }

}  // namespace winnow
