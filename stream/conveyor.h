// Moves jobs from one reading thread, through several working threads, back to the caller in their first order.
#pragma once

#include <functional>

namespace winnow {

/// Jobs are numbers below `jobs_in_flight(workers)`. They index storage that the caller owns and that is used again and
/// again, so memory does not grow with the input.
struct Conveyor {
  using Work = std::function<void(int job)>;

  /// Fills a job, or returns false at the end of the input.
  std::function<bool(int job)> read;
  /// Called once on each working thread, with its number.
  std::function<Work(int worker)> make_worker;
  Work collect;
  /// If given, it is called after a failure, to end a `read` that is waiting for input.
  std::function<void()> interrupt;
  /// If given: how many usual jobs one that has been read counts as. Fewer jobs are in flight while heavy ones are.
  std::function<double(int job)> weight;

  /// One job for each worker, one being read and one being collected.
  static int jobs_in_flight(int workers) { return workers + 2; }

  /// Returns when all jobs are collected. An exception on any thread stops them all, and is thrown from here.
  /// The threads share the caller's `StopScope`.
  void run(int workers) const;
};

}  // namespace winnow
