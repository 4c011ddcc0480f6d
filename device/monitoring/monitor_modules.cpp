// Each tracker's residuals come from a small fit within that tracker. They include the hit itself, and so show only a
// part of a module's displacement, but cost little.
#include "device/monitoring/monitor_modules.h"

#include "device/event_model/prescale.h"
#include "device/kernel/kernel.h"
#include "device/tracking/long_path.h"
#include "device/tracking/scifi_search.h"

namespace winnow {
namespace {

// Larger residuals count as these, so that wrong hits weigh little.
constexpr float max_velo_residual = 0.1F * mm;
constexpr float max_strip_residual = 1 * mm;
/// A track that misses every vertex by more comes from a decay.
constexpr float max_vertex_distance = 0.4F * mm;

WINNOW_DEVICE void add_residual(EventCounters& plus, EventCounters& minus, int number, float residual, float limit) {
  increase(residual > 0 ? plus : minus, number, to_int(min(abs(residual), limit) / um + 0.5F));
}

struct ModuleMonitor : Kernel<MonitorModules> {
  static constexpr int team_size = 64;
  static constexpr int max_registers = 128;

  WINNOW_DEVICE Outcome run() const {
    constexpr std::uint32_t seed = prescale_seed("MonitorModules");
    if (!passes_prescale(seed, event.id, prescale)) return Outcome::rejected;
    team.for_each(long_tracks.size(), [&](int track) {
      if (!(abs(fitted_tracks.qop[track]) * min_p < 1)) return;
      monitor_half(track);
      monitor_velo(long_tracks.velo_track[track]);
    });
    team.for_each_lanes(long_tracks.size(), [&](Lanes row) {
      const auto read = [&](const Column<float>& column) { return row.load_or_first(column); };
      const Mask is_stiff = row.active() && abs(read(fitted_tracks.qop)) * min_p < 1.F;
      const Floats tx = read(fitted_tracks.tx);
      const Floats ty = read(fitted_tracks.ty);
      const ExitLine line{read(fitted_tracks.x) - tx * read(fitted_tracks.z),
                          read(fitted_tracks.y) - ty * read(fitted_tracks.z), tx, ty};
      const ScifiPath path = scifi_path_to(magnet_model->scifi, line, read(long_tracks.x), read(long_tracks.z));
      monitor_scifi(row, is_stiff, path);
      if (ut_hits.size() != 0) monitor_ut(row, is_stiff, {magnet_model->ut, line, path.signed_inverse_p});
    });
    return Outcome::done;
  }

  /// A vertex lies between the two halves' tracks, so a displaced half shows in their distances to it.
  WINNOW_DEVICE void monitor_half(int track) const {
    const FittedTracks& fit = fitted_tracks;
    float dx = max_vertex_distance;
    float dy = 0;
    bool is_prompt = false;
    for (int vertex = 0; vertex < vertices.size(); ++vertex) {
      const float dz = vertices.z[vertex] - fit.z[track];
      const float x = fma(fit.tx[track], dz, fit.x[track]) - vertices.x[vertex];
      const float y = fma(fit.ty[track], dz, fit.y[track]) - vertices.y[vertex];
      if (!(square(x) + square(y) < square(dx) + square(dy))) continue;
      dx = x;
      dy = y;
      is_prompt = true;
    }
    if (!is_prompt) return;
    ModuleCounters& out = module_counters;
    const int half = velo_module_of(velo_hits.id[velo_tracks.hit[0][long_tracks.velo_track[track]]]) % 2;
    increase(out.velo_half_hits, half);
    add_residual(out.velo_half_x_plus_um, out.velo_half_x_minus_um, half, dx, max_vertex_distance);
    add_residual(out.velo_half_y_plus_um, out.velo_half_y_minus_um, half, dy, max_vertex_distance);
  }

  /// A module counts as crossed if the track has hits in the same half before it and behind it.
  WINNOW_DEVICE void monitor_velo(int track) const {
    ModuleCounters& out = module_counters;
    const auto hit = [&](int index) { return velo_tracks.hit[index][track]; };
    const auto module = [&](int index) { return velo_module_of(velo_hits.id[hit(index)]); };
    const auto shares_half = [&](int index) { return (module(index) - module(index - 1)) % 2 == 0; };
    for (int index = 1; index < velo_tracks.hit_count[track]; ++index) {
      if (!shares_half(index)) continue;
      for (int missed = module(index - 1) + 2; missed < module(index); missed += 2)
        increase(out.velo_module_misses, missed);
      if (index + 1 == velo_tracks.hit_count[track] || !shares_half(index + 1)) continue;

      const VeloHits::Point before = velo_hits.point[hit(index - 1)];
      const VeloHits::Point own = velo_hits.point[hit(index)];
      const VeloHits::Point behind = velo_hits.point[hit(index + 1)];
      const float along = (own.z - before.z) / (behind.z - before.z);
      increase(out.velo_module_hits, module(index));
      add_residual(out.velo_module_x_plus_um, out.velo_module_x_minus_um, module(index),
                   own.x - fma(along, behind.x - before.x, before.x), max_velo_residual);
      add_residual(out.velo_module_y_plus_um, out.velo_module_y_minus_um, module(index),
                   own.y - fma(along, behind.y - before.y, before.y), max_velo_residual);
    }
  }

  /// A layer is probed by the tracks that have hits in all the others.
  WINNOW_DEVICE void monitor_ut(Lanes row, Mask is_stiff, const UtModelPath& path) const {
    const PathModel& model = magnet_model->ut;
    const Floats inverse_p = path.offset * (1 / model.typical_offset);
    const auto hit_in = [&](int layer) { return row.load_or_first(long_tracks.ut_hit[layer]); };
    const auto apart = [&](int layer) {
      const Ints hit = max(hit_in(layer), 0);
      return gather(ut_hits.x0, hit) - path.x0_at(gather(ut_hits.z0, hit), ut_geometry->layer[layer].dxdy);
    };
    // The unknowns are the departures in x, dx/dz and y.
    LinearFit3<Floats> fit({1.F / model.offset_width.variance(inverse_p), 1.F / model.slope_width.variance(inverse_p),
                            1.F / model.y_width.variance(inverse_p)});
    Ints hits = 0;
    for (int layer = 0; layer < ut_layers; ++layer) {
      const auto [z, dxdy] = ut_geometry->layer[layer];
      const Mask has_hit = hit_in(layer) != none;
      fit.add(1.F, z - model.z_reference, -dxdy, select(has_hit, apart(layer), Floats{0.F}),
              select(has_hit, 1.F / model.hit_width.variance(inverse_p), Floats{0.F}));
      hits += count_of(hit_in(layer));
    }
    const Triple<Floats> departure = fit.solve().unknowns;

    ModuleCounters& out = module_counters;
    for (int layer = 0; layer < ut_layers; ++layer) {
      const UtGeometry::Layer& place = ut_geometry->layer[layer];
      const Floats shift = departure[0] + departure[1] * (place.z - model.z_reference) - departure[2] * place.dxdy;
      const auto add = [&](int hit, float x0, float residual) {
        const int stave = ut_stave_at(layer, x0);
        if (stave == none) return;
        increase(hit == none ? out.ut_stave_misses : out.ut_stave_hits, stave);
        if (hit != none)
          add_residual(out.ut_stave_x_plus_um, out.ut_stave_x_minus_um, stave, residual, max_strip_residual);
      };
      for_lanes_in(is_stiff && hits - count_of(hit_in(layer)) == ut_layers - 1, add, hit_in(layer),
                   path.x0_at(place.z, place.dxdy) + shift, apart(layer) - shift);
    }
  }

  WINNOW_DEVICE void monitor_scifi(Lanes row, Mask is_stiff, ScifiPath path) const {
    const ScifiSearch search{scifi_hits, *magnet_model, *scifi_geometry};
    const auto hit_in = [&](int layer) { return row.load_or_first(long_tracks.scifi_hit[layer]); };
    path.ty = row.load_or_first(long_tracks.ty);
    path.y = row.load_or_first(long_tracks.y) - path.ty * (row.load_or_first(long_tracks.z) - path.z_reference);
    search.fit_x(path, search.model().hit_width.variance(path.signed_inverse_p),
                 [&](int index) { return hit_in(x_layer(index)); });

    ModuleCounters& out = module_counters;
    for (int layer = 0; layer < scifi_layers; ++layer) {
      const auto add = [&](int hit, float x0, float y, float residual) {
        const int module = hit == none ? scifi_module_at(layer, x0, y > 0) : scifi_module_of(scifi_hits.id[hit]);
        if (module == none) return;
        increase(hit == none ? out.scifi_module_misses : out.scifi_module_hits, module);
        add_residual(out.scifi_module_x_plus_um, out.scifi_module_x_minus_um, module, residual, max_strip_residual);
      };
      for_lanes_in(is_stiff, add, hit_in(layer), path.x0_in(search.geometry(layer)), path.y,
                   search.exact_residual(layer, hit_in(layer), path));
    }
  }
};

}  // namespace

void MonitorModules::launch(const Launch& where) const { launch_kernel<ModuleMonitor>(*this, where); }

}  // namespace winnow
