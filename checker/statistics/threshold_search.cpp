// Rate has a price, which rises until the limits hold. At each price every cut in turn takes its most profitable step.
#include "checker/statistics/threshold_search.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

namespace winnow::checker {
namespace {

using Candidates = ScannedSample::Candidates;

/// Several cuts could fit themselves around single events of the background. So they see it in blurred copies.
constexpr int blurred_copies = 6;
constexpr double blur = 0.3;  // in standard deviations of a line's candidates

/// A line also counts a little for the events that it shares, so that it stays sensible beside a better one.
constexpr double worth_of_shared = 0.03;
constexpr double first_price = 0.01;
constexpr double price_factor = 1.07;
constexpr double last_price = 1e7;

/// What an event, or a sum of events, is worth.
struct Worth {
  double gain = 0;
  double cost = 0;   // as a share of the blurred background
  double share = 0;  // of the background itself

  Worth& operator+=(const Worth& other) {
    gain += other.gain;
    cost += other.cost;
    share += other.share;
    return *this;
  }
};

/// Calls `visit(event, steps)` for each event in which the line can fire, with the number of steps of the cut `free` at
/// which it does. The other cuts stay at their steps.
template <class Visit>
void for_each_reach(const CutMenu::Line& line, const Candidates& candidates, std::span<const int> steps,
                    std::size_t free, Visit visit) {
  const std::size_t width = line.cuts.size();
  std::vector<int> reaches;
  for (std::size_t index = 0; index < candidates.event.size(); ++index) {
    const std::uint8_t* const passed = &candidates.steps_passed[index * width];
    bool passes = true;
    for (std::size_t cut = 0; cut < width && passes; ++cut) passes = cut == free || passed[cut] > steps[line.cuts[cut]];
    if (passes) reaches.push_back(passed[free]);
    if (index + 1 < candidates.event.size() && candidates.event[index + 1] == candidates.event[index]) continue;
    if (std::ssize(reaches) >= line.min_candidates) {
      std::ranges::nth_element(reaches, reaches.begin() + line.min_candidates - 1, std::greater{});
      visit(candidates.event[index], reaches[line.min_candidates - 1]);
    }
    reaches.clear();
  }
}

/// For each candidate, its rank in one cut on a scale on which the ranks have a variance of about 1. The logistic
/// distribution gives the tails room, as the normal one would.
std::vector<double> rank_scores(const Candidates& candidates, std::size_t cut, std::size_t width) {
  const std::size_t count = candidates.event.size();
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return candidates.steps_passed[index * width + cut]; });
  constexpr double logistic_width = 1.8;
  std::vector<double> scores(count);
  for (double rank = 0.5; const std::size_t index : order) {
    scores[index] = std::log(rank / (static_cast<double>(count) - rank)) / logistic_width;
    ++rank;
  }
  return scores;
}

/// Mixes a little of another event's candidate into each. Each cut alone then passes as many as before, and the cuts
/// keep their correlations.
Candidates blurred(const Candidates& candidates, std::size_t width, int copy) {
  constexpr std::uint64_t scatter = 0x9E3779B97F4A7C15;
  const std::size_t count = candidates.event.size();
  Candidates result = candidates;
  for (std::size_t cut = 0; cut < width && width > 1; ++cut) {
    const std::vector<double> scores = rank_scores(candidates, cut, width);
    std::vector<std::pair<double, std::size_t>> mixed(count);
    std::vector<std::uint8_t> sorted(count);
    for (std::size_t index = 0; index < count; ++index) {
      const std::size_t other =
          (std::uint64_t{1} * candidates.event[index] * blurred_copies + copy + 1) * scatter / (1U << 31) % count;
      mixed[index] = {scores[index] + blur * scores[other], index};
      sorted[index] = candidates.steps_passed[index * width + cut];
    }
    std::ranges::sort(mixed);
    std::ranges::sort(sorted);
    for (std::size_t rank = 0; rank < count; ++rank)
      result.steps_passed[mixed[rank].second * width + cut] = sorted[rank];
  }
  return result;
}

/// All samples as one list of events.
struct Events {
  Events(const CutMenu& menu, const ScannedSample& background, std::span<const ScannedSample> signals) {
    all.of_line.resize(menu.lines.size());
    double weights = 0;
    for (const ScannedSample& signal : signals) weights += signal.weight;
    for (const ScannedSample& signal : signals)
      add(signal, {.gain = signal.weight / weights / static_cast<double>(signal.is_kept.size())});
    one_event = 1 / static_cast<double>(background.is_kept.size());
    add(background, {.share = one_event});
    for (int copy = 0; copy < blurred_copies; ++copy) {
      ScannedSample sample{background.is_kept};
      for (std::size_t line = 0; line < menu.lines.size(); ++line)
        sample.of_line.push_back(blurred(background.of_line[line], menu.lines[line].cuts.size(), copy));
      add(sample, {.cost = one_event / blurred_copies});
    }
  }

  void add(const ScannedSample& sample, const Worth& each) {
    const auto first = static_cast<int>(worth.size());
    worth.resize(worth.size() + sample.is_kept.size(), each);
    all.is_kept.insert(all.is_kept.end(), sample.is_kept.begin(), sample.is_kept.end());
    for (auto own = all.of_line.begin(); const Candidates& candidates : sample.of_line) {
      for (const int event : candidates.event) own->event.push_back(first + event);
      own->steps_passed.insert(own->steps_passed.end(), candidates.steps_passed.begin(), candidates.steps_passed.end());
      ++own;
    }
  }

  ScannedSample all;
  std::vector<Worth> worth;
  double one_event;
};

class Search {
 public:
  Search(const CutMenu& menu, const Events& events)
      : menu_(menu),
        events_(events),
        steps_(menu.step_counts.size()),
        lines_of_cut_(steps_.size()),
        keepers_(events.all.is_kept.begin(), events.all.is_kept.end()),
        reach_(keepers_.size()),
        fired_(menu.lines.size()),
        own_(menu.lines.size()),
        line_prices_(menu.lines.size()) {
    for (std::size_t event = 0; event < keepers_.size(); ++event) share_ += keepers_[event] * events.worth[event].share;
    for (int line = 0; line < std::ssize(menu.lines); ++line) {
      for (const int cut : menu.lines[line].cuts) lines_of_cut_[cut].push_back(line);
      enter(line);
    }
  }

  const std::vector<int>& steps() const { return steps_; }

  void tighten(double scale) {
    scale_ = scale;
    for (bool is_over = true; is_over;) {
      for (int cut = 0; cut < std::ssize(steps_); ++cut)
        move(cut, [&](const Outlook& outlook) { return most_profitable(cut, outlook); });
      const auto raise = [&](double& price) {
        is_over |= price < last_price;
        price = std::max(price * price_factor, first_price);
      };
      is_over = false;
      if (share_ > scale * menu_.max_share) raise(price_);
      for (std::size_t line = 0; line < own_.size(); ++line) {
        if (!fits(line, own_[line])) raise(line_prices_[line]);
      }
    }
  }

  /// Spends what is left of the limits on the steps that gain the most for their cost.
  void fill() {
    while (true) {
      Offer best;
      for (int cut = 0; cut < std::ssize(steps_); ++cut) {
        move(cut, [&](const Outlook& outlook) {
          best = std::max(best, best_offer(cut, outlook));
          return steps_[cut];
        });
      }
      if (best.gain_per_cost == 0) return;
      move(best.cut, [&](const Outlook& /*outlook*/) { return best.step; });
    }
  }

 private:
  /// For each step of one cut: the events that only its lines would keep, and those of each of its lines.
  struct Outlook {
    std::vector<Worth> alone;
    std::vector<std::vector<Worth>> of_line;
  };

  struct Offer {
    double gain_per_cost = 0;
    int cut = 0;
    int step = 0;

    bool operator<(const Offer& other) const { return gain_per_cost < other.gain_per_cost; }
  };

  /// A few events make a poor estimate, so the limit must hold with one more, and in the blurred background too.
  bool fits(std::size_t line, const Worth& own) const {
    return std::max(own.cost, own.share) + events_.one_event <= scale_ * menu_.lines[line].max_share;
  }

  bool all_fit(int cut, const Outlook& outlook, int step) const {
    auto own = outlook.of_line.begin();
    return std::ranges::all_of(lines_of_cut_[cut], [&](int line) { return fits(line, (*own++)[step]); });
  }

  /// A line with a limit of its own spends it on its own signal, whatever the other lines keep.
  bool has_own_limit(int cut) const {
    return std::ranges::any_of(lines_of_cut_[cut], [&](int line) { return menu_.lines[line].max_share != no_limit; });
  }

  void enter(int line) {
    own_[line] = {};
    fired_[line] = events_.all.events_of(menu_, line, steps_);
    for (const int event : fired_[line]) {
      own_[line] += events_.worth[event];
      if (keepers_[event]++ == 0) share_ += events_.worth[event].share;
    }
  }

  void withdraw(int line) {
    for (const int event : fired_[line]) {
      if (--keepers_[event] == 0) share_ -= events_.worth[event].share;
    }
  }

  /// Gives a cut the step that `choose` takes from its outlook. Meanwhile its lines keep nothing.
  template <class Choose>
  void move(int cut, Choose choose) {
    for (const int line : lines_of_cut_[cut]) withdraw(line);
    steps_[cut] = choose(outlook_of(cut));
    for (const int line : lines_of_cut_[cut]) enter(line);
  }

  Outlook outlook_of(int cut) {
    const std::vector<Worth> nothing(menu_.step_counts[cut]);
    Outlook outlook{nothing};
    std::vector<int> reached;
    for (const int line : lines_of_cut_[cut]) {
      const std::vector<int>& cuts = menu_.lines[line].cuts;
      std::vector<Worth>& own = outlook.of_line.emplace_back(nothing);
      for_each_reach(menu_.lines[line], events_.all.of_line[line], steps_, std::ranges::find(cuts, cut) - cuts.begin(),
                     [&](int event, int reach) {
                       if (reach == 0) return;
                       own[reach - 1] += events_.worth[event];
                       if (keepers_[event] != 0) return;
                       if (reach_[event] == 0) reached.push_back(event);
                       reach_[event] = std::max(reach_[event], reach);
                     });
      accumulate_from_end(own);
    }
    for (const int event : reached) outlook.alone[std::exchange(reach_[event], 0) - 1] += events_.worth[event];
    accumulate_from_end(outlook.alone);
    return outlook;
  }

  static void accumulate_from_end(std::vector<Worth>& sums) {
    for (std::size_t step = sums.size() - 1; step > 0; --step) sums[step - 1] += sums[step];
  }

  int most_profitable(int cut, const Outlook& outlook) const {
    const bool is_funded = has_own_limit(cut);
    // A line's only cut opens as far as its limit lets it, with or without a signal to go by.
    if (is_funded && menu_.lines[lines_of_cut_[cut].front()].cuts.size() == 1) {
      int step = menu_.step_counts[cut] - 1;
      while (step > 0 && all_fit(cut, outlook, step - 1)) --step;
      return step;
    }
    std::vector<double> profits;
    for (std::size_t step = 0; step < outlook.alone.size(); ++step) {
      const auto net = [&](const Worth& worth) { return worth.gain - price_ * worth.cost; };
      double& profit = profits.emplace_back(is_funded ? 0 : net(outlook.alone[step]));
      for (auto own = outlook.of_line.begin(); const int line : lines_of_cut_[cut]) {
        const Worth& worth = (*own++)[step];
        profit += is_funded ? worth.gain - line_prices_[line] * (worth.cost + worth.share / blurred_copies)
                            : worth_of_shared * net(worth);
      }
    }
    return static_cast<int>(std::ranges::max_element(profits) - profits.begin());
  }

  Offer best_offer(int cut, const Outlook& outlook) const {
    const bool is_funded = has_own_limit(cut);
    const std::vector<Worth>& worths = is_funded ? outlook.of_line.front() : outlook.alone;
    const Worth& now = worths[steps_[cut]];
    Offer best;
    for (int step = steps_[cut] - 1; step >= 0; --step) {
      if (share_ + outlook.alone[step].share > scale_ * menu_.max_share) break;
      if (!all_fit(cut, outlook, step)) break;
      // A step that costs nothing in a finite sample is not free.
      best = std::max(
          best, Offer{(worths[step].gain - now.gain) / (worths[step].cost - now.cost + events_.one_event), cut, step});
    }
    return best;
  }

  const CutMenu& menu_;
  const Events& events_;
  std::vector<int> steps_;
  std::vector<std::vector<int>> lines_of_cut_;
  /// For each event, the lines that keep it. `reach_` is 0 between uses.
  std::vector<int> keepers_;
  std::vector<int> reach_;
  /// For each line, its events and their sum.
  std::vector<std::vector<int>> fired_;
  std::vector<Worth> own_;
  double share_ = 0;

  double scale_ = 1;
  double price_ = 0;
  std::vector<double> line_prices_;
};

}  // namespace

std::vector<int> ScannedSample::events_of(const CutMenu& menu, int line, std::span<const int> steps) const {
  std::vector<int> events;
  for_each_reach(menu.lines[line], of_line[line], steps, 0, [&](int event, int reach) {
    if (reach > steps[menu.lines[line].cuts.front()]) events.push_back(event);
  });
  return events;
}

std::int64_t ScannedSample::kept_at(const CutMenu& menu, std::span<const int> steps) const {
  std::vector<bool> kept = is_kept;
  for (int line = 0; line < std::ssize(of_line); ++line) {
    for (const int event : events_of(menu, line, steps)) kept[event] = true;
  }
  return std::ranges::count(kept, true);
}

std::vector<std::vector<int>> choose_steps(const CutMenu& menu, const ScannedSample& background,
                                           std::span<const ScannedSample> signals, std::span<const double> scales) {
  const Events events(menu, background, signals);
  Search search(menu, events);
  std::vector<std::vector<int>> all;
  for (const double scale : scales) {
    search.tighten(scale);
    Search filled = search;
    filled.fill();
    all.push_back(filled.steps());
  }
  return all;
}

}  // namespace winnow::checker
