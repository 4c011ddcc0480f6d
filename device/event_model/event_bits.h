// An event's gates and decisions. There are as many as its sequence needs.
#pragma once

#include <cstdint>

#include "device/backend/portability.h"
#include "device/event_model/detector.h"

namespace winnow {

inline constexpr int bits_per_word = 32;

/// Line 0 of every menu, on which flagged events are kept.
inline constexpr int error_line = 0;

/// The words of one event: those of the steps that are done, of those that failed, and of the lines that fired.
struct BitLayout {
  // Digests and saved objects have at least so many words, and a small sequence keeps that form.
  static constexpr int min_step_words = 2;
  static constexpr int min_line_words = 8;

  int step_words = min_step_words;
  int line_words = min_line_words;

  static constexpr BitLayout of(int steps, int lines) {
    const int for_steps = (detector_count + steps + bits_per_word - 1) / bits_per_word;
    const int for_lines = (lines + bits_per_word - 1) / bits_per_word;
    return {for_steps > min_step_words ? for_steps : min_step_words,
            for_lines > min_line_words ? for_lines : min_line_words};
  }
  WINNOW_HOST_DEVICE constexpr int words() const { return 2 * step_words + line_words; }
};

/// The first bits among the steps' are those of the detectors whose banks are there, so one rule gates on both.
WINNOW_HOST_DEVICE constexpr int bit_of_step(int step) { return detector_count + step; }

/// A view of one event's words. Only one member of a team at a time may change those of the steps.
struct EventBits {
  std::uint32_t* words;
  BitLayout layout;

  WINNOW_HOST_DEVICE std::uint32_t* done() const { return words; }
  WINNOW_HOST_DEVICE std::uint32_t* failed() const { return words + layout.step_words; }
  WINNOW_HOST_DEVICE std::uint32_t* decisions() const { return failed() + layout.step_words; }

  WINNOW_HOST_DEVICE bool is_done(int step) const { return get(done(), bit_of_step(step)); }
  WINNOW_HOST_DEVICE bool has_failed(int step) const { return get(failed(), bit_of_step(step)); }
  WINNOW_HOST_DEVICE bool fired(int line) const { return get(decisions(), line); }
  /// `gate` has `step_words` words, with a bit for each detector and step that is needed.
  WINNOW_HOST_DEVICE bool passes(const std::uint32_t* gate) const {
    std::uint32_t missing = 0;
    for (int word = 0; word < layout.step_words; ++word) missing |= gate[word] & ~words[word];
    return missing == 0;
  }

  WINNOW_HOST_DEVICE void set_done(int step, bool value = true) const { set(done(), bit_of_step(step), value); }
  WINNOW_HOST_DEVICE void set_failed(int step) const { set(failed(), bit_of_step(step), true); }
  WINNOW_HOST_DEVICE void set_fired(int line, bool value = true) const { set(decisions(), line, value); }

  WINNOW_HOST_DEVICE static bool get(const std::uint32_t* from, unsigned bit) {
    return (from[bit / bits_per_word] >> bit % bits_per_word & 1U) != 0;
  }
  WINNOW_HOST_DEVICE static void set(std::uint32_t* in, unsigned bit, bool value) {
    const std::uint32_t mask = 1U << bit % bits_per_word;
    in[bit / bits_per_word] = value ? in[bit / bits_per_word] | mask : in[bit / bits_per_word] & ~mask;
  }
};

}  // namespace winnow
