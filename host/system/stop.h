// A request to stop early, which everything that reads or makes events checks for.
#pragma once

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

/// While it lasts, this thread calls `action` ten times a second as it waits for a pipe. That may throw. It is for a
/// host program that handles signals itself.
class WhileWaiting {
 public:
  explicit WhileWaiting(void (*action)());
  WhileWaiting(const WhileWaiting&) = delete;
  WhileWaiting& operator=(const WhileWaiting&) = delete;
  ~WhileWaiting();

  /// Calls this thread's action, if it has one. Code that waits calls this regularly.
  static void run_action();

 private:
  void (*outer_)();
};

}  // namespace winnow
