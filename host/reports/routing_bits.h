// Routing bits tell the next stage what an event is for, without its having to know the lines.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace winnow {

/// By bit, a regular expression for the whole names of the lines that set it.
using RoutingRules = std::map<int, std::string>;

RoutingRules default_routing_rules();

/// The bits that each line sets. Throws UsageError for a bad rule.
std::vector<std::uint32_t> routing_bits_of(std::span<const std::string> line_names, const RoutingRules& rules);

}  // namespace winnow
