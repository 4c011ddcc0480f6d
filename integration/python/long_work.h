// Long work goes on a thread of its own, so that the calling thread can go on hearing Ctrl-C and showing progress.
#pragma once

#include <atomic>
#include <chrono>
#include <csignal>
#include <future>
#include <mutex>
#include <utility>

#include "host/system/stop.h"
#include "integration/job/notices.h"
#include "integration/python/module.h"

namespace winnow::python {

/// Messages are bytes, since they quote paths, which need not be UTF-8.
inline nb::bytes to_bytes(const std::string& text) { return nb::bytes(text.data(), text.size()); }

/// Keeps the notices of the working thread until the calling thread gives them to Python.
class Mailbox {
 public:
  Notices notices() {
    return {.note = [this](const std::string& line) { post("note", line); },
            .damage = [this](const std::string& line) { post("damage", line); },
            .progress =
                [this](const Notices::Counts& counts) {
                  events_ = counts.events;
                  expected_ = counts.expected;
                }};
  }

  /// Calls the methods of a `Listener` of the package, unless that is None.
  void deliver(nb::handle listener) {
    if (listener.is_none()) return;
    for (const auto& [method, line] : take_lines()) listener.attr(method)(to_bytes(line));
    listener.attr("progress")(events_.load(), expected_.load());
  }

 private:
  using Lines = std::vector<std::pair<const char*, std::string>>;

  void post(const char* method, const std::string& line) {
    const std::scoped_lock lock(mutex_);
    lines_.emplace_back(method, line);
  }
  Lines take_lines() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(lines_, {});
  }

  std::mutex mutex_;
  Lines lines_;
  std::atomic<std::int64_t> events_ = 0;
  std::atomic<std::int64_t> expected_ = 0;
};

/// Returns what `work` does, which must not touch Python. An exception of a signal handler or of the listener stops
/// the work as SIGINT stops a command, and is raised once the work has ended. Other threads' work goes on.
template <class Work>
auto interruptibly(Mailbox& mailbox, nb::handle listener, Work work) {
  constexpr std::chrono::milliseconds between_looks{10};
  StopRequest stop = 0;
  auto result = std::async(std::launch::async, [&] {
    const StopScope scope(stop);
    return work();
  });
  try {
    for (bool is_done = false; !is_done;) {
      is_done = unlocked([&] { return result.wait_for(between_looks) == std::future_status::ready; });
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      mailbox.deliver(listener);
    }
  } catch (const nb::python_error&) {
    stop = SIGINT;
    unlocked([&] { result.wait(); });
    try {
      mailbox.deliver(listener);  // where the partial files are
    } catch (const nb::python_error&) {
      // A warning that the user has made an error must not hide why the work stopped.
    }
    throw;
  }
  return result.get();
}

}  // namespace winnow::python
