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

/// Empty if none came.
std::string_view stopping_signal();

}  // namespace winnow
