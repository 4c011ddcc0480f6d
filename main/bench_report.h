// What only `bench` prints.
#pragma once

#include "integration/benchmark/benchmark.h"

namespace winnow {

/// Of more steps than `rows`, it lists the slowest.
void print_benchmark(const Benchmark& benchmark, const Sequence& sequence, int streams, std::size_t rows);

}  // namespace winnow
