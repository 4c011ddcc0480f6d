// Where a job's events come from.
#pragma once

#include <memory>
#include <string>

#include "stream/feeder.h"

namespace winnow {

/// Consecutive events that one worker takes together. A job fills the same few slices again and again.
class Slice {
 public:
  virtual ~Slice() = default;

  /// Gives the events from the first on. Those without a tally of their own are counted in `tally`, which may be null.
  virtual Feeder::Source entries(Tally* tally) = 0;
  /// How many usual slices this one counts as, by its memory.
  virtual double weight() const { return 1; }
  /// Lets go of the events.
  virtual void clear() {}

  // These two need a slice that was filled with `keeps_events`.
  /// The records that held the events, if there were any.
  virtual std::span<MdfRecord> records() { return {}; }
  /// Where one of its events came from, for a message.
  virtual std::string origin_of(const IndexedEvent& /*event*/) const { return "an event in memory"; }
};

class Source {
 public:
  virtual ~Source() = default;

  virtual std::unique_ptr<Slice> make_slice() = 0;
  /// Puts the next events into one of its own slices, or returns false if there are none for now. Unless it
  /// `keeps_events`, an event need only last until the next is asked for. One thread at a time calls it.
  virtual bool fill(Slice& slice, int events_per_batch, bool keeps_events) = 0;
  /// Called on the job's calling thread, in the order of the input, before the sinks get that slice's results.
  virtual void hand_in(Slice& /*slice*/) {}
};

}  // namespace winnow
