#include "stream/conveyor.h"

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <numeric>
#include <thread>
#include <vector>

#include "host/system/stop.h"

namespace winnow {
namespace {

/// Job number n lives in place n mod `places`. It is read, started, finished and collected, in that order.
class Progress {
 public:
  Progress(const Conveyor& conveyor, int places) : conveyor_(conveyor), finished_(places), weights_(places) {}

  void read_jobs() {
    Lock lock(mutex_);
    const auto has_room = [&] {
      return read_ - collected_ < std::ssize(finished_) &&
             std::reduce(weights_.begin(), weights_.end()) < static_cast<double>(weights_.size());
    };
    while (wait(lock, has_room)) {
      bool has_job = false;
      unlocked(lock, [&, job = place(read_)] { has_job = conveyor_.read(job); });
      if (!has_job) break;
      weights_[place(read_)] = conveyor_.weight ? conveyor_.weight(place(read_)) : 1;
      ++read_;
    }
    input_ended_ = true;
    changed_.notify_all();
  }

  void work_on_jobs(int worker) {
    Lock lock(mutex_);
    Conveyor::Work work;
    unlocked(lock, [&] { work = conveyor_.make_worker(worker); });
    while (wait(lock, [&] { return started_ < read_ || input_ended_; }) && started_ < read_) {
      const int job = place(started_++);
      unlocked(lock, [&] { work(job); });
      finished_[job] = true;
    }
  }

  void collect_jobs() {
    Lock lock(mutex_);
    const auto all_collected = [&] { return input_ended_ && collected_ == read_; };
    while (wait(lock, [&] { return finished_[place(collected_)] || all_collected(); }) && !all_collected()) {
      const int job = place(collected_);
      unlocked(lock, [&] { conveyor_.collect(job); });
      finished_[job] = false;
      weights_[job] = 0;
      ++collected_;
    }
  }

  void fail(std::exception_ptr error) {
    const Lock lock(mutex_);
    if (!error_) error_ = std::move(error);
    if (conveyor_.interrupt) conveyor_.interrupt();
    changed_.notify_all();
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  int place(std::int64_t number) const { return static_cast<int>(number % std::ssize(finished_)); }

  /// Tells the other threads of this one's progress, then waits. Returns false after a failure anywhere.
  template <class Ready>
  bool wait(Lock& lock, Ready ready) {
    changed_.notify_all();
    changed_.wait(lock, [&] { return error_ || ready(); });
    return !error_;
  }

  template <class Action>
  void unlocked(Lock& lock, Action action) {
    lock.unlock();
    try {
      action();
    } catch (...) {
      fail(std::current_exception());
    }
    lock.lock();
  }

  const Conveyor& conveyor_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::int64_t read_ = 0;
  std::int64_t started_ = 0;
  std::int64_t collected_ = 0;
  std::vector<bool> finished_;
  std::vector<double> weights_;
  bool input_ended_ = false;
  std::exception_ptr error_;
};

}  // namespace

void Conveyor::run(int workers) const {
  Progress progress(*this, jobs_in_flight(workers));
  StopRequest& stop = StopScope::current();
  {
    std::vector<std::jthread> threads;
    try {
      threads.emplace_back([&] {
        const StopScope scope(stop);
        progress.read_jobs();
      });
      for (int worker = 0; worker < workers; ++worker) {
        threads.emplace_back([&, worker] {
          const StopScope scope(stop);
          progress.work_on_jobs(worker);
        });
      }
    } catch (...) {
      progress.fail(std::current_exception());
    }
    progress.collect_jobs();
  }
  progress.rethrow();
}

}  // namespace winnow
