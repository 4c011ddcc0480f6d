// Where a job's results go.
#pragma once

#include <optional>
#include <stdexcept>
#include <utility>

#include "integration/job/source.h"
#include "stream/results/reconstruction.h"

namespace winnow {

/// One event's result, as the sinks get it one after the other.
class JobEvent {
 public:
  JobEvent(const EventResult& own_result, const Slice& slice) : result(own_result), slice_(slice) {}

  // These three need `Download::tables`.
  /// The tracks, vertices and clusters. They are collected once, for all sinks.
  const ReconstructedEvent& reconstructed() const {
    return reconstructed_ ? *reconstructed_ : reconstructed_.emplace(collect_reconstruction(result));
  }
  std::string origin() const { return slice_.origin_of(result.event); }
  /// Calls `work`, and puts the event's origin before the message of any std::runtime_error.
  template <class Work>
  void naming_origin(Work work) const {
    try {
      work();
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(origin() + ": " + error.what());
    }
  }

  const EventResult& result;

 private:
  const Slice& slice_;
  mutable std::optional<ReconstructedEvent> reconstructed_;
};

class Sink {
 public:
  /// Gathers what the sink wants of one slice. Several are in use at once, on different threads.
  class Part {
   public:
    virtual ~Part() = default;

    /// Called on the worker, for each event in order.
    virtual void add(const JobEvent& event) = 0;
    /// Called in place of `add` where a server did the work, and then only for the accepted events.
    virtual void add_served(const IndexedEvent& /*event*/, MdfRecord& /*trigger_record*/) {}
    /// Called on the worker, after the last event of the slice.
    virtual void seal() {}
    /// Called on the job's calling thread, in the order of the input. It leaves the part ready for another slice.
    virtual void hand_in() {}
  };

  virtual ~Sink() = default;

  /// What must come back from the device for it.
  virtual Download download() const { return Download::nothing; }
  /// Whether all events of a slice must stay in memory until it is handed in.
  virtual bool keeps_events() const { return download() == Download::tables; }
  /// Null for a sink that does not look at single events, which then costs nothing for each.
  virtual std::unique_ptr<Part> make_part() { return nullptr; }
  /// Called on the job's calling thread, once the slice is counted and this and all earlier sinks have its results.
  virtual void after(Slice& /*slice*/) {}
};

/// A sink that gathers a `Share` from the tables of each slice, and takes the shares in the order of the input.
template <class Share>
class TableSink : public Sink {
 public:
  Download download() const override { return Download::tables; }
  std::unique_ptr<Part> make_part() override { return std::make_unique<SharePart>(*this); }

 private:
  /// Called on the workers, several at once.
  virtual void add(Share& share, const JobEvent& event) const = 0;
  /// Called on the job's calling thread.
  virtual void take(Share share) = 0;

  struct SharePart : Part {
    explicit SharePart(TableSink& owner) : sink(owner) {}

    void add(const JobEvent& event) override { sink.add(share, event); }
    void hand_in() override { sink.take(std::exchange(share, {})); }

    TableSink& sink;
    Share share{};
  };
};

/// Calls a function for each event, on its worker. With one worker, that is in the order of the input.
class EventSink : public Sink {
 public:
  using Receiver = std::function<void(const JobEvent&)>;

  EventSink(Download needed, Receiver receive) : download_(needed), receive_(std::move(receive)) {}

  Download download() const override { return download_; }
  std::unique_ptr<Part> make_part() override { return std::make_unique<CallingPart>(receive_); }

 private:
  struct CallingPart : Part {
    explicit CallingPart(const Receiver& receiver) : receive(receiver) {}

    void add(const JobEvent& event) override { receive(event); }

    const Receiver& receive;
  };

  Download download_;
  Receiver receive_;
};

/// Calls a function after each slice, on the job's calling thread.
class SliceSink : public Sink {
 public:
  explicit SliceSink(std::function<void(Slice&)> receive, bool reads_records = false)
      : receive_(std::move(receive)), reads_records_(reads_records) {}

  bool keeps_events() const override { return reads_records_; }
  void after(Slice& slice) override { receive_(slice); }

 private:
  std::function<void(Slice&)> receive_;
  bool reads_records_;
};

}  // namespace winnow
