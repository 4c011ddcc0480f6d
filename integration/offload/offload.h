// Running the trigger for other processes, and having another run it. docs/farm.md has the protocol.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "host/mdf/mdf_record.h"
#include "integration/monitoring/endpoint.h"
#include "integration/trigger/trigger.h"

namespace winnow {

struct ServerSettings {
  std::string address = "tcp://127.0.0.1:7460";
  std::string key_file;
  /// How long a request waits for others to fill its batch.
  std::chrono::duration<double, std::milli> deadline{5};
  /// How many records may wait in the queue. 0 means 16 batches for each stream.
  std::int64_t queued_records = 0;
};

struct ServerCounts {
  std::int64_t events = 0;
  std::int64_t requests = 0;
  std::int64_t batches = 0;
  std::int64_t busy = 0;
  std::int64_t turned_down = 0;
  /// Requests that came a second time. They are answered again, but are in no other count.
  std::int64_t repeated = 0;
  std::int64_t undelivered = 0;
  std::vector<std::string> warnings;
};

/// Serves clients until a request to stop, and then answers what it has taken. `on_listening` gets the address. The
/// endpoint may be null.
ServerCounts serve(const Trigger& trigger, const ServerSettings& settings, Endpoint* endpoint,
                   const std::function<void(const std::string&)>& on_listening);

/// Writes server.json and client.json, which only their owner may read.
void make_keys(const std::string& folder);

class OffloadClient {
 public:
  struct Answer {
    Tally tally;
    /// `trigger_records` and `is_accepted` have an entry for each event.
    std::vector<MdfRecord> trigger_records;
    std::vector<bool> is_accepted;
  };

  virtual ~OffloadClient() = default;

  /// Has the server process the events, or gives nothing if the caller must do that itself. Throws if the server is set
  /// up otherwise. Any thread may call it.
  virtual std::optional<Answer> process(std::span<const IndexedEvent> events) = 0;
  /// Why `process` last gave no answer.
  virtual std::string last_failure() const = 0;
};

/// The trigger must outlive the client.
std::unique_ptr<OffloadClient> connect_to_server(const RunSettings& settings, const Trigger& trigger);

}  // namespace winnow
