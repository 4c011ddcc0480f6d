#pragma once

#include "host/mdf/mdf_format.h"
#include "integration/job/sink.h"
#include "integration/trigger/trigger.h"
#include "stream/results/reports.h"

namespace winnow {

/// The MDF file of --output-file.
class AcceptedEvents : public Sink {
 public:
  AcceptedEvents(File file, const Trigger& trigger, Codec codec)
      : format_(trigger.output_format(codec)), writer_(std::move(file), format_, trigger.text()) {}

  MdfWriter& writer() { return writer_; }

  Download download() const override { return Download::for_output; }
  std::unique_ptr<Part> make_part() override { return std::make_unique<Records>(*this); }

 private:
  struct Records : Part {
    explicit Records(AcceptedEvents& owner) : sink(owner) {}

    void add(const JobEvent& event) override {
      const EventResult& result = event.result;
      if (result.state.is_accepted())
        append_accepted_record(bytes, judged_event(result.event.banks(), result), sink.format_);
    }
    void add_served(const IndexedEvent& event, MdfRecord& trigger_record) override {
      append_accepted_record(bytes, event.banks(), event.is_verified, trigger_record, sink.format_.codec);
    }
    void seal() override { mdf::seal_records(bytes); }
    void hand_in() override {
      sink.writer_.write(bytes);
      bytes.clear();
    }

    AcceptedEvents& sink;
    std::vector<std::byte> bytes;
  };

  OutputFormat format_;
  MdfWriter writer_;
};

}  // namespace winnow
