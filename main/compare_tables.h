// The tables of `winnow compare`. Runs are numbered from 1, and every ratio is a speed over that of the first.
#pragma once

#include <span>

#include "main/compared_run.h"
#include "main/text_layout.h"

namespace winnow {

/// A row for each setting that differs between the runs that record it, with no headings.
TextTable differing_settings(std::span<const ComparedRun> runs);

/// `prices` has that of one device for each run, or is empty.
TextTable speed_table(std::span<const ComparedRun> runs, std::span<const double> prices);

/// The `rows` algorithms that take the largest share of some run's time, and then the others together. It has only the
/// headings if no run was a `bench`.
TextTable algorithm_table(std::span<const ComparedRun> runs, std::size_t rows);

}  // namespace winnow
