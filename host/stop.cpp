#include "host/stop.h"

#include <atomic>
#include <csignal>

namespace winnow {
namespace {

constexpr int no_request = 0;
constexpr int own_request = -1;

/// One of those, or a signal.
std::atomic<int> request = no_request;
static_assert(decltype(request)::is_always_lock_free);

}  // namespace

void stop_on_signals() {
  struct sigaction action {};
  action.sa_handler = [](int signal) {
    request = signal;
    for (const int next : {SIGINT, SIGTERM}) static_cast<void>(std::signal(next, SIG_DFL));
  };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

void ignore_write_signals() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
}

void request_stop() { request = own_request; }

bool is_stop_requested() { return request != no_request; }

std::string_view stopping_signal() {
  if (request == SIGINT) return "SIGINT";
  return request == SIGTERM ? "SIGTERM" : "";
}

}  // namespace winnow
