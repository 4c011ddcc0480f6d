#pragma once

#include <utility>

#include "integration/job/source.h"

namespace winnow {

/// Events that the caller holds. Each offer becomes one slice, which the feeder runs in as many batches as it takes.
class MemorySource : public Source {
 public:
  /// The entries and their events must last until the job has processed them.
  void offer(std::span<const Feeder::Entry> entries) { offered_ = entries; }

  std::unique_ptr<Slice> make_slice() override { return std::make_unique<Entries>(); }
  bool fill(Slice& slice, int /*events_per_batch*/, bool /*keeps_events*/) override {
    return !(static_cast<Entries&>(slice).all = std::exchange(offered_, {})).empty();
  }

 private:
  struct Entries : Slice {
    Feeder::Source entries(Tally* tally) override {
      next = 0;
      return [this, tally] {
        if (next == all.size()) return Feeder::Entry{nullptr};
        Feeder::Entry entry = all[next++];
        if (entry.tally == nullptr) entry.tally = tally;
        return entry;
      };
    }

    std::span<const Feeder::Entry> all;
    std::size_t next = 0;
  };

  std::span<const Feeder::Entry> offered_;
};

}  // namespace winnow
