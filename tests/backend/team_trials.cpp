#include "tests/backend/team_trials.h"

#include "device/primitives/bins.h"
#include "device/primitives/claim.h"
#include "device/primitives/loops.h"
#include "device/primitives/shares.h"
#include "tests/backend/round_trip.h"

namespace winnow::testing {
namespace {

using Scratch = std::array<int, TeamTrial::scratch_size>;

struct Trial {
  const Team& team;
  Scratch& scratch;
  TeamTrial& data;
  int n = data.n;
  const TeamTrial::Numbers& input = data.input;
  TeamTrial::Numbers& output = data.output;

  WINNOW_DEVICE std::int64_t run(Collective collective) const {
    const auto counted_input = [&](int i) {
      ++data.second_output[i];
      return input[i];
    };
    switch (collective) {
      case Collective::for_each:
        team.for_each(n, [&](int i) { output[i] += input[i]; });
        break;
      case Collective::for_each_lanes:
        team.for_each_lanes(
            n, [&](Lanes lanes) { lanes.store(output, lanes.index() + gather(input, lanes.load(input))); });
        break;
      case Collective::once:
        team.once([&] { ++output[0]; });
        break;
      case Collective::reduce:
        return team.reduce(
            n, std::int64_t{0}, [&](int i) { return std::int64_t{output[i] = counted_input(i)} * -input[i]; },
            [](std::int64_t a, std::int64_t b) { return a + b; });
      case Collective::scan:
        return team.scan(n, counted_input, output);
      case Collective::scan_in_place:
        return team.scan(
            n, [&](int i) { return output[i]; }, output);
      case Collective::compact:
        return team.compact(
            n, [&](int i) { return counted_input(i) != 0; }, output);
      case Collective::compact_lanes:
        return team.compact_lanes(
            n, [&](Lanes lanes) { return lanes.load(input) == 0; }, output);
      case Collective::sort:
        return team.sort(n, input, data.key_count, data.second_output, output, data.spare[0]);
      case Collective::shares:
        // List i has up to `sweep_length` items, each of which must be met once by each loop.
        for_each_share(team, n, [&](Share share) {
          const int length = share.list % TeamTrial::sweep_length;
          share.for_each(length, [&](int item) { atomic_add(output[share.list], item + 1); });
          share.sweep(1, 1 + length, [&](Lanes lanes) {
            for_lanes_in(
                lanes.active(), [&](int item) { atomic_add(data.second_output[share.list], item); }, lanes.index());
          });
        });
        break;
      case Collective::atomics:
        team.for_each(n, [&](int i) { use_atomics(i); });
        break;
      case Collective::scratch:
        team.for_each(TeamTrial::scratch_size, [&](int i) { scratch[i] = input[i]; });
        team.for_each(n, [&](int i) { output[i] = scratch[input[i] % TeamTrial::scratch_size]; });
        break;
      case Collective::sweep:
        team.for_each(n, [&](int i) { summarise(i); });
        break;
      case Collective::fill:
        fill(team, n, output, data.key_count);
        break;
      case Collective::any_of:
        return any_of(team, n, [&](int i) { return counted_input(i) == 1; }) ? 1 : 0;
      case Collective::sum_of:
        return sum_of(team, n, counted_input);
      case Collective::compact_windows:
      case Collective::list_windows:
        return list_items(collective == Collective::compact_windows);
      case Collective::resolve_shared_hits:
        return resolve_shared_hits<TeamTrial::hits_wanted>(
            team, n, data.scores, [&](int k, Ints i) { return gather(input, i + 7 * k) - 1; }, data.claims,
            data.key_count, 1, output);
      case Collective::gathers:
        team.for_each_lanes(n, [&](Lanes lanes) { gather_in_every_way(lanes); });
        break;
      case Collective::argmin:
        return argmin(team, n, [&](int i) { return data.scores[i]; });
      case Collective::claim:
        fill(team, TeamTrial::hit_count, data.hit_claims, no_claim);
        team.for_each(n, [&](int i) { claim(data.hit_claims[input[i] % TeamTrial::hit_count], data.scores[i], i); });
        team.for_each(TeamTrial::hit_count, [&](int hit) { output[hit] = winner(data.hit_claims[hit]); });
        break;
      case Collective::window:
        team.for_each(n, [&](int i) { find_window(i); });
        break;
      case Collective::windows:
        team.for_each_lanes(n, [&](Lanes lanes) { find_windows(lanes); });
        break;
    }
    return 0;
  }

  WINNOW_DEVICE int list_items(bool only_odd) const {
    TeamTrial::Numbers& begins = data.spare[0];
    TeamTrial::Numbers& ends = data.spare[1];
    team.for_each(n, [&](int i) {
      begins[i] = i + 2;
      ends[i] = i + input[i] % TeamTrial::longest_window;
    });
    if (!only_odd) return team.list_windows(n, begins, ends, TeamTrial::room_for_windows, data.second_output, output);
    const auto is_odd = [&](int window) {
      return [&, window](Lanes item) { return ((item.load(input) + window) & 1) == 1; };
    };
    return team.compact_windows(n, begins, ends, is_odd, TeamTrial::room_for_windows, data.second_output, output);
  }

  /// With few keys the places stay near each other, and with many they do not.
  WINNOW_DEVICE void gather_in_every_way(Lanes lanes) const {
    const Ints place = (lanes.index() >> 1) + (lanes.load(input) >> 2);
    const std::array<Ints, 4> four = gather_four(input, place);
    lanes.store(output, gather_nearby(input, place));
    lanes.store(data.second_output, four[0] + 3 * four[1] + 5 * four[2] + 7 * four[3]);
  }

  WINNOW_DEVICE void use_atomics(int i) const {
    const int place = i % TeamTrial::hit_count;
    atomic_add(output[place], input[i]);
    atomic_or(data.flags[place], 1U << input[i] % 32);
    atomic_min(data.hit_claims[place], static_cast<std::uint64_t>(input[i]) << 40 | i);
  }

  /// Sums up a stretch of the input with every operation that looks across lanes.
  WINNOW_DEVICE void summarise(int i) const {
    int low = data.key_count;
    int high = 0;
    int odd_sum = 0;
    bool any_zero = false;
    bool all_zero = true;
    sweep(i, i + i % TeamTrial::sweep_length, [&](Lanes lanes) {
      const Ints values = lanes.load(input);
      low = min(low, lowest(select(lanes.active(), values, Ints{low})));
      high = max(high, to_int(highest(to_float(values))));
      any_zero = any_zero || any(lanes.active() && values == 0);
      all_zero = all_zero && all(values == 0);
      const auto add = [&](int value, int index) { odd_sum += value * (index - i); };
      for_lanes_in((values & 1) == 1, add, values, lanes.index());
    });
    output[i] = low * TeamTrial::room + high;
    data.second_output[i] = 4 * odd_sum + (any_zero ? 2 : 0) + (all_zero ? 1 : 0);
  }

  WINNOW_DEVICE void find_window(int i) const {
    const auto found = window<TeamTrial::BinAxis>(input, i & 3, data.scores[i], data.scores[i] + 1.F);
    output[i] = found.begin;
    data.second_output[i] = found.end;
  }

  WINNOW_DEVICE void find_windows(Lanes lanes) const {
    const Floats low = lanes.load(data.scores);
    const auto found = windows<TeamTrial::BinAxis>(input, lanes.index() & 3, low, low + 1.F);
    lanes.store(output, found.begin);
    lanes.store(data.second_output, found.end);
  }
};

struct RunTrial {
  Collective collective;
  TeamTrial* trials;

  WINNOW_DEVICE void operator()(const Team& team, int index, Scratch& scratch) const {
    TeamTrial& data = trials[index];
    const std::uint32_t before = data.glance();
    const std::int64_t result = Trial{team, scratch, data}.run(collective);
    const std::uint32_t after = data.glance();
    team.for_each(TeamTrial::view_count, [&](int i) { data.views[i] = {before, after, result}; });
  }
};

}  // namespace

void run_trials(Collective collective, int team_size, std::span<TeamTrial> trials) {
  round_trip(trials, [&](Queue& queue, TeamTrial* on_device) {
    launch_teams<Scratch>(queue, static_cast<int>(trials.size()), team_size, RunTrial{collective, on_device});
  });
}

}  // namespace winnow::testing
