// A request to stop early, which whatever reads or makes events looks at.
#pragma once

#include <string_view>

namespace winnow {

/// From here on, SIGINT or SIGTERM is such a request. Another, over a second later, ends the program at once.
void stop_on_signals();

/// So that a closed pipe or a limit on the file size is an error of the write, and does not end the program in silence.
void ignore_write_signals();

void request_stop();
bool is_stop_requested();

/// 0 if none came.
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

  /// For whoever waits.
  static void look();

 private:
  void (*outer_)();
};

}  // namespace winnow
