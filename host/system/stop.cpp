#include "host/system/stop.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <utility>

namespace winnow {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int no_request = 0;
constexpr int without_signal = -1;

/// `no_request`, `without_signal`, or the number of a signal.
StopRequest process_request = no_request;
std::atomic<Clock::time_point> first_request;
thread_local StopRequest* own_request = &process_request;
static_assert(StopRequest::is_always_lock_free && decltype(first_request)::is_always_lock_free);

}  // namespace

void stop_on_signals() {
  struct sigaction action {};
  action.sa_handler = [](int signal) {
    // Programs such as timeout send their signal twice in a row.
    constexpr std::chrono::seconds patience{1};
    const Clock::time_point now = Clock::now();
    if (process_request.exchange(signal) == no_request) {
      first_request = now;
    } else if (first_request.load() != Clock::time_point{} && now - first_request.load() > patience) {
      static_cast<void>(std::signal(signal, SIG_DFL));
      static_cast<void>(std::raise(signal));
    }
  };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

void ignore_write_signals() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
}

void request_stop() {
  first_request = Clock::now();
  int expected = no_request;
  own_request->compare_exchange_strong(expected, without_signal);
}

bool is_stop_requested() { return *own_request != no_request; }

int stopping_signal() { return std::max(own_request->load(), no_request); }

std::string_view name_of_signal(int signal) { return signal == SIGINT ? "SIGINT" : "SIGTERM"; }

StopScope::StopScope(StopRequest& request) : outer_(std::exchange(own_request, &request)) {}

StopScope::~StopScope() { own_request = outer_; }

StopRequest& StopScope::current() { return *own_request; }

}  // namespace winnow
