#include "integration/benchmark/staged_rate.h"

#include <algorithm>
#include <chrono>
#include <future>

#include "host/system/stop.h"

namespace winnow {

StagedBatches::StagedBatches(Streams& streams, std::span<const IndexedEvent* const> events, std::int64_t repetitions)
    : portions_(streams.settings().feeder_count()) {
  // In the list of all runs of the first batch, then all of the second and so on, each thread gets an equal stretch.
  const std::int64_t batch_size = streams.settings().events_per_batch;
  const std::int64_t all_runs = (std::ssize(events) + batch_size - 1) / batch_size * repetitions;
  const auto first_run_of = [&](int thread) { return all_runs * thread / std::ssize(portions_); };
  for (int thread = 0; thread < std::ssize(portions_); ++thread) {
    for (std::int64_t run = first_run_of(thread), runs = 0; run < first_run_of(thread + 1); run += runs) {
      runs = std::min(repetitions - run % repetitions, first_run_of(thread + 1) - run);
      std::span rest = events.subspan(run / repetitions * batch_size);
      rest = rest.first(std::min<std::size_t>(rest.size(), batch_size));
      while (!rest.empty()) {
        Portion& portion = portions_[thread].emplace_back(streams.of_feeder(thread), runs);
        for (; !rest.empty() && portion.feeder.stage({rest.front()}); rest = rest.subspan(1)) ++portion.events;
      }
    }
  }
}

StagedBatches::Round StagedBatches::warm_up() {
  return run_portions([](std::int64_t /*runs*/) { return 1; });
}

StagedBatches::Round StagedBatches::run(std::int64_t turns, int part, int parts) {
  return run_portions(
      [&](std::int64_t runs) { return runs * turns * (part + 1) / parts - runs * turns * part / parts; });
}

StagedBatches::Round StagedBatches::run_portions(const std::function<std::int64_t(std::int64_t)>& runs_now) {
  StopRequest& stop = StopScope::current();
  const auto work = [&](std::deque<Portion>* portions) {
    const StopScope scope(stop);
    constexpr std::int64_t runs_between_polls = 256;  // between checks for a request to stop
    std::int64_t events = 0;
    for (Portion& portion : *portions) {
      for (std::int64_t left = runs_now(portion.runs); left > 0 && !is_stop_requested(); left -= runs_between_polls) {
        const std::int64_t runs = std::min(left, runs_between_polls);
        portion.feeder.run(static_cast<int>(runs), [](const EventResult& /*result*/) {});
        events += runs * portion.events;
      }
    }
    return events;
  };

  const auto start = std::chrono::steady_clock::now();
  std::vector<std::future<std::int64_t>> threads(portions_.size());
  std::ranges::transform(portions_, threads.begin(),
                         [&](auto& own) { return std::async(std::launch::async, work, &own); });
  std::int64_t events = 0;
  for (std::future<std::int64_t>& thread : threads) events += thread.get();
  return {events, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
}

BatchCounts StagedBatches::take_counts() {
  BatchCounts counts;
  for (std::deque<Portion>& portions : portions_) {
    for (Portion& portion : portions) counts.merge(portion.feeder.take_counts());
  }
  return counts;
}

}  // namespace winnow
