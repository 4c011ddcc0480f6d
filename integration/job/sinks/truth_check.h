// The sinks of `winnow check`.
#pragma once

#include "checker/checker.h"
#include "checker/page/check_page.h"
#include "integration/job/sink.h"
#include "integration/job/sinks/signal_flow.h"

namespace winnow {

/// Compares each event with its truth.
class TruthCheck : public TableSink<std::optional<Checker>> {
 public:
  /// All arguments must outlive it.
  TruthCheck(const RunSettings& settings, const RunGeometry& geometry, const Sequence& sequence);

  Checker& checker() { return checker_; }

 private:
  void add(std::optional<Checker>& share, const JobEvent& event) const override;
  void take(std::optional<Checker> share) override;

  SignalFlow flow_;
  std::optional<checker::OfflineCandidates> offline_;
  SequenceProducts products_;
  Checker checker_;
};

/// The JSON of some events' displays, each with whether that event was accepted.
using EventDisplays = std::vector<std::pair<std::string, bool>>;

/// The page of --html, for which it picks the event to show.
class PageSink : public TableSink<EventDisplays> {
 public:
  /// Reads the report to overlay, and creates the file.
  explicit PageSink(const RunSettings& settings);

  void write(const std::string& report) { page_.write(report); }

 private:
  void add(EventDisplays& share, const JobEvent& event) const override;
  void take(EventDisplays share) override;

  CheckPage page_;
};

}  // namespace winnow
