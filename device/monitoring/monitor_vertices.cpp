#include "device/monitoring/monitor_vertices.h"

#include "device/kernel/kernel.h"

namespace winnow {
namespace {

struct VertexMonitor : Kernel<MonitorVertices> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    constexpr Binning across = VertexHistograms::across_beam_mm;
    constexpr Binning along = VertexHistograms::along_beam_mm;
    VertexHistograms& out = vertex_histograms;
    team.for_each(Binning::places, [&](int place) { out.x[place] = out.y[place] = out.z[place] = 0; });
    team.for_each(vertices.size(), [&](int vertex) {
      atomic_add(out.x[across.place_of(vertices.x[vertex])], 1);
      atomic_add(out.y[across.place_of(vertices.y[vertex])], 1);
      atomic_add(out.z[along.place_of(vertices.z[vertex])], 1);
    });
    return Outcome::done;
  }
};

}  // namespace

void MonitorVertices::launch(const Launch& where) const { launch_kernel<VertexMonitor>(*this, where); }

}  // namespace winnow
