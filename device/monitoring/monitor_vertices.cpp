#include "device/monitoring/monitor_vertices.h"

#include "device/kernel/kernel.h"

namespace winnow {
namespace {

struct VertexMonitor : Kernel<MonitorVertices> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    VertexHistograms& out = vertex_histograms;
    team.for_each(vertices.size(), [&](int vertex) {
      fill(out.vertex_x_mm, vertices.x[vertex]);
      fill(out.vertex_y_mm, vertices.y[vertex]);
      fill(out.vertex_z_mm, vertices.z[vertex]);
    });
    return Outcome::done;
  }
};

}  // namespace

void MonitorVertices::launch(const Launch& where) const { launch_kernel<VertexMonitor>(*this, where); }

}  // namespace winnow
