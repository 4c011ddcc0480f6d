#include "device/backend/emulated/fibers.h"

#include <alloca.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstring>
#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "device/backend/emulated/emulation.h"
#include "device/backend/emulated/kernel_profile.h"
#include "device/backend/emulated/tracer.h"

namespace winnow::gpu {
namespace {

using boost::context::fiber;

constexpr std::size_t stack_bytes = 512 << 10;
constexpr const char* in_ballot = "a ballot";
constexpr const char* in_shuffle = "a shuffle";
constexpr const char* at_end = "the kernel's end";

/// A linear congruential generator: the schedule needs one number for each switch, and little quality.
struct Dice {
  std::uint64_t state;

  std::size_t below(std::size_t limit) {
    state = state * 6364136223846793005 + 1442695040888963407;
    return (state >> 32) * limit >> 32;
  }

  /// Adds an item at a random place from `first` on.
  void insert(std::vector<int>& items, std::size_t first, int item) {
    items.push_back(item);
    std::swap(items.back(), items[first + below(items.size() - first)]);
  }
};

/// A stack that outlives its fiber, which can then be dropped without being unwound.
class Stack {
 public:
  /// What a fiber takes for its allocator.
  struct Loan {
    boost::context::stack_context memory;

    boost::context::stack_context allocate() const { return memory; }
    void deallocate(boost::context::stack_context&) const {}
  };

  Stack() = default;
  Stack(const Stack&) = delete;
  Stack& operator=(const Stack&) = delete;
  ~Stack() {
    if (memory_.sp != nullptr) allocator_.deallocate(memory_);
  }

  Loan lend() {
    if (memory_.sp == nullptr) memory_ = allocator_.allocate();
    return {memory_};
  }
  AddressRange range() const { return {reinterpret_cast<std::uintptr_t>(memory_.sp) - memory_.size, memory_.size}; }

 private:
  boost::context::protected_fixedsize_stack allocator_{stack_bytes};
  boost::context::stack_context memory_;
};

AddressRange range_of(std::span<const std::byte> bytes) {
  return {reinterpret_cast<std::uintptr_t>(bytes.data()), bytes.size()};
}

/// One block at a time. A thread runs until it must wait, and then hands over to a random one that need not.
class Scheduler {
 public:
  void run(const Grid& grid, const Emulation& settings, std::uint64_t seed) {
    grid_ = &grid;
    warp_size_ = settings.warp_size;
    tracer_.reset();
    if (settings.checks || settings.profile) {
      const AddressRange shared = range_of(std::span{shared_}.first(grid.shared_bytes));
      tracer_.reset(new Tracer{.memory = {range_of(grid.argument), shared}});
      if (settings.checks) tracer_->checker.emplace();
      if (settings.profile) tracer_->counter.emplace(grid.block_size);
    }
    dice_ = {seed};
    std::vector<int> blocks;
    for (int block = 0; block < grid.block_count; ++block) dice_.insert(blocks, 0, block);
    counts_ = {.blocks = grid.block_count};
    for (const int block : blocks) run_block(block);
    if (!settings.profile) return;
    tracer_->counter->add_to(counts_);
    add_to_profile(*grid.body_type, grid.block_size, warp_size_, counts_);
  }

  void count_event() { counts_.events += current_ == 0 ? 1 : 0; }

  void count_work(int items) {
    const int rounds = (items + grid_->block_size - 1) / grid_->block_size;
    counts_.items += items;
    counts_.turns += std::int64_t{rounds} * grid_->block_size;
  }

  int warp_size() const { return warp_size_; }

  void barrier(const char* function) {
    tracer = nullptr;
    fibers_[current_].waits_in = function;
    if (++at_barrier_ == grid_->block_size) {
      require_same_place(0, grid_->block_size);
      at_barrier_ = 0;
      if (tracer_) trace_barrier();
      if (function == at_end) {
        switch_to(host);
        return resume_tracing();
      }
      ++counts_.barriers;
      wake(0, grid_->block_size);
    }
    yield();
    resume_tracing();
  }

  /// A ballot or a shuffle. The last lane to arrive works out the answers of all.
  std::uint64_t exchange(const char* operation, LaneSet members, std::uint64_t word, int source) {
    tracer = nullptr;
    Fiber& self = fibers_[current_];
    const int first = current_ & -warp_size_;
    const int size = std::min(warp_size_, grid_->block_size - first);
    if (members != (LaneSet{2} << (size - 1)) - 1 || source < 0 || source >= size) {
      abandon(fmt::format("{} names other lanes than the {} of its warp", operation, size));
    }
    self.waits_in = operation;
    self.word = word;
    self.source = source;
    if (int& arrived = at_exchange_[first / smallest_warp]; ++arrived == size) {
      require_same_place(first, size);
      arrived = 0;
      answer(operation, std::span{fibers_}.subspan(first, size));
      if (tracer_ && tracer_->counter) tracer_->counter->meet(first, size);
      wake(first, size);
    }
    yield();
    resume_tracing();
    return self.answer;
  }

  /// An exception cannot leave a fiber, so the host throws it. This fiber is never resumed.
  [[gnu::cold]] void abandon(std::string&& fault) {
    fault_ = std::move(fault);
    switch_to(host);
  }

 private:
  /// The context that called `run` is kept after those of the threads.
  static constexpr int host = largest_block;

  struct Fiber {
    fiber context;
    const char* waits_in = nullptr;
    std::uint64_t word = 0;
    std::uint64_t answer = 0;
    int source = 0;
  };

  void run_block(int block) {
    block_ = block;
    if (tracer_ && tracer_->checker) tracer_->checker->begin_block();
    std::fill_n(shared_.begin(), grid_->shared_bytes, poison);
    for (int rank = 0; rank < grid_->block_size; ++rank) {
      if (!fibers_[rank].context) fibers_[rank].context = start_fiber(rank);
    }
    wake(0, grid_->block_size);
    yield();
    if (fault_.empty()) return;

    // Nothing may be thrown through a hook, so the fibers are forgotten instead of destroyed.
    for (Fiber& abandoned : fibers_) std::construct_at(&abandoned);
    ready_.clear();
    at_barrier_ = 0;
    at_exchange_ = {};
    throw std::runtime_error(fmt::format("in block {} of the kernel {}, {}", block, kernel_name(*grid_->body_type),
                                         std::exchange(fault_, {})));
  }

  /// A fiber serves its rank in block after block, which spares making stacks.
  fiber start_fiber(int rank) {
    return {std::allocator_arg, stacks_[rank].lend(), [this, rank](fiber&& caller) {
              fibers_[previous_].context = std::move(caller);
              // Stacks that all start at a page's edge would compete for the same few cache sets.
              *static_cast<volatile char*>(alloca(1 + rank % 64 * memory_alignment)) = 0;
              resume_tracing();
              while (true) {
                grid_->body(grid_->argument.data(), {block_, grid_->block_size, rank}, shared_.data());
                barrier(at_end);
              }
              return fiber{};
            }};
  }

  void resume_tracing() {
    if (!tracer_) return;
    tracer_->rank = current_;
    tracer_->stack = stacks_[current_].range();
    tracer = tracer_.get();
  }

  void trace_barrier() {
    if (tracer_->checker) tracer_->checker->pass_barrier();
    for (int first = 0; tracer_->counter && first < grid_->block_size; first += warp_size_) {
      tracer_->counter->meet(first, std::min(warp_size_, grid_->block_size - first));
    }
  }

  static void answer(const char* operation, std::span<Fiber> lanes) {
    LaneSet votes = 0;
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) votes |= lanes[lane].word << lane;
    for (Fiber& lane : lanes) lane.answer = operation == in_ballot ? votes : lanes[lane.source].word;
  }

  /// Half the time the woken threads go before all others, so that one warp can get far ahead.
  void wake(int first, int count) {
    const std::size_t first_place = dice_.below(2) == 0 ? ready_.size() : 0;
    for (int rank = first; rank < first + count; ++rank) dice_.insert(ready_, first_place, rank);
  }

  void yield() {
    if (ready_.empty()) abandon_diverged();
    const int next = ready_.back();
    ready_.pop_back();
    fibers_[next].waits_in = nullptr;
    if (next != current_) switch_to(next);
  }

  void switch_to(int next) {
    previous_ = std::exchange(current_, next);
    fiber caller = std::move(fibers_[next].context).resume();
    fibers_[previous_].context = std::move(caller);
  }

  void require_same_place(int first, int count) {
    const char* const place = fibers_[first].waits_in;
    for (const Fiber& other : std::span{fibers_}.subspan(first, count)) {
      if (other.waits_in != place && std::strcmp(other.waits_in, place) != 0) abandon_diverged();
    }
  }

  [[gnu::cold]] void abandon_diverged() {
    std::map<std::string_view, int> counts;
    for (const Fiber& thread : std::span{fibers_}.first(grid_->block_size)) {
      ++counts[thread.waits_in != nullptr ? thread.waits_in : "no barrier yet"];
    }
    std::string places;
    for (const auto& [place, count] : counts) places += fmt::format("; {} at {}", count, place);
    abandon("not all threads reach the same barrier" + places);
  }

  alignas(memory_alignment) std::array<std::byte, largest_shared_bytes> shared_;
  std::array<Stack, largest_block> stacks_;
  std::array<Fiber, largest_block + 1> fibers_;
  std::vector<int> ready_;  // the last runs next
  std::array<int, largest_block / smallest_warp> at_exchange_{};
  int at_barrier_ = 0;
  int current_ = host;
  int previous_ = host;

  const Grid* grid_ = nullptr;
  int block_ = 0;
  int warp_size_ = smallest_warp;
  Dice dice_{};
  KernelCounts counts_;
  std::unique_ptr<Tracer> tracer_;
  std::string fault_;
};

// A plain pointer is quicker to reach than a thread-local object with a destructor.
thread_local Scheduler* scheduler = nullptr;

}  // namespace

void run_on_fibers(const Grid& grid, const Emulation& settings, std::uint64_t seed) {
  thread_local const auto owned = std::make_unique<Scheduler>();
  scheduler = owned.get();
  scheduler->run(grid, settings, seed);
}

void abandon_kernel(std::string fault) { scheduler->abandon(std::move(fault)); }

int warp_size() { return scheduler->warp_size(); }
void barrier(const char* function) { scheduler->barrier(function); }
void count_work(int items) { scheduler->count_work(items); }
void count_event() { scheduler->count_event(); }
LaneSet ballot(LaneSet members, bool vote) { return scheduler->exchange(in_ballot, members, vote ? 1 : 0, 0); }
std::uint64_t shuffle(LaneSet members, std::uint64_t word, int lane) {
  return scheduler->exchange(in_shuffle, members, word, lane);
}

}  // namespace winnow::gpu
