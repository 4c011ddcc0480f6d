// A small network, and the table of its inputs. scripts/train.py fits it to what the algorithm declares.
#pragma once

#include <array>

#include "device/event_model/table.h"

namespace winnow {

inline constexpr float network_ceiling = 6;

/// One hidden layer, whose units are linear between 0 and a ceiling. It never falls with an input whose weights are
/// not negative, if the output's weights are not either.
template <int Inputs, int Units>
struct Network {
  static constexpr float ceiling = network_ceiling;

  std::array<std::array<float, Inputs>, Units> weights;
  std::array<float, Units> biases;
  std::array<float, Units> output_weights;
  float output_bias;
};

/// How a network is trained. docs/tuning.md lists the labels and the weightings.
struct NetworkInfo {
  /// Its weights are in network_NAME.json.
  const char* name;
  /// What it learns, of the track, vertex or cluster that a row of its features follows or links to.
  const char* label;
  const char* weighting = "evenly";
  /// The rows that it is trained on, as INPUT>VALUE and INPUT<VALUE with spaces between.
  const char* preselection = "";
  /// Its output never falls with any of so many first inputs.
  int rising_inputs = 0;
  /// It ignores so many last inputs.
  int blind_inputs = 0;
  /// More than 1 if its own verdicts change the rows that it sees.
  int rounds = 1;
};

constexpr int count_words(const char* text) {
  int words = 0;
  for (char previous = ' '; *text != '\0'; previous = *text++) words += previous == ' ' && *text != ' ' ? 1 : 0;
  return words;
}

/// In a table: the inputs of a network, named in one string with spaces between. They are the `count` columns `value`.
#define WINNOW_FEATURES(names)                     \
  static constexpr int count = count_words(names); \
  WINNOW_COLUMNS(float, value, count, .alias = names)

}  // namespace winnow
