#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <string>

#include "integration/job/notices.h"

namespace winnow {

/// A line on standard error that is rewritten on a terminal. Elsewhere there is a new one now and then.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  /// Shows `describe()`, the rate and any time left, if it is time to.
  template <class Describe>
  void show(const Notices::Counts& counts, Describe&& describe, bool is_last = false) {
    constexpr double terminal_interval = 0.5;
    constexpr double log_interval = 30;
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    if (!is_last && seconds - last_shown_ < (is_terminal_ ? terminal_interval : log_interval)) return;
    last_shown_ = seconds;
    clear();
    is_on_screen_ = is_terminal_ && !is_last;
    const double hertz = static_cast<double>(counts.events) / seconds;
    std::string line = fmt::format("{}, {:.0f} events/s", describe(), hertz);
    if (!is_last && counts.events > 0 && counts.expected > counts.events) {
      const std::int64_t left = std::llround(static_cast<double>(counts.expected - counts.events) / hertz);
      line += fmt::format(", {}:{:02} left", left / 60, left % 60);
    }
    if (!is_on_screen_) line += '\n';
    static_cast<void>(std::fputs(line.c_str(), stderr));
  }

  /// The rate counts from now.
  void restart() { start_ = std::chrono::steady_clock::now(); }

  bool is_terminal() const { return is_terminal_; }

  /// Makes room for another message.
  void clear() {
    if (is_on_screen_) static_cast<void>(std::fputs("\r\x1B[K", stderr));
    is_on_screen_ = false;
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double last_shown_ = 0;
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  bool is_on_screen_ = false;
};

}  // namespace winnow
