#include "device/backend/emulated/tracer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "device/backend/emulated/fibers.h"
#include "device/backend/emulated/machine_code.h"

namespace winnow::gpu {

constinit thread_local Tracer* tracer = nullptr;

namespace {

std::uintptr_t number_of(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

/// Calls `work(Tracer&)`, and does not trace it.
template <class Work>
[[gnu::noinline]] void aside(Work work) {
  Tracer* const own = std::exchange(tracer, nullptr);
  work(*own);
  tracer = own;
}

[[gnu::noinline]] void trace_access(const void* site, const void* address, std::size_t bytes, std::size_t alignment,
                                    Use use) {
  if (tracer->stack.holds(number_of(address), bytes) && (number_of(address) & (alignment - 1)) == 0) return;
  Tracer& own = *std::exchange(tracer, nullptr);
  const Access access{number_of(address), bytes, alignment, use};
  const KernelMemory::Kind kind = own.memory.kind_of(access, own.stack);
  std::string fault;
  try {
    if (own.checker) own.checker->check(own.rank, access, kind);
  } catch (const BadAccess& error) {
    fault = fmt::format("{}, at address {:#x} of the code", error.what(), number_of(site) - loaded_program().base);
  }
  if (!fault.empty()) abandon_kernel(std::move(fault));
  const bool is_global = kind == KernelMemory::Kind::device;
  if (own.counter && (is_global || kind == KernelMemory::Kind::shared)) {
    own.counter->touch_memory(own.rank, number_of(site), access, is_global);
  }
  tracer = &own;
}

/// Only for a function that a kernel calls directly, into which this is inlined.
[[gnu::always_inline]] inline void trace(const void* address, std::size_t bytes, std::size_t alignment, Use use) {
  if (tracer != nullptr) [[unlikely]] {
    trace_access(__builtin_return_address(0), address, bytes, alignment, use);
  }
}

/// The alignment of a record is not passed on. It is taken to be that of a word, where it can be.
std::size_t alignment_of_record(const void* address, std::size_t bytes) {
  return std::size_t{1} << std::countr_zero(number_of(address) | bytes | sizeof(int));
}

template <class T>
[[gnu::always_inline]] inline T& atomically(T& place) {
  trace(&place, sizeof(T), sizeof(T), Use::atomic);
  return place;
}

}  // namespace

void end_round() {
  if (tracer != nullptr && tracer->counter) aside([](Tracer& own) { own.counter->end_round(own.rank); });
}

// A fiber runs undisturbed until it waits for the others.
int fetch_add(int& place, int value) { return std::exchange(atomically(place), place + value); }
void atomic_add(int& place, int value) { atomically(place) += value; }
void atomic_add(std::uint64_t& place, std::uint64_t value) { atomically(place) += value; }
void atomic_or(std::uint32_t& place, std::uint32_t bits) { atomically(place) |= bits; }
void atomic_min(int& place, int value) { place = std::min(atomically(place), value); }
void atomic_min(std::uint64_t& place, std::uint64_t value) { place = std::min(atomically(place), value); }

Wide load_wide(const void* place) {
  trace(place, sizeof(Wide), sizeof(Wide), Use::read);
  Wide value;
  std::memcpy(&value, place, sizeof(Wide));
  return value;
}

void store_wide(void* place, Wide value) {
  trace(place, sizeof(Wide), sizeof(Wide), Use::write);
  std::memcpy(place, &value, sizeof(Wide));
}

// NOLINTBEGIN(readability-identifier-naming): the compiler chooses these names.
extern "C" {

void __sanitizer_cov_trace_pc() {
  if (tracer != nullptr && tracer->counter) [[unlikely]] {
    aside([site = number_of(__builtin_return_address(0))](Tracer& own) {
      own.counter->enter_basic_block(own.rank, site);
    });
  }
}

#define WINNOW_ACCESS_HOOKS(prefix, bytes, alignment)                                      \
  void prefix##read##bytes(void* address) { trace(address, bytes, alignment, Use::read); } \
  void prefix##write##bytes(void* address) { trace(address, bytes, alignment, Use::write); }

WINNOW_ACCESS_HOOKS(__tsan_, 1, 1)
WINNOW_ACCESS_HOOKS(__tsan_, 2, 2)
WINNOW_ACCESS_HOOKS(__tsan_, 4, 4)
WINNOW_ACCESS_HOOKS(__tsan_, 8, 8)
WINNOW_ACCESS_HOOKS(__tsan_, 16, 8)
// Clang calls these where GCC gives a range.
WINNOW_ACCESS_HOOKS(__tsan_unaligned_, 2, 1)
WINNOW_ACCESS_HOOKS(__tsan_unaligned_, 4, alignment_of_record(address, 4))
WINNOW_ACCESS_HOOKS(__tsan_unaligned_, 8, alignment_of_record(address, 8))
WINNOW_ACCESS_HOOKS(__tsan_unaligned_, 16, alignment_of_record(address, 16))

void __tsan_read_range(void* address, std::size_t bytes) {
  trace(address, bytes, alignment_of_record(address, bytes), Use::read);
}
void __tsan_write_range(void* address, std::size_t bytes) {
  trace(address, bytes, alignment_of_record(address, bytes), Use::write);
}

// The rest is for the host code in a kernel's source file.
void __tsan_init() {}
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}
void __tsan_vptr_read(void* /*place*/) {}
void __tsan_vptr_update(void* /*place*/, void* /*table*/) {}
char __tsan_atomic8_load(const char* place, int /*order*/) { return __atomic_load_n(place, __ATOMIC_SEQ_CST); }
int __tsan_atomic32_fetch_add(int* place, int value, int /*order*/) {
  return __atomic_fetch_add(place, value, __ATOMIC_SEQ_CST);
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace winnow::gpu
