// A request to stop early, which everything that reads or makes events checks for.
#pragma once

#include <atomic>
#include <string_view>

namespace winnow {

/// Makes SIGINT and SIGTERM a request to stop. A second signal, over a second later, ends the program at once.
void stop_on_signals();

/// Makes a closed pipe or a limit on the file size an error of the write, so that it does not end the program in
/// silence.
void ignore_write_signals();

void request_stop();
bool is_stop_requested();

/// The signal that requested the stop, or 0 if none came.
int stopping_signal();
std::string_view name_of_signal(int signal);

/// 0 until a request comes. A host program that handles signals itself may store a signal's number in it.
using StopRequest = std::atomic<int>;

/// While it lasts, the functions above mean `request` on this thread, and not that of the whole process. So one of
/// several jobs in a host program can stop alone, and leaves nothing set. Whoever starts a thread passes `current` on.
class StopScope {
 public:
  explicit StopScope(StopRequest& request);
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;
  ~StopScope();

  static StopRequest& current();

 private:
  StopRequest* outer_;
};

}  // namespace winnow
