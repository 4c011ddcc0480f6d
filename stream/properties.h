// Gives a sequence's properties their values.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "stream/sequence.h"

namespace winnow {

/// The sequence of that name, with its own property values and then each ALGORITHM.PROPERTY=VALUE of
/// `settings`. Throws UsageError.
Sequence configure_sequence(std::vector<Sequence> sequences, std::string_view name,
                            const std::vector<std::string>& settings);

/// `apply_settings` and `set_property` throw UsageError for an unknown property or a bad value.
void apply_settings(Sequence& sequence, const std::vector<std::string>& settings);
void set_property(Sequence& sequence, std::string_view name, std::string_view text);

std::string value_as_text(const Property& property);

/// The values of properties as text, by name.
using PropertyValues = std::map<std::string, std::string>;
PropertyValues values_of(const Sequence& sequence);

}  // namespace winnow
