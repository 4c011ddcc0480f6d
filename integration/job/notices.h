#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace winnow {

/// How long work tells its caller what happens meanwhile. All are called on the thread that called the work.
struct Notices {
  struct Counts {
    std::int64_t events;
    std::int64_t accepted = 0;
    std::int64_t flagged = 0;
    /// The events that there will be in the end, by an estimate. It is 0 if nobody can know, as of a pipe.
    std::int64_t expected = 0;
  };
  using Line = std::function<void(const std::string&)>;

  /// The settings have been accepted, and files are about to be created.
  std::function<void()> start = [] {};
  /// Something that the user should know, such as a setting that is not in force.
  Line note = [](const std::string& /*line*/) {};
  /// Bytes of the input were skipped.
  Line damage = [](const std::string& /*line*/) {};
  /// After each slice, with the counts so far.
  std::function<void(const Counts&)> progress = [](const Counts& /*counts*/) {};
};

}  // namespace winnow
