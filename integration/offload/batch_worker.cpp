#include "integration/offload/batch_worker.h"

#include "integration/offload/protocol.h"
#include "stream/reports.h"
#include "stream/tally_json.h"

namespace winnow::offload {
namespace {

/// Throws DamagedRecord.
std::vector<RawEvent> events_of(Request& request) {
  MdfRecord::verify_together(request.records);
  std::vector<RawEvent> events;
  for (MdfRecord& record : request.records) {
    record.unpack();
    events.insert(events.end(), record.events().begin(), record.events().end());
    // One time-alignment record holds many events.
    if (events.size() > most_request_records)
      record.fail("the request has more than " + std::to_string(most_request_records) + " events");
  }
  return events;
}

}  // namespace

Reply reply_to(const Request& request, const char* status, const std::string& cause) {
  Reply reply{request.client, {{"protocol", protocol_version}, {"id", request.id}, {"status", status}}};
  if (!cause.empty()) reply.header["cause"] = cause;
  return reply;
}

BatchWorker::BatchWorker(const Trigger& trigger)
    : trigger_(trigger),
      format_(trigger.output_format()),
      stream_(trigger.sequence, trigger.conditions, trigger.reporting_settings()) {}

std::vector<Reply> BatchWorker::process(std::span<Request> requests) {
  struct Verdict {
    std::size_t request;
    bool is_accepted;
    std::vector<std::byte> record;
  };

  std::vector<Reply> replies;
  std::vector<RawEvent> events;
  std::vector<Verdict> verdicts;
  for (Request& request : requests) {
    try {
      const std::vector<RawEvent> own = events_of(request);
      events.insert(events.end(), own.begin(), own.end());
      verdicts.resize(events.size(), {replies.size()});
      replies.emplace_back(reply_to(request, "done")).tally.emplace(trigger_.sequence);
    } catch (const DamagedRecord& error) {
      replies.push_back(reply_to(request, "failed",
                                 "record at byte " + std::to_string(error.damage.begin) + ": " + error.damage.cause));
    }
  }

  stream_.make_digests(std::ranges::any_of(requests, &Request::wants_digests));
  // An event that overflows comes late.
  stream_.process(events, 1, [&](int event, const EventResult& result) {
    Verdict& verdict = verdicts[event];
    replies[verdict.request].tally->add(result);
    verdict.is_accepted = is_accepted(with_error_line(result.state));
    append_trigger_record(verdict.record, judged_event(events[event], result), format_);
  });

  for (const Verdict& verdict : verdicts) {
    Reply& reply = replies[verdict.request];
    reply.header["accepted"].push_back(verdict.is_accepted);
    reply.records.insert(reply.records.end(), verdict.record.begin(), verdict.record.end());
  }
  for (Reply& reply : replies) {
    if (reply.tally) reply.header["counts"] = json_of(*reply.tally);
  }
  return replies;
}

}  // namespace winnow::offload
