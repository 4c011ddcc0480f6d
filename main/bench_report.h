// What only `bench` prints.
#pragma once

#include "integration/benchmark/benchmark.h"

namespace winnow {

void print_benchmark(const Benchmark& benchmark, const Sequence& sequence, int streams);

}  // namespace winnow
