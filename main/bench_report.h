// The part of a report that only `bench` has.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "integration/benchmark/benchmark.h"

namespace winnow {

void print_benchmark(const Benchmark& benchmark, const Sequence& sequence, int streams);
void add_benchmark(nlohmann::ordered_json& report, const Benchmark& benchmark, const Sequence& sequence);

}  // namespace winnow
