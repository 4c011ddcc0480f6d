#include "device/backend/emulated/access_checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "device/backend/emulated/machine_code.h"

namespace winnow::gpu {
namespace {

constexpr std::int16_t several = -1;

/// Whether several threads may use a byte in these ways at once.
bool may_overlap(unsigned uses) {
  return uses == static_cast<unsigned>(Use::read) || uses == static_cast<unsigned>(Use::atomic);
}

[[noreturn, gnu::cold]] void refuse(const char* mistake, int rank, const Access& access, const std::string& why) {
  const char* const verb = access.use == Use::read    ? "reads"
                           : access.use == Use::write ? "writes"
                                                      : "atomically changes";
  throw BadAccess(fmt::format("{}: thread {} {} {} bytes{}", mistake, rank, verb, access.bytes, why));
}

/// The earlier use with which this one cannot overlap.
const char* rival_of(Use use, unsigned earlier_uses) {
  if ((earlier_uses & static_cast<unsigned>(Use::write)) != 0) return "wrote";
  return use != Use::read && (earlier_uses & static_cast<unsigned>(Use::read)) != 0 ? "read" : "changed atomically";
}

}  // namespace

KernelMemory::KernelMemory(AddressRange argument, AddressRange shared)
    : shared_(shared), device_(device_memory.allocations()), constants_(loaded_program().constants) {
  constants_.push_back(argument);
}

KernelMemory::Kind KernelMemory::kind_of(const Access& access, AddressRange stack) const {
  const auto holds = [&](AddressRange range) { return range.holds(access.address, access.bytes); };
  if (holds(stack)) return Kind::stack;
  if (holds(shared_)) return Kind::shared;
  if (std::ranges::any_of(device_, holds)) return Kind::device;
  if (std::ranges::any_of(constants_, holds)) return Kind::constant;
  return is_constant_of_any_library(access.address, access.bytes) ? Kind::constant : Kind::host;
}

void AccessChecker::check(int rank, const Access& access, KernelMemory::Kind kind) {
  using enum KernelMemory::Kind;
  if (kind == host) refuse("a host pointer", rank, access, " that are not within the device's memory");
  if ((access.address & (access.alignment - 1)) != 0) {
    refuse("a misaligned access", rank, access, fmt::format(" at no multiple of {}", access.alignment));
  }
  if (kind == constant && access.use != Use::read) refuse("a changed constant", rank, access, " that are read-only");
  if (kind != device && kind != shared) return;

  const std::uintptr_t end = access.address + access.bytes;
  for (std::uintptr_t word = access.address / word_bytes; word * word_bytes < end; ++word) {
    History& history = history_of(word);
    const std::uintptr_t first = std::max(access.address, word * word_bytes);
    const std::uintptr_t last = std::min(end, (word + 1) * word_bytes);
    if (!history.is_split && last - first == word_bytes) {
      record(history, rank, access, kind == shared);
      continue;
    }
    if (!history.is_split) {
      split_words_.emplace_back().fill(history);
      history = {.interval = static_cast<std::uint32_t>(split_words_.size() - 1), .is_split = true};
    }
    for (std::uintptr_t byte = first; byte < last; ++byte) {
      record(split_words_[history.interval][byte % word_bytes], rank, access, kind == shared);
    }
  }
}

AccessChecker::History& AccessChecker::history_of(std::uintptr_t word) {
  const std::uintptr_t number = word / page_words;
  RecentPage& recent = recent_pages_[number % recent_pages_.size()];
  if (recent.number != number) {
    std::unique_ptr<Page>& page = pages_[number];
    if (!page) page = std::make_unique<Page>();
    recent = {number, page.get()};
  }
  return (*recent.page)[word % page_words];
}

void AccessChecker::record(History& history, int rank, const Access& access, bool is_shared) const {
  const auto use = static_cast<std::uint8_t>(access.use);
  // Each block has shared memory of its own, though here all lie at one address.
  if (!is_shared) {
    if (history.launch_uses != 0 && history.interval < block_start_) history.has_several_blocks = true;
    if (history.has_several_blocks && !may_overlap(history.launch_uses | use)) {
      refuse("a race between blocks", rank, access,
             fmt::format(" of global memory that another block {}", rival_of(access.use, history.launch_uses)));
    }
    history.launch_uses |= use;
  }
  if (history.interval != interval_) {
    history.interval = interval_;
    history.rank = static_cast<std::int16_t>(rank);
    history.uses = 0;
  } else if (history.rank != rank) {
    if (!may_overlap(history.uses | use)) {
      refuse("a race within the block", rank, access,
             fmt::format(" of {} memory that another thread {} since the last barrier", is_shared ? "shared" : "global",
                         rival_of(access.use, history.uses)));
    }
    history.rank = several;
  }
  history.uses |= use;
}

}  // namespace winnow::gpu
