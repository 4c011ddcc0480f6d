#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <vector>

#include "device/kernel/digest.h"
#include "tests/backend/round_trip.h"
#include "tests/backend/team_trials.h"
#include "tests/support/catch.h"

namespace winnow::testing {

struct Samples : Table {
  static constexpr int length = 3;

  WINNOW_TABLE(Samples, Capacity{});
  WINNOW_COLUMN(float, x);
  WINNOW_COLUMN(std::uint64_t, wide);
  WINNOW_COLUMNS(int, hits, 2);
  WINNOW_ARRAY(int, begins, length);
};

namespace {

constexpr int hit_count = TeamTrial::hit_count;

TeamTrial random_trial(int n, int key_count) {
  std::mt19937 random(n + key_count);
  TeamTrial trial{.n = n, .key_count = key_count};
  for (int i = 0; i < std::min(std::max(n, key_count) + TeamTrial::scratch_size, TeamTrial::room); ++i) {
    trial.input[i] = static_cast<int>(random() % key_count);
    trial.output[i] = static_cast<int>(random() % 100);
    // Few distinct scores, so that there are ties, and both zeros among them.
    trial.scores[i] = static_cast<float>(random() % key_count % 50) * (random() % 2 == 0 ? 0.25F : -0.25F);
  }
  trial.hit_claims.fill(~std::uint64_t{0});
  return trial;
}

/// Sizes around the edges of vectors, warps and teams, with items that share one key, a few, or hardly any.
const std::vector<TeamTrial>& random_trials() {
  static const std::vector<TeamTrial> trials{random_trial(0, 3),     random_trial(1, 1),        random_trial(7, 2),
                                             random_trial(32, 5),    random_trial(33, 64),      random_trial(64, 2),
                                             random_trial(65, 1000), random_trial(128, 1),      random_trial(129, 16),
                                             random_trial(1025, 17), random_trial(700, 10'000), random_trial(2500, 2)};
  return trials;
}

int plain_scan(int n, const TeamTrial::Numbers& counts, TeamTrial::Numbers& offsets) {
  std::int64_t sum = 0;
  for (int i = 0; i <= n; ++i) {
    offsets[i] = static_cast<int>(std::min<std::int64_t>(sum, INT_MAX));
    sum += counts[i];
  }
  return offsets[n];
}

int plain_sort(TeamTrial& trial) {
  std::vector<int> order(trial.n);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return trial.input[a] < trial.input[b]; });
  for (int place = 0; place < trial.n; ++place) trial.output[order[place]] = place;
  for (int key = 0, place = 0; key <= trial.key_count; ++key) {
    while (place < trial.n && trial.input[order[place]] < key) ++place;
    trial.second_output[key] = place;
  }
  int fullest = 0;
  for (int key = 0; key < trial.key_count; ++key) {
    fullest = std::max(fullest, trial.second_output[key + 1] - trial.second_output[key]);
  }
  return fullest;
}

void plain_summary(TeamTrial& trial, int i) {
  int low = trial.key_count;
  int high = 0;
  int odd_sum = 0;
  for (int k = 0; k < i % TeamTrial::sweep_length; ++k) {
    const int value = trial.input[i + k];
    low = std::min(low, value);
    high = std::max(high, value);
    odd_sum += value % 2 * value * k;
  }
  trial.output[i] = low * TeamTrial::room + high;
  trial.second_output[i] = 4 * odd_sum + (low == 0 ? 2 : 0) + (high == 0 ? 1 : 0);
}

template <class Entered>
int plain_winner(const TeamTrial& trial, Entered entered) {
  int best = -1;
  for (int i = 0; i < trial.n; ++i) {
    if (entered(i) && (best < 0 || trial.scores[i] < trial.scores[best])) best = i;
  }
  return best;
}

int plain_items(TeamTrial& trial, bool only_odd) {
  int count = 0;
  for (int window = 0; window < trial.n; ++window) {
    for (int item = window + 2; item < window + trial.input[window] % TeamTrial::longest_window; ++item) {
      if ((only_odd && (trial.input[item] + window) % 2 == 0) || count++ >= TeamTrial::room_for_windows) continue;
      trial.second_output[count - 1] = window;
      trial.output[count - 1] = item;
    }
  }
  return count;
}

/// Those of `judged` that lose at most one hit to a better one of `rivals`.
std::vector<int> plain_round(const TeamTrial& trial, const std::vector<int>& rivals, const std::vector<int>& judged) {
  const auto rank = [&](int i) { return std::pair{trial.scores[i], i}; };
  std::map<int, std::pair<float, int>> best;
  for (const int i : rivals) {
    for (int k = 0; k < TeamTrial::hits_wanted; ++k) {
      auto& holder = best.try_emplace(trial.input[i + 7 * k], rank(i)).first->second;
      holder = std::min(holder, rank(i));
    }
  }
  best.erase(0);  // it stands for no hit
  std::vector<int> owners;
  std::ranges::copy_if(judged, std::back_inserter(owners), [&](int i) {
    int lost = 0;
    for (int k = 0; k < TeamTrial::hits_wanted; ++k) {
      const auto holder = best.find(trial.input[i + 7 * k]);
      lost += holder != best.end() && holder->second < rank(i) ? 1 : 0;
    }
    return lost <= 1;
  });
  return owners;
}

int plain_owners(TeamTrial& trial) {
  std::vector<int> all(trial.n);
  std::iota(all.begin(), all.end(), 0);
  const std::vector<int> remaining = plain_round(trial, plain_round(trial, all, all), all);
  const std::vector<int> owners = plain_round(trial, remaining, remaining);
  std::ranges::copy(owners, trial.output.begin());
  return static_cast<int>(owners.size());
}

int plain_bin(float x) { return std::clamp(static_cast<int>(std::floor(2 * x)) + 16, 0, 31); }

/// Does to the trial what the collective should, and returns what it should.
std::int64_t plain_loop(Collective collective, TeamTrial& trial) {
  const int n = trial.n;
  const TeamTrial::Numbers& input = trial.input;
  TeamTrial::Numbers& output = trial.output;
  const auto called_once_for_each = [&] { std::fill_n(trial.second_output.begin(), n, 1); };
  std::int64_t result = 0;
  switch (collective) {
    case Collective::for_each:
      for (int i = 0; i < n; ++i) output[i] += input[i];
      break;
    case Collective::for_each_lanes:
      for (int i = 0; i < n; ++i) output[i] = i + input[input[i]];
      break;
    case Collective::once:
      ++output[0];
      break;
    case Collective::reduce:
      called_once_for_each();
      std::copy_n(input.begin(), n, output.begin());
      for (int i = 0; i < n; ++i) result -= std::int64_t{input[i]} * input[i];
      break;
    case Collective::scan:
      called_once_for_each();
      return plain_scan(n, input, output);
    case Collective::scan_in_place:
      return plain_scan(n, TeamTrial::Numbers{output}, output);
    case Collective::compact:
      called_once_for_each();
      [[fallthrough]];
    case Collective::compact_lanes:
      for (int i = 0; i < n; ++i) {
        if ((input[i] != 0) == (collective == Collective::compact)) output[result++] = i;
      }
      break;
    case Collective::sort:
      return plain_sort(trial);
    case Collective::shares:
      for (int i = 0; i < n; ++i) {
        const int length = i % TeamTrial::sweep_length;
        trial.second_output[i] = length * (length + 1) / 2;
        output[i] += trial.second_output[i];
      }
      break;
    case Collective::atomics:
      for (int i = 0; i < n; ++i) {
        const int place = i % hit_count;
        output[place] += input[i];
        trial.flags[place] |= 1U << input[i] % 32;
        trial.hit_claims[place] = std::min(trial.hit_claims[place], static_cast<std::uint64_t>(input[i]) << 40 | i);
      }
      break;
    case Collective::scratch:
      for (int i = 0; i < n; ++i) output[i] = input[input[i] % TeamTrial::scratch_size];
      break;
    case Collective::sweep:
      for (int i = 0; i < n; ++i) plain_summary(trial, i);
      break;
    case Collective::fill:
      std::fill_n(output.begin(), n, trial.key_count);
      break;
    case Collective::any_of:
      called_once_for_each();
      return std::count(input.begin(), input.begin() + n, 1) > 0 ? 1 : 0;
    case Collective::sum_of:
      called_once_for_each();
      return std::accumulate(input.begin(), input.begin() + n, 0);
    case Collective::compact_windows:
    case Collective::list_windows:
      return plain_items(trial, collective == Collective::compact_windows);
    case Collective::resolve_shared_hits:
      return plain_owners(trial);
    case Collective::gathers:
      for (int i = 0; i < n; ++i) {
        const int* const four = &input[i / 2 + input[i] / 4];
        output[i] = four[0];
        trial.second_output[i] = four[0] + 3 * four[1] + 5 * four[2] + 7 * four[3];
      }
      break;
    case Collective::argmin:
      return plain_winner(trial, [](int) { return true; });
    case Collective::claim:
      for (int hit = 0; hit < hit_count; ++hit) {
        output[hit] = plain_winner(trial, [&](int i) { return input[i] % hit_count == hit; });
      }
      break;
    case Collective::window:
    case Collective::windows:
      for (int i = 0; i < n; ++i) {
        const int first_bin = i % 4 * TeamTrial::BinAxis::bins;
        output[i] = input[first_bin + plain_bin(trial.scores[i])];
        trial.second_output[i] = input[first_bin + plain_bin(trial.scores[i] + 1) + 1];
      }
      break;
  }
  return result;
}

void compare_with_plain_loop(Collective collective, int team_size, std::vector<TeamTrial> expected) {
  std::vector<TeamTrial> found = expected;
  run_trials(collective, team_size, found);
  for (std::size_t index = 0; index < found.size(); ++index) {
    TeamTrial& want = expected[index];
    const TeamTrial& got = found[index];
    INFO("collective " << static_cast<int>(collective) << ", team of " << team_size << ", n = " << want.n);
    const std::uint32_t before = want.glance();
    const std::int64_t result = plain_loop(collective, want);
    // What follows a list is undefined, up to a vector past the room that it needs.
    constexpr int widest_vector = 16;
    if (collective == Collective::compact || collective == Collective::compact_lanes ||
        collective == Collective::resolve_shared_hits) {
      std::copy(&got.output[result], &got.output[want.n + widest_vector], &want.output[result]);
    }
    if (collective == Collective::compact_windows || collective == Collective::list_windows) {
      const std::int64_t defined = result <= TeamTrial::room_for_windows ? result : 0;
      const std::int64_t end = std::min<std::int64_t>(result, TeamTrial::room_for_windows) + widest_vector;
      std::copy(&got.output[defined], &got.output[end], &want.output[defined]);
      std::copy(&got.second_output[defined], &got.second_output[end], &want.second_output[defined]);
    }
    want.views.fill({before, want.glance(), result});

    // The parentheses keep Catch2 from printing ten thousand numbers.
    CHECK((got.output == want.output));
    CHECK((got.second_output == want.second_output));
    CHECK(got.views[0].result == result);
    CHECK((got.views == want.views));
    CHECK(got.flags == want.flags);
    if (collective == Collective::atomics) CHECK(got.hit_claims == want.hit_claims);
  }
}

TEST_CASE("every collective does what a plain loop does, and all members see the same before and after it") {
  const auto collective = static_cast<Collective>(GENERATE(range(0, static_cast<int>(Collective::windows) + 1)));
  const int team_size = GENERATE(1, 5, 32, 65, 128, 1024);
  compare_with_plain_loop(collective, team_size, random_trials());
}

TEST_CASE("a scan saturates, wherever the sum overflows") {
  std::vector<TeamTrial> trials(4, random_trial(300, 1000));
  trials[0].input[0] = INT_MAX;
  trials[1].input[40] = trials[1].input[41] = INT_MAX - 100'000;
  trials[2].input[3] = trials[2].input[290] = INT_MAX / 2;
  trials[3].input.fill(INT_MAX);
  compare_with_plain_loop(Collective::scan, GENERATE(1, 45, 128), trials);
}

TEST_CASE("a large sort is stable, whether all items share a key or few do") {
  compare_with_plain_loop(Collective::sort, 128, {random_trial(10'000, 1), random_trial(10'000, 10'000)});
}

TEST_CASE("a sort is stable on both sides of the fullness at which a GPU changes its method") {
  std::vector<TeamTrial> trials;
  for (const int in_one_bin : {63, 63, 64, 64, 65, 65}) {
    TeamTrial& trial = trials.emplace_back(random_trial(700, 1001));
    std::ranges::replace(trial.input, 1000, 0);
    for (int i = 0; i < in_one_bin; ++i) trial.input[10 * i + 3] = 1000;
  }
  compare_with_plain_loop(Collective::sort, GENERATE(45, 128), trials);
}

TEST_CASE("infinite and denormal scores compete like any other") {
  std::vector<TeamTrial> trials(3, random_trial(100, 1));
  trials[0].scores.fill(INFINITY);
  trials[1].scores[70] = -1e-45F;
  trials[2].scores[10] = -3e38F;
  trials[2].scores[80] = -INFINITY;
  compare_with_plain_loop(Collective::argmin, 64, trials);
}

TEST_CASE("a launch without teams does nothing") { CHECK_NOTHROW(run_trials(Collective::once, 32, {})); }

TEST_CASE("a device that does not exist is refused") { CHECK_THROWS_AS(open_device(1000), std::runtime_error); }

/// The digest of a table with fixed values in its rows, and junk around them, after `change(table)`.
template <class Change>
std::uint64_t digest_after(Change change, int rows = 150, int capacity = 150) {
  struct Image {
    alignas(memory_alignment) std::array<std::byte, 1 << 13> pool;
    std::array<std::uint32_t, BitLayout{}.words()> bits;
    Slot slot;
  };
  Image image{.bits = {1U << bit_of_step(0)}, .slot = {.capacity = capacity, .size = rows}};
  image.pool.fill(static_cast<std::byte>(capacity));
  Samples table;
  attach(table, image.pool.data(), capacity, rows);
  for (int row = 0; row < rows; ++row) {
    table.x[row] = static_cast<float>(row + 1);
    table.wide[row] = table.hits[0][row] = row;
    table.hits[1][row] = -row;
  }
  std::iota(table.begins.data(), table.begins.data() + Samples::length, 0);
  change(table);

  round_trip(std::span{&image, 1}, [](Queue& queue, Image* on_device) {
    const Pass pass{.pool = on_device->pool.data(),
                    .bits = on_device->bits.data(),
                    .slots = &on_device->slot,
                    .event_count = 1,
                    .buffer_count = 1};
    launch_digest(queue, pass, 0, 0, layout_of<Samples>());
  });
  return image.slot.digest;
}

void unchanged(Samples& /*table*/) {}

TEST_CASE("a digest depends on the rows, but not on the capacity") {
  CHECK(digest_after(unchanged, 150, 300) == digest_after(unchanged));
  CHECK(digest_after(unchanged, 149) != digest_after(unchanged));
  CHECK(digest_after(unchanged, 0, 0) == digest_after(unchanged, 0, 99));
}

TEST_CASE("a digest depends on every bit and on its place") {
  std::vector<std::uint64_t> digests{digest_after(unchanged)};
  for (int bit = 0; bit < 32; ++bit) {
    const int row = 149 - 4 * bit;
    const auto flip = [&](auto& word) {
      word = std::bit_cast<std::decay_t<decltype(word)>>(std::bit_cast<int>(word) ^ 1 << bit);
    };
    digests.push_back(digest_after([&](Samples& table) { flip(table.x[row]); }));
    digests.push_back(digest_after([&](Samples& table) { flip(table.hits[bit % 2][row]); }));
    digests.push_back(digest_after([&](Samples& table) { flip(table.begins[bit % Samples::length]); }));
    digests.push_back(digest_after([&](Samples& table) { table.wide[row] ^= std::uint64_t{1} << bit; }));
    digests.push_back(digest_after([&](Samples& table) { table.wide[row] ^= std::uint64_t{1} << (32 + bit); }));
  }
  digests.push_back(digest_after([](Samples& table) { std::swap(table.x[1], table.x[2]); }));
  digests.push_back(digest_after([](Samples& table) { std::swap(table.hits[0][5], table.hits[1][5]); }));
  std::sort(digests.begin(), digests.end());
  CHECK((std::adjacent_find(digests.begin(), digests.end()) == digests.end()));
}

TEST_CASE("in a digest, NaN and zero each have one form") {
  const auto with_x = [](std::uint32_t bits) {
    return digest_after([=](Samples& table) { table.x[7] = std::bit_cast<float>(bits); });
  };
  CHECK(with_x(0) == with_x(0x80000000));
  CHECK(with_x(0x7FC00000) == with_x(0xFFC00001));
  CHECK(with_x(0x7FC00000) != with_x(0x7F800000));
  CHECK(with_x(0x7F800000) != with_x(0xFF800000));
  CHECK(with_x(0) != with_x(1));
}

}  // namespace
}  // namespace winnow::testing
