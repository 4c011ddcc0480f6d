// Where each counter lies in the HltLumiSummary bank. A reader finds the layout by the key in the bank's first word.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/reports/conventions.h"

namespace winnow {

/// The long form starts with all the fields of the short one.
enum class LuminosityForm { short_form, long_form };

/// No field crosses the end of a word.
struct LuminosityField {
  static constexpr int word_bits = 32;

  std::string name;
  int offset;  // in bits, as is `size`
  int size;
  /// A real quantity is stored as shift + scale·value.
  double shift = 0;
  double scale = 1;
};

struct LuminosityLayout {
  std::uint32_t key;  // in winnow's own, a hash of the fields
  int words;
  std::vector<LuminosityField> fields;
};

const LuminosityLayout& luminosity_layout(LuminosityForm form, Conventions conventions);

// The names of the counters that come in series. Every number counts from 0.
std::string scifi_counter(int station, int side, int module);
std::string plume_counter(int channel);
std::string velo_hit_counter(int plane, bool is_outer);
std::string vertex_counter(int vertex);

}  // namespace winnow
