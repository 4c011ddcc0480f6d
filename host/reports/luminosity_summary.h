// The HltLumiSummary bank: counters packed into bit fields, in LHCb's default layout.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "device/event_model/reports.h"
#include "host/banks/bank.h"

namespace winnow {

/// The value is the bank's size in words. The long form starts with all the fields of the short one.
enum class LuminosityForm { short_form = 22, long_form = 59 };

struct LuminosityField {
  std::string name;
  int offset;  // in bits, as is `size`
  int size;
  /// A real quantity is stored as shift + scale·value.
  double shift = 0;
  double scale = 1;
};

std::vector<LuminosityField> luminosity_fields(LuminosityForm form);

/// A hash of the form's fields, which is the first word of the bank.
std::uint32_t luminosity_key(LuminosityForm form);

/// The body of the bank. A field whose value is unknown is all ones. Without `counters`, only the ODIN and PLUME fields
/// are known.
std::vector<std::uint32_t> encode_luminosity(LuminosityForm form, RawEvent event,
                                             const std::optional<LuminosityCounters>& counters);

/// The fields that are not all ones, by name. Throws std::runtime_error for a bank of another version or size.
std::vector<std::pair<std::string, double>> decode_luminosity(const Bank& bank);

inline constexpr int luminosity_version = 2;

}  // namespace winnow
