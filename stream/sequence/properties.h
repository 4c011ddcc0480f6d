// Gives a sequence's properties their values.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "stream/sequence/sequence.h"

namespace winnow {

// These three throw UsageError for a property that does not exist, or a value that it cannot take.
void set_value(const Property& property, std::string_view text);
/// Each setting is ALGORITHM.PROPERTY=VALUE.
void apply_settings(Sequence& sequence, const std::vector<std::string>& settings);
void set_property(Sequence& sequence, std::string_view name, std::string_view text);

std::string value_as_text(const Property& property);

/// The values of properties as text, by name.
using PropertyValues = std::map<std::string, std::string>;
PropertyValues values_of(const Sequence& sequence);

/// The cuts of the line or step `owner`, with the values that its thresholds have now.
std::vector<std::string> cuts_in_force(const Sequence& sequence, const std::string& owner,
                                       std::vector<std::string> cuts);

}  // namespace winnow
