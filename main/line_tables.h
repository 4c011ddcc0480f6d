// What the lines kept: rates, or efficiencies if the events are of a signal.
#pragma once

#include "checker/statistics/figures.h"
#include "integration/job/report/report.h"

namespace winnow {

/// At most `rows` lines: that of flagged events, the user's own, and those that kept most. The others are summed up.
/// `physics` may be empty.
void print_leading_lines(const Report& report, const checker::Summary& physics, std::size_t rows);

void print_all_lines(const Report& report);
/// The events that only one line keeps, and the pairs of lines that share most.
void print_overlaps(const Report& report);

}  // namespace winnow
