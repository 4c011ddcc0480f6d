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

/// LHCb's of 2026, with the names that its lines have in winnow's menus.
RoutingRules default_routing_rules();

/// Whether the rule is a default one, or was in 2023. Such a rule need not match any line of a menu.
bool is_usual_rule(int bit, const std::string& rule);

/// The bits that each line sets. Throws UsageError for a bad rule.
std::vector<std::uint32_t> routing_bits_of(std::span<const std::string> line_names, const RoutingRules& rules);

}  // namespace winnow
