// A build for a newer processor must say so, and not die of an illegal instruction.
#include <cstdio>
#include <cstdlib>

#if defined(__x86_64__)
#define WINNOW_FOR_ANY_PROCESSOR gnu::target("arch=x86-64")

namespace {

[[WINNOW_FOR_ANY_PROCESSOR, maybe_unused]] void require(bool is_present, const char* instructions) {
  if (is_present) return;
  std::fprintf(stderr,
               "winnow: this build needs a processor with %s; build it here, or with an older "
               "WINNOW_CPU_ARCHITECTURE\n",
               instructions);
  std::_Exit(EXIT_FAILURE);
}

/// It runs before every other constructor, since they may use those instructions too.
[[WINNOW_FOR_ANY_PROCESSOR, gnu::constructor(101)]] void check_processor() {
  __builtin_cpu_init();
#if defined(__SSE4_2__)
  require(__builtin_cpu_supports("sse4.2"), "SSE4.2");
#endif
#if defined(__AVX__)
  require(__builtin_cpu_supports("avx"), "AVX");
#endif
#if defined(__AVX2__)
  require(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"), "AVX2");
#endif
#if defined(__AVX512F__)
  require(__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq"), "AVX-512");
#endif
#if defined(__AVX512VBMI2__)
  require(__builtin_cpu_supports("avx512vbmi2"), "AVX-512 VBMI2");
#endif
}

}  // namespace
#endif
