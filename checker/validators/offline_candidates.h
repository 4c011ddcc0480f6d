// Decays that an offline selection has found, for which TIS and TOS need no truth. docs/checker.md has their file.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "checker/validators/signal_tally.h"

namespace winnow::checker {

class OfflineCandidates {
 public:
  struct Daughter {
    std::array<double, 3> momentum;  // MeV
    bool is_photon;
  };
  /// By the name that the file gives them within their event.
  using OfEvent = std::map<std::string, std::vector<Daughter>>;

  /// Throws std::runtime_error with the line of the file.
  explicit OfflineCandidates(const std::string& path);

  const OfEvent& of_event(std::uint32_t run, std::uint64_t event) const;
  std::int64_t count() const;

 private:
  std::map<std::pair<std::uint32_t, std::uint64_t>, OfEvent> events_;
};

/// How often each line fires on the offline candidates, and how often it does so where the event was kept without them.
class OfflineTally {
 public:
  explicit OfflineTally(std::span<const std::string> lines) : lines_(lines), rows_(lines.size() + 1) {}

  void add(const OfflineCandidates::OfEvent& candidates, const ReconstructedEvent& event);
  void merge(const OfflineTally& other);
  void summarise(Summary& summary) const;
  std::int64_t count() const { return rows_.back()[on_signal].denominator; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rows_);
  }

 private:
  enum Column { on_signal, independent, on_signal_if_independent, columns };

  std::span<const std::string> lines_;
  std::vector<std::array<Ratio, columns>> rows_;  // one for each line, and the last for any line
};

}  // namespace winnow::checker
