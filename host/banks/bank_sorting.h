// Which detector each bank of an event belongs to, and in what order its decoder gets them.
#pragma once

#include <array>
#include <vector>

#include "device/event_model/detector.h"
#include "host/mdf/indexed_event.h"

namespace winnow {

/// Within its detector. It is the same for both forms of source ID, so that hits come in the same order.
/// It rises within a `BankRun`.
int board_of(const Bank& bank);

/// One object serves event after event without allocating.
class SortedBanks {
 public:
  struct Run : BankRun {
    /// Its first bank. A board that comes twice gets the same source ID both times, by which decoders know it.
    Bank head;
    /// Of that bank, in the order that its decoder wants.
    int place;
  };

  SortedBanks() = default;
  explicit SortedBanks(const IndexedEvent& event) { sort(event); }

  /// Forgets the last event.
  void sort(const IndexedEvent& event);
  /// Of an event with both kinds of Velo bank, drops the other kind.
  void choose_velo_banks(bool wants_retina);

  const IndexedEvent& event() const { return *event_; }
  /// Sorted by board, with the Retina's banks after the Velo's others.
  const std::vector<Run>& of(Detector detector) const { return data_[static_cast<int>(detector)]; }
  /// What boards sent in place of their data.
  const std::vector<Run>& errors() const { return errors_; }

  int count_of(Detector detector) const;
  std::size_t bytes_of(Detector detector) const;
  /// Whether any of its boards sent data or an error.
  bool has(Detector detector) const;
  /// Whether its banks are beyond the limit, which is many times their size in any real event.
  bool is_too_large(Detector detector) const;

 private:
  void put_in_order(std::vector<Run>& runs) const;

  const IndexedEvent* event_ = nullptr;
  std::array<std::vector<Run>, detector_count> data_;
  std::vector<Run> errors_;
};

}  // namespace winnow
