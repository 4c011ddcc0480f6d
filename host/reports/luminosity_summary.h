// The HltLumiSummary bank: counters packed into bit fields.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "device/event_model/reports.h"
#include "host/banks/bank.h"
#include "host/reports/luminosity_layout.h"

namespace winnow {

/// The body of the bank. A field whose value is unknown is all ones. Without `counters`, only the ODIN and PLUME fields
/// are known.
std::vector<std::uint32_t> encode_luminosity(const LuminosityLayout& layout, RawEvent event,
                                             const std::optional<LuminosityCounters>& counters);

/// The fields that are not all ones, by name. Nothing if the bank's layout is neither among those `given` nor one that
/// winnow writes. Throws std::runtime_error for a bank of another version, or of another size than its layout.
std::optional<std::vector<std::pair<std::string, double>>> decode_luminosity(
    const Bank& bank, std::span<const LuminosityLayout> given = {});

inline constexpr int luminosity_version = 2;

}  // namespace winnow
