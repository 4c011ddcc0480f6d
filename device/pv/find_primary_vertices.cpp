#include "device/pv/find_primary_vertices.h"

#include "device/kernel/kernel.h"
#include "device/primitives/bins.h"
#include "device/primitives/loops.h"
#include "device/primitives/network.h"
#include "device/primitives/symmetric3.h"

namespace winnow {
namespace {

using SortAxis = BeamTracks::SortAxis;
using DensityAxis = BeamTracks::DensityAxis;

/// The density is in fixed point, so that its sums do not depend on their order.
constexpr float counts_per_track = 4096;
/// A track's bump is a parabola whose half-width is this many times its error in z, or one bin.
constexpr float bump_sigmas = 1.5F;
/// A track can belong to the seeds within this distance of its closest approach to the beam.
constexpr float seed_half_window = 12 * mm;
/// A track's pT is not known, so its distance from its vertex follows Student's distribution, not a Gaussian. With
/// four degrees of freedom, the density in two dimensions is the cube of 4 / (4 + χ²).
constexpr float tail_freedom = 4;
/// Two vertices that are closer than this many of their errors are one.
constexpr float min_separation_sigmas = 3;
/// The network judges a vertex with fewer tracks than the first number, or than the second if a larger one is so near
/// that this could be a decay from it, or its tail. It knows nothing of the gas cell, whose tracks all fly forwards.
constexpr float few_tracks = 5;
constexpr float few_tracks_beside_another = 25;
constexpr float neighbourhood = 50 * mm;
constexpr float min_gas_tracks = 3;
constexpr float gas_tail_share = 0.038F;

/// What each track adds to a vertex's normal equations.
enum Sum { weight, weight_tx, weight_ty, weight_slope2, pull_x, pull_y, pull_z, share, backward, closeness };
static_assert(closeness + 1 == VertexSeeds::sums && VertexSeeds::parts % lane_count == 0);

struct VertexFinder : Kernel<FindPrimaryVertices> {
  WINNOW_DEVICE Outcome run() const {
    if (!select_tracks()) return Outcome::overflow;
    fill_density();
    if (!find_seeds()) return Outcome::overflow;
    for (int iteration = 0; iteration < iterations; ++iteration) {
      sum_affinities();
      sum_tracks();
      team.for_each(seeds.size(), [&](int seed) { move_vertex(seed); });
    }
    return keep_good_vertices();
  }

  WINNOW_DEVICE Beamline beam() const { return beam_of(states); }

  WINNOW_DEVICE bool select_tracks() const {
    const auto is_from_beam = [&](Lanes track) {
      const Floats z = track.load(states.z);
      const Floats distance2 =
          square(track.load(states.x) - beam().x_at(z)) + square(track.load(states.y) - beam().y_at(z));
      return z > DensityAxis::low && z < DensityAxis::high &&
             distance2 < max_beam_chi2 * (track.load(states.var_position) + square(beam_width));
    };
    if (!tracks.resize(states.size())) return false;
    if (!tracks.resize(team.compact_lanes(states.size(), is_from_beam, tracks.velo_track))) return false;

    team.for_each(tracks.size(), [&](int i) { tracks.bin[i] = bin_of<SortAxis>(states.z[tracks.velo_track[i]]); });
    team.sort(tracks.size(), tracks.bin, SortAxis::bins, tracks.bin_begin, tracks.place, tracks.spare);
    team.for_each(tracks.size(), [&](int i) {
      const int state = tracks.velo_track[i];
      const int track = tracks.place[i];
      tracks.x[track] = states.x[state];
      tracks.y[track] = states.y[state];
      tracks.z[track] = states.z[state];
      tracks.tx[track] = states.tx[state];
      tracks.ty[track] = states.ty[state];
      tracks.inverse_variance[track] = 1 / states.var_position[state];
      // The sign tells which way the state was moved to the beam.
      tracks.is_backward[track] = states.cov_position_slope[state] > 0 ? 1 : 0;
    });
    return true;
  }

  /// Each track adds a bump of unit area and of its own width.
  WINNOW_DEVICE void fill_density() const {
    team.for_each_lanes(tracks.size(), [&](Lanes track) {
      const Floats slope2 = square(track.load(tracks.tx)) + square(track.load(tracks.ty));
      const Floats z_error = sqrt((1.F / track.load(tracks.inverse_variance) + square(beam_width)) / slope2);
      const Floats half_width = max(bump_sigmas * z_error, DensityAxis::width);
      const Floats height = 0.75F * counts_per_track * DensityAxis::width / half_width;
      const Mask is_sharp =
          z_error < select(track.load(tracks.z) < gas_boundary_z, Floats{max_gas_z_error}, Floats{max_z_error});
      track.store(tracks.height, select(is_sharp, height, Floats{0.F}));
      track.store(tracks.curvature, select(is_sharp, height / square(half_width), Floats{0.F}));
    });
    const float half_window = max(bump_sigmas * max(max_z_error, max_gas_z_error), DensityAxis::width);
    constexpr int per_sort_bin = DensityAxis::bins / SortAxis::bins;
    const int reach = to_int(half_window / DensityAxis::width) + 2;
    team.for_each_lanes(DensityAxis::bins, [&](Lanes bin) {
      const Floats z = centre_of(bin.index());
      const int begin = tracks.bin_begin[max(bin.first - reach, 0) / per_sort_bin];
      const int end =
          tracks.bin_begin[min(bin.first + lane_count - 1 + reach, DensityAxis::bins - 1) / per_sort_bin + 1];
      Ints density = 0;
      for (int track = begin; track < end; ++track) {
        density += to_int(max(tracks.height[track] - tracks.curvature[track] * square(z - tracks.z[track]), 0.F));
      }
      bin.store(tracks.density, density);
    });
  }

  WINNOW_DEVICE bool find_seeds() const {
    // Counted from the second bin, since a peak has a neighbour on each side.
    const auto is_peak = [&](Lanes below) {
      const Ints density = Lanes{below.first + 1, below.end + 1}.load(tracks.density);
      return density > below.load(tracks.density) &&
             density >= Lanes{below.first + 2, below.end + 2}.load(tracks.density);
    };
    const int peaks = team.compact_lanes(DensityAxis::bins - 2, is_peak, tracks.peak);
    if (!seeds.resize(peaks)) return false;
    const auto is_seed = [&](int peak) { return peak_area(tracks.peak[peak] + 1) >= min_seed_tracks; };
    if (!seeds.resize(team.compact(peaks, is_seed, seeds.peak))) return false;

    team.for_each(seeds.size(), [&](int seed) {
      const int peak = tracks.peak[seeds.peak[seed]] + 1;
      seeds.z[seed] = seeds.seed_z[seed] = centre_of(peak);
      seeds.x[seed] = beam().x_at(centre_of(peak));
      seeds.y[seed] = beam().y_at(centre_of(peak));
      seeds.weight[seed] = peak_area(peak);
    });
    return true;
  }

  /// The number of tracks between the valleys around a peak, or 0 if a higher bin comes before a deep valley.
  WINNOW_DEVICE float peak_area(int peak) const {
    const int height = tracks.density[peak];
    const int deep = to_int(max_valley * to_float(height));
    int area = height;
    for (int step = -1; step <= 1; step += 2) {
      int lowest_so_far = height;
      for (int bin = peak + step; bin >= 0 && bin < DensityAxis::bins && lowest_so_far > 0; bin += step) {
        const int density = tracks.density[bin];
        if (lowest_so_far <= deep && density > lowest_so_far) break;
        // Of two equal peaks, the one at lower z wins.
        if (density > height || (density == height && step < 0)) return 0;
        lowest_so_far = min(lowest_so_far, density);
        area += density;
      }
    }
    return to_float(area) / counts_per_track;
  }

  /// How well some tracks point to a vertex.
  struct Approach {
    Floats tx;
    Floats ty;
    Floats dx;
    Floats dy;
    Floats inverse_variance;
    Floats affinity;
    Floats closeness;  // 1 for a perfect fit
  };

  WINNOW_DEVICE Approach approach(Lanes track, int seed) const {
    const Floats z = track.load(tracks.z);
    Approach to{.tx = track.load(tracks.tx), .ty = track.load(tracks.ty)};
    to.dx = fma(to.tx, seeds.z[seed] - z, track.load(tracks.x) - seeds.x[seed]);
    to.dy = fma(to.ty, seeds.z[seed] - z, track.load(tracks.y) - seeds.y[seed]);
    to.inverse_variance = track.load(tracks.inverse_variance);
    const Floats chi2 = fma(to.dx, to.dx, to.dy * to.dy) * to.inverse_variance;
    const Floats tail = tail_freedom / (tail_freedom + chi2);
    const Mask is_near = track.active() && abs(z - seeds.seed_z[seed]) < seed_half_window;
    to.affinity = select(is_near, seeds.weight[seed] * tail * tail * tail, Floats{0.F});
    to.closeness = tail;
    to.inverse_variance *= tail * ((tail_freedom + 2) / tail_freedom);
    return to;
  }

  /// A track is shared among the vertices, and "none of them", in proportion to its affinities.
  WINNOW_DEVICE void sum_affinities() const {
    team.for_each_lanes(tracks.size(), [&](Lanes track) {
      const Floats z = track.load(tracks.z);
      Floats affinity_sum = stray_affinity;
      for (int seed = 0; seed < seeds.size(); ++seed) {
        if (any(abs(z - seeds.seed_z[seed]) < seed_half_window)) affinity_sum += approach(track, seed).affinity;
      }
      track.store(tracks.affinity_sum, affinity_sum);
    });
  }

  WINNOW_DEVICE void sum_tracks() const {
    team.for_each_lanes(seeds.size() * VertexSeeds::parts, [&](Lanes item) {
      const int seed = item.first / VertexSeeds::parts;
      const float z = seeds.seed_z[seed];
      const auto [begin, end] = window<SortAxis>(tracks.bin_begin, 0, z - seed_half_window, z + seed_half_window);

      std::array<Floats, VertexSeeds::sums> sums{};
      for (int first = begin + item.first % VertexSeeds::parts; first < end; first += VertexSeeds::parts) {
        const Lanes track{first, end};
        const Approach to = approach(track, seed);
        const Floats own_share = to.affinity / select(track.active(), track.load(tracks.affinity_sum), Floats{1.F});
        const Floats w = own_share * to.inverse_variance;
        sums[weight] += w;
        sums[weight_tx] += w * to.tx;
        sums[weight_ty] += w * to.ty;
        sums[weight_slope2] += w * fma(to.tx, to.tx, to.ty * to.ty);
        sums[pull_x] += w * to.dx;
        sums[pull_y] += w * to.dy;
        sums[pull_z] -= w * fma(to.tx, to.dx, to.ty * to.dy);
        sums[share] += own_share;
        sums[backward] += own_share * track.load(tracks.is_backward);
        sums[closeness] += own_share * to.closeness;
      }
      WINNOW_UNROLL
      for (int sum = 0; sum < VertexSeeds::sums; ++sum) item.store(partial_sums(sum), sums[sum]);
    });
  }

  WINNOW_DEVICE float total_of(Sum sum, int seed) const {
    float result = 0;
    for (int part = 0; part < VertexSeeds::parts; ++part) result += partial_sums(sum)[seed * VertexSeeds::parts + part];
    return result;
  }

  /// Moves a vertex by one Newton step.
  WINNOW_DEVICE void move_vertex(int seed) const {
    const auto total = [&](Sum sum) { return total_of(sum, seed); };
    const float transverse = total(weight);
    const Symmetric3<float> matrix{transverse,          0, transverse, -total(weight_tx), -total(weight_ty),
                                   total(weight_slope2)};
    seeds.weight[seed] = total(share);
    if (!(seeds.weight[seed] > 1 && matrix.determinant() > 0)) {
      seeds.weight[seed] = 0;
      return;
    }

    const Symmetric3<float> covariance = matrix.inverse();
    const Triple<float> step = covariance * Triple<float>{total(pull_x), total(pull_y), total(pull_z)};
    seeds.x[seed] += step[0];
    seeds.y[seed] += step[1];
    seeds.z[seed] += step[2];
    seeds.covariance[seed] = covariance;
  }

  /// Tells whether the network has to judge a vertex, and if so describes it.
  WINNOW_DEVICE bool apply_cuts(int seed) const {
    const float z = seeds.z[seed];
    const float own = seeds.weight[seed];
    // The tails of a large vertex look like a small one beside it.
    float nearby = 0;
    bool is_beside_larger = false;
    for (int other = 0; other < seeds.size(); ++other) {
      const float distance = abs(seeds.z[other] - z);
      if (other != seed && distance < seed_half_window) nearby += seeds.weight[other];
      is_beside_larger |= distance < neighbourhood && seeds.weight[other] > own;
    }
    const bool is_in_gas = z < gas_boundary_z;
    const float needed =
        max(fma(tail_share, nearby, min_tracks), is_in_gas ? fma(gas_tail_share, nearby, min_gas_tracks) : 0.F);
    const float radius2 = square(seeds.x[seed] - beam().x_at(z)) + square(seeds.y[seed] - beam().y_at(z));
    const bool is_good = own >= needed && radius2 < square(max_radius);
    seeds.is_good[seed] = is_good ? 1 : 0;
    if (!is_good || is_in_gas || own >= (is_beside_larger ? few_tracks_beside_another : few_tracks)) return false;

    seeds.backward_share[seed] = total_of(backward, seed) / own;
    seeds.fit_quality[seed] = total_of(closeness, seed) / own;
    seeds.collimation[seed] = (square(total_of(weight_tx, seed)) + square(total_of(weight_ty, seed))) /
                              (total_of(weight, seed) * total_of(weight_slope2, seed));
    seeds.z_variance[seed] = seeds.covariance[seed].zz;
    seeds.transverse_variance[seed] = seeds.covariance[seed].xx + seeds.covariance[seed].yy;
    return true;
  }

  /// The other vertex on one side that weighs most for its distance.
  struct Neighbour {
    Floats tracks = 0.F;
    Floats distance = neighbourhood;

    WINNOW_DEVICE void consider(float other_tracks, Floats other_distance) {
      constexpr float softening = 1 * mm;
      const Mask counts = other_distance > 0.F && other_distance < neighbourhood &&
                          other_tracks * (distance + softening) > tracks * (other_distance + softening);
      tracks = select(counts, Floats{other_tracks}, tracks);
      distance = select(counts, other_distance, distance);
    }
  };

  /// A decay has no backward tracks, lies off the beam and behind a collision, and its tracks share a direction.
  WINNOW_DEVICE void classify(Lanes row) const {
    const Ints seed = row.load_or_first(vertex_features.seed);
    const auto read = [&](const Column<float>& column) { return gather(column, seed); };
    const Floats z = read(seeds.z);
    Neighbour before;
    Neighbour behind;
    for (int other = 0; other < seeds.size(); ++other) {
      before.consider(seeds.weight[other], z - seeds.z[other]);
      behind.consider(seeds.weight[other], seeds.z[other] - z);
    }
    // A beam that is nearer than this to its conditions is not noticed.
    constexpr float beam_error = 40 * um;
    const Floats radius2 = square(read(seeds.x) - beam().x_at(z)) + square(read(seeds.y) - beam().y_at(z));
    const Floats z_error = sqrt(read(seeds.z_variance));
    const std::array<Floats, VertexFeatures::count> features{
        log(read(seeds.weight)),
        log(z_error),
        log(radius2 + square(beam_error)),
        log(1.F + radius2 / (read(seeds.transverse_variance) + 2 * square(beam_width))),
        read(seeds.backward_share),
        read(seeds.fit_quality),
        read(seeds.collimation),
        log(before.tracks + 1.F),
        log(before.distance + 100 * um),
        log(behind.tracks + 1.F),
        log(behind.distance + 100 * um),
        log(abs(z) + 100 * mm),
        log(to_float(tracks.size())),
    };
    row.store(vertex_features.z, z);
    row.store(vertex_features.z_error, z_error);
    const Floats log_odds = evaluate(*network, features, row, vertex_features.value);
    for_lanes_in(
        row.active() && probability(log_odds) < min_probability, [&](int fake) { seeds.is_good[fake] = 0; }, seed);
  }

  WINNOW_DEVICE Outcome keep_good_vertices() const {
    if (!vertex_features.resize(seeds.size())) return Outcome::overflow;
    static_cast<void>(vertex_features.resize(team.compact(
        seeds.size(), [&](int seed) { return apply_cuts(seed); }, vertex_features.seed)));
    team.for_each_lanes(vertex_features.size(), [&](Lanes row) { classify(row); });

    const auto is_good = [&](int seed) { return seeds.is_good[seed] != 0; };
    const auto is_duplicate_of = [&](int seed, int other) {
      if (other < 0 || other >= seeds.size() || !is_good(other)) return false;
      const bool is_lighter =
          seeds.weight[seed] < seeds.weight[other] || (seeds.weight[seed] == seeds.weight[other] && other < seed);
      const float variance = seeds.covariance[seed].zz + seeds.covariance[other].zz;
      return is_lighter && square(seeds.z[seed] - seeds.z[other]) < square(min_separation_sigmas) * variance;
    };
    const auto is_kept = [&](int seed) {
      return is_good(seed) && !is_duplicate_of(seed, seed - 1) && !is_duplicate_of(seed, seed + 1);
    };
    if (!primary_vertices.resize(team.compact(seeds.size(), is_kept, seeds.kept))) return Outcome::overflow;

    team.for_each(primary_vertices.size(), [&](int vertex) {
      const int seed = seeds.kept[vertex];
      const Symmetric3<float>& covariance = seeds.covariance[seed];
      primary_vertices.x[vertex] = seeds.x[seed];
      primary_vertices.y[vertex] = seeds.y[seed];
      primary_vertices.z[vertex] = seeds.z[seed];
      primary_vertices.var_x[vertex] = covariance.xx;
      primary_vertices.cov_xy[vertex] = covariance.xy;
      primary_vertices.var_y[vertex] = covariance.yy;
      primary_vertices.cov_xz[vertex] = covariance.xz;
      primary_vertices.cov_yz[vertex] = covariance.yz;
      primary_vertices.var_z[vertex] = covariance.zz;
      primary_vertices.track_count[vertex] = to_int(seeds.weight[seed] + 0.5F);
    });
    team.once([&] { event.collisions = sum_collisions(); });
    return Outcome::done;
  }

  WINNOW_DEVICE Collisions sum_collisions() const {
    Collisions sum{};
    for (int vertex = 0; vertex < primary_vertices.size(); ++vertex) {
      const Triple<float> position{primary_vertices.x[vertex], primary_vertices.y[vertex], primary_vertices.z[vertex]};
      if (!(abs(position[2]) < -gas_boundary_z)) continue;
      ++sum.count;
      WINNOW_UNROLL
      for (int axis = 0; axis < 3; ++axis)
        sum.position_sum_um[axis] += to_int(position[axis] / um + with_sign_of(0.5F, position[axis]));
    }
    return sum;
  }

  /// One of the sums of the normal equations, as `parts` values for each seed.
  WINNOW_DEVICE Column<float> partial_sums(int sum) const {
    return {seeds.partial_sum[sum].data()->data(), seeds.size() * VertexSeeds::parts};
  }

  template <class Index>
  WINNOW_DEVICE static decltype(to_float(Index{})) centre_of(Index bin) {
    return DensityAxis::low + (to_float(bin) + 0.5F) * DensityAxis::width;
  }
};

}  // namespace

void FindPrimaryVertices::launch(const Launch& where) const { launch_kernel<VertexFinder>(*this, where); }

}  // namespace winnow
