#pragma once

#include <nlohmann/json.hpp>

#include "integration/offload/request_queue.h"
#include "integration/trigger/trigger.h"
#include "stream/feeder.h"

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
  BatchWorker(const Trigger& trigger, Stream& stream);

  /// Gives a reply for each request. One with a damaged record fails without affecting the others.
  std::vector<Reply> process(std::span<Request> requests);

 private:
  const Trigger& trigger_;
  OutputFormat format_;
  Feeder feeder_;
};

}  // namespace winnow::offload
