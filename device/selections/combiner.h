// Lists the combinations of a decay's daughters, one daughter after the other. Those that are already too heavy, or
// whose lines pass too far apart, are not extended.
#pragma once

#include "device/event_model/event_state.h"
#include "device/particles/particle_quantities.h"
#include "device/selections/combinations.h"

namespace winnow {

struct Daughter {
  const Particles& list;
  /// Its code in the decay as it is written, or 0 if both signs will do.
  int pid;
  int leaves;
  /// Whether it has a line, which a photon or a π⁰ has not.
  bool has_line;
  /// The last earlier daughter that is the same, or `none`. It must have the earlier row, so no candidate comes twice.
  int twin;
  /// Bit 8·i + j is set if leaf i of the earlier daughters and its own leaf j are rows of one table.
  std::uint64_t rivals;
};

struct CombinationLimits {
  float max_doca;
  float max_mass;
  int max_combinations;
};

namespace combiner {

WINNOW_DEVICE inline Ints sign_of(const Daughter& daughter, Ints pid) {
  return daughter.pid == 0 ? Ints{0} : select(pid == daughter.pid, Ints{1}, Ints{-1});
}

/// The largest distance between a new daughter's line and those of a combination's daughters.
template <class Row, class... Earlier>
WINNOW_DEVICE Floats largest_doca(const Combinations& combinations, Row row, const Ray& ray,
                                  const Earlier&... earlier) {
  Floats largest = 0.F;
  int place = 0;
  const auto measure = [&](const Daughter& daughter) {
    const Row child = look_up(combinations.child[place++], row);
    if (!daughter.has_line) return;
    const Floats distance = closest_approach(ray_of(daughter.list, child), ray).distance;
    largest = select(distance <= largest, largest, distance);
  };
  (measure(earlier), ...);
  return largest;
}

/// The sign that the combinations start with is 0 if the conjugate decay is wanted too.
WINNOW_ONE_COPY WINNOW_DEVICE inline Outcome start(const Team& team, int sign, const Daughter& first,
                                                   Combinations& to) {
  const Particles& list = first.list;
  if (!to.resize(list.size())) return Outcome::overflow;
  Column<int> rows = to.child[0];
  const auto fits = [&](Lanes item) { return sign_of(first, item.load(list.pid)) * sign >= 0; };
  static_cast<void>(to.resize(team.compact_lanes(list.size(), fits, rows)));
  team.for_each_lanes(to.size(), [&](Lanes row) {
    const Ints item = row.load_or_first(rows);
    for (int leaf = 0; leaf < first.leaves; ++leaf) row.store(to.leaf[leaf], gather(list.leaf[leaf], item));
    row.store(to.pid, sign != 0 ? Ints{sign} : sign_of(first, gather(list.pid, item)));
    row.store(to.charge, gather(list.charge, item));
    row.store(to.doca, 0.F);
    store_body(to, row, body_of(list, item));
  });
  return Outcome::done;
}

/// Whether some rows of a daughter's list may join one combination.
template <class... Earlier>
WINNOW_DEVICE Mask may_join(const Combinations& from, int row, CombinationLimits limits, const Daughter& next,
                            Lanes item, const Earlier&... earlier) {
  Mask fits = item.active() && sign_of(next, item.load(next.list.pid)) * from.pid[row] >= 0;
  for (int own = 0; own < next.leaves; ++own) {
    const Ints leaf = item.load(next.list.leaf[own]);
    for (int other = 0; other < (earlier.leaves + ...); ++other) {
      if ((next.rivals >> (Particles::max_leaves * other + own) & 1U) != 0)
        fits = fits && leaf != from.leaf[other][row];
    }
  }
  if (any(fits) && next.has_line)
    fits = fits && largest_doca(from, row, ray_of(next.list, item), earlier...) <= limits.max_doca;
  if (any(fits)) fits = fits && (body_of(from, row) + body_of(next.list, item)).mass <= limits.max_mass;
  return fits;
}

/// Adds one more daughter to each combination, in every way that it fits.
template <class... Earlier>
WINNOW_ONE_COPY WINNOW_DEVICE Outcome extend(const Team& team, CombinationLimits limits, const Combinations& from,
                                             CombinationLists& lists, Combinations& to, const Daughter& next,
                                             const Earlier&... earlier) {
  constexpr int place = sizeof...(Earlier);
  const Particles& list = next.list;
  if (std::int64_t{from.size()} * list.size() > limits.max_combinations) return Outcome::too_busy;
  if (!lists.resize(from.size())) return Outcome::overflow;
  team.for_each_lanes(from.size(), [&](Lanes row) {
    row.store(lists.begin, next.twin == none ? Ints{0} : row.load(from.child[next.twin]) + 1);
    row.store(lists.end, list.size());
  });
  const auto test_for = [&](int row) {
    return [&, row](Lanes item) { return may_join(from, row, limits, next, item, earlier...); };
  };
  Column<int> items = to.child[place];
  const int count = team.compact_windows(from.size(), lists.begin, lists.end, test_for,
                                         min(lists.capacity(), to.capacity()), lists.row, items);
  const bool has_room = lists.resize(count);
  if (!to.resize(count) || !has_room) return Outcome::overflow;

  team.for_each_lanes(count, [&](Lanes row) {
    const Ints old = row.load_or_first(lists.row);
    const Ints item = row.load_or_first(items);
    const int leaves = (earlier.leaves + ...);
    for (int child = 0; child < place; ++child) row.store(to.child[child], gather(from.child[child], old));
    for (int leaf = 0; leaf < leaves; ++leaf) row.store(to.leaf[leaf], gather(from.leaf[leaf], old));
    for (int leaf = 0; leaf < next.leaves; ++leaf) row.store(to.leaf[leaves + leaf], gather(list.leaf[leaf], item));
    const Ints sign = gather(from.pid, old);
    const Floats doca = next.has_line ? largest_doca(from, old, ray_of(list, item), earlier...) : Floats{0.F};
    row.store(to.pid, select(sign != 0, sign, sign_of(next, gather(list.pid, item))));
    row.store(to.charge, gather(from.charge, old) + gather(list.charge, item));
    row.store(to.doca, max(doca, gather(from.doca, old)));
    store_body(to, row, body_of(from, old) + body_of(list, item));
  });
  return Outcome::done;
}

template <class T, int Count>
WINNOW_DEVICE void copy_columns(const Columns<T, Count>& from, Ints rows, int count, Columns<T, Count>& to,
                                Lanes place) {
  for (int column = 0; column < count; ++column) place.store(to[column], gather(from[column], rows));
}

/// What the generator knows of a decay.
struct Shape {
  int pid;
  int conjugate_pid;
  int children;
  int leaves;
};

/// Copies the `chosen` combinations, of which `to` must have the number, and gives them their codes.
WINNOW_ONE_COPY WINNOW_DEVICE inline void name_chosen(const Team& team, Shape shape, const Combinations& from,
                                                      const Column<int>& chosen, Particles& to) {
  team.for_each_lanes(to.size(), [&](Lanes row) {
    const Ints old = row.load_or_first(chosen);
    store_identity(to, row, none, select(gather(from.pid, old) < 0, Ints{shape.conjugate_pid}, Ints{shape.pid}),
                   gather(from.charge, old));
    copy_columns(from.child, old, shape.children, to.child, row);
    copy_columns(from.leaf, old, shape.leaves, to.leaf, row);
    row.store(to.doca, gather(from.doca, old));
    store_body(to, row, body_of(from, old));
  });
}

/// Copies the `chosen` particles whole. `to` must have their number.
WINNOW_ONE_COPY WINNOW_DEVICE inline void copy_chosen(const Team& team, const Particles& from,
                                                      const Column<int>& chosen, Particles& to) {
  team.for_each_lanes(to.size(), [&](Lanes row) {
    const Ints old = row.load_or_first(chosen);
    copy_columns(from.child, old, Particles::max_children, to.child, row);
    copy_columns(from.leaf, old, Particles::max_leaves, to.leaf, row);
    copy_columns(from.state, old, Particles::state_columns, to.state, row);
    copy_columns(from.vertex_error, old, Particles::vertex_columns, to.vertex_error, row);
    copy_columns(from.line_error, old, Particles::line_columns, to.line_error, row);
    row.store(to.pid, gather(from.pid, old));
    row.store(to.charge, gather(from.charge, old));
    row.store(to.doca, gather(from.doca, old));
    row.store(to.chi2, gather(from.chi2, old));
    row.store(to.primary_vertex, gather(from.primary_vertex, old));
  });
}

}  // namespace combiner
}  // namespace winnow
