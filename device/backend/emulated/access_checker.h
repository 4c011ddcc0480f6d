// Finds the accesses of an emulated kernel that would go wrong on a GPU.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <unordered_map>
#include <vector>

#include "device/backend/emulated/address_space.h"

namespace winnow::gpu {

/// Each is one bit, so that they can be put in a set.
enum class Use : std::uint8_t { read = 1, write = 2, atomic = 4 };

struct Access {
  std::uintptr_t address;
  std::size_t bytes;
  std::size_t alignment;
  Use use;
};

struct BadAccess : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The memory that a kernel may touch.
class KernelMemory {
 public:
  enum class Kind { stack, shared, device, constant, host };

  KernelMemory(AddressRange argument, AddressRange shared);

  /// Which memory an access goes to. `stack` is that of the thread which makes it.
  Kind kind_of(const Access& access, AddressRange stack) const;

 private:
  AddressRange shared_;
  std::vector<AddressRange> device_;
  std::vector<AddressRange> constants_;
};

/// Watches one launch, whose blocks run one after another.
class AccessChecker {
 public:
  void begin_block() { block_start_ = ++interval_; }
  void pass_barrier() { ++interval_; }

  /// Throws `BadAccess` for a host pointer, a misaligned address or a race. Accesses to a byte by different threads
  /// race unless all read, or all are atomic, or a barrier of their block lies between them.
  void check(int rank, const Access& access, KernelMemory::Kind kind);

 private:
  static constexpr std::size_t word_bytes = 4;
  static constexpr std::size_t page_words = 1024;

  /// Who has used a word, or a byte of a word that is used in parts.
  struct History {
    std::uint32_t interval = 0;  // the interval of the last use
    std::int16_t rank = 0;       // that interval's only user, or `several`
    std::uint8_t uses = 0;       // the set of `Use`s in that interval
    std::uint8_t launch_uses : 3 = 0;
    bool has_several_blocks : 1 = false;
    bool is_split : 1 = false;  // `interval` is then an index into `split_words_`
  };
  using Page = std::array<History, page_words>;

  struct RecentPage {
    std::uintptr_t number = 0;
    Page* page = nullptr;
  };

  History& history_of(std::uintptr_t word);
  void record(History& history, int rank, const Access& access, bool is_shared) const;

  /// Intervals are the stretches between barriers, counted through all blocks.
  std::uint32_t interval_ = 0;
  std::uint32_t block_start_ = 0;
  std::unordered_map<std::uintptr_t, std::unique_ptr<Page>> pages_;
  std::array<RecentPage, 256> recent_pages_{};
  std::vector<std::array<History, word_bytes>> split_words_;
};

}  // namespace winnow::gpu
