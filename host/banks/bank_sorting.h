// Which detector each bank of an event belongs to, and in what order its decoder gets them.
#pragma once

#include <array>
#include <vector>

#include "device/event_model/detector.h"
#include "host/mdf/indexed_event.h"

namespace winnow {

/// The number of a bank's board within its detector. Both forms of source ID give the same number, so that hits come in
/// the same order. It rises within a `BankRun`.
int board_of(const Bank& bank);

/// An event's banks, sorted by detector and board. One object serves event after event without allocating.
class SortedBanks {
 public:
  struct Run : BankRun {
    /// The run's first bank. A board that comes twice gets the same source ID both times, so that decoders notice the
    /// repeat.
    Bank head;
    /// The sort key of `head`, which gives the order that its decoder expects.
    int place;
  };

  SortedBanks() = default;
  explicit SortedBanks(const IndexedEvent& event) { sort(event); }

  /// Sorts the banks of `event`, in place of those of the previous one.
  void sort(const IndexedEvent& event);
  /// If the event has both Retina and super-pixel banks, drops the kind that is not wanted.
  void choose_velo_banks(bool wants_retina);

  const IndexedEvent& event() const { return *event_; }
  /// A detector's runs of banks, sorted by board. The Retina's come after the Velo's other banks.
  const std::vector<Run>& of(Detector detector) const { return data_[static_cast<int>(detector)]; }
  /// The error banks, which boards sent in place of their data.
  const std::vector<Run>& errors() const { return errors_; }

  int count_of(Detector detector) const;
  std::size_t bytes_of(Detector detector) const;
  /// Whether any board of the detector sent data or an error.
  bool has(Detector detector) const;
  /// Whether the detector's banks exceed the size limit, which is many times their size in any real event.
  bool is_too_large(Detector detector) const;

 private:
  void put_in_order(std::vector<Run>& runs) const;

  const IndexedEvent* event_ = nullptr;
  std::array<std::vector<Run>, detector_count> data_;
  std::vector<Run> errors_;
};

}  // namespace winnow
