// Prints what a trigger wrote into an event, whether it was winnow or Allen. Both throw std::runtime_error.
#pragma once

#include "host/reports/decision_reports.h"

namespace winnow {

/// One line: the event, and the lines that fired. A table without a key serves any event.
void print_decisions(RawEvent event, const std::optional<LineTable>& table);

/// Further lines: the keys, the routing bits, the candidates and the luminosity counters.
void print_reports(RawEvent event, const std::optional<LineTable>& table);

}  // namespace winnow
