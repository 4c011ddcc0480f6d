#include "integration/offload/batch_worker.h"

#include "integration/offload/protocol.h"
#include "stream/results/reports.h"
#include "stream/results/tally_json.h"

namespace winnow::offload {
namespace {

/// Unpacks a request's records. Throws DamagedRecord.
std::vector<const IndexedEvent*> events_of(Request& request) {
  MdfRecord::verify_together(request.records);
  std::vector<const IndexedEvent*> events;
  for (MdfRecord& record : request.records) {
    record.unpack();
    for (const IndexedEvent& event : record.events()) events.push_back(&event);
    // One time-alignment record holds many events.
    if (events.size() > max_request_records)
      record.fail("the request has more than " + std::to_string(max_request_records) + " events");
  }
  return events;
}

}  // namespace

Reply reply_to(const Request& request, const char* status, const std::string& cause) {
  Reply reply{request.client, {{"protocol", protocol_version}, {"id", request.id}, {"status", status}}};
  reply.fingerprint = request.fingerprint;
  if (!cause.empty()) reply.header["cause"] = cause;
  return reply;
}

BatchWorker::BatchWorker(const Trigger& trigger, Streams& streams, int feeder)
    : trigger_(trigger),
      format_(trigger.output_format()),
      sink_(Download::for_output, [this](const JobEvent& event) { add_to_reply(event.result); }),
      job_(source_, trigger, {&sink_}, {.shared_streams = &streams, .first_feeder = feeder}) {
  job_.take_memory();
}

void BatchWorker::add_to_reply(const EventResult& result) {
  Reply& reply = *reply_of_event_[answered_++];
  reply.header["accepted"].push_back(result.state.is_accepted());
  append_trigger_record(reply.records, judged_event(result.event.banks(), result), format_);
}

std::vector<Reply> BatchWorker::process(std::span<Request> requests) {
  // Entries point into the replies, which must not move.
  std::vector<Reply> replies;
  replies.reserve(requests.size());
  std::vector<Feeder::Entry> entries;
  reply_of_event_.clear();
  answered_ = 0;
  for (Request& request : requests) {
    try {
      const std::vector<const IndexedEvent*> events = events_of(request);
      Reply& reply = replies.emplace_back(reply_to(request, "done"));
      Tally& tally = reply.tally.emplace(trigger_.sequence);
      for (const IndexedEvent* const event : events) entries.push_back({event, &tally});
      reply_of_event_.resize(entries.size(), &reply);
    } catch (const DamagedRecord& error) {
      replies.push_back(reply_to(request, "failed",
                                 "record at byte " + std::to_string(error.damage.begin) + ": " + error.damage.cause));
    }
  }

  job_.make_digests(std::ranges::any_of(requests, &Request::wants_digests));
  source_.offer(entries);
  job_.step(nullptr);
  for (Reply& reply : replies) {
    if (reply.tally) reply.header["counts"] = json_of(*reply.tally);
  }
  return replies;
}

}  // namespace winnow::offload
