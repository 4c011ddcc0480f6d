#pragma once

#include <nlohmann/json.hpp>

#include "integration/job/job.h"
#include "integration/job/memory_source.h"
#include "integration/offload/request_queue.h"
#include "integration/trigger/trigger.h"

namespace winnow::offload {

struct Reply {
  std::string client;
  nlohmann::json header;
  std::vector<std::byte> records;
  std::optional<Tally> tally;
  std::optional<std::size_t> fingerprint;
};

/// `status` is done, busy, failed or refused.
Reply reply_to(const Request& request, const char* status, const std::string& cause = "");

/// Takes the requests of a batch through a stream.
class BatchWorker {
 public:
  /// The streams must download the reports.
  BatchWorker(const Trigger& trigger, Streams& streams, int feeder);

  /// Gives a reply for each request. One with a damaged record fails without affecting the others.
  std::vector<Reply> process(std::span<Request> requests);

 private:
  void add_to_reply(const EventResult& result);

  const Trigger& trigger_;
  OutputFormat format_;
  /// For each event of the current batch, and the number of those that are answered.
  std::vector<Reply*> reply_of_event_;
  std::size_t answered_ = 0;
  MemorySource source_;
  EventSink sink_;
  Job job_;
};

}  // namespace winnow::offload
