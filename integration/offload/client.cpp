// A request that gets no reply is sent again on a new socket, so that a late reply cannot count twice.
#include <fmt/format.h>

#include <atomic>
#include <mutex>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "device/event_model/banks/bank_types.h"
#include "host/banks/own_banks.h"
#include "host/mdf/mdf_format.h"
#include "host/system/stop.h"
#include "host/system/usage_error.h"
#include "integration/offload/keys.h"
#include "integration/offload/offload.h"
#include "integration/offload/protocol.h"
#include "stream/results/tally_json.h"

namespace winnow::offload {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr int tries = 3;
constexpr double usual_timeout_s = 10;
/// After it has given up on the server, a client works alone for so many timeouts before it tries again.
constexpr int timeouts_alone = 30;
constexpr std::size_t usual_request_bytes = std::size_t{16} << 20;

/// Thrown when the server gave no result, so that the caller must process the events itself.
struct NoAnswer : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string random_name() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}", source(), source());
}

bool is_truth(const Bank& bank) {
  return bank.type == bank_type::truth_particles || bank.type == bank_type::truth_vertices ||
         unwrapped(bank).type == bank_type::particle_tree;
}

/// Makes records of as many of the first events as suit one request, and returns their number.
std::size_t pack(std::span<const IndexedEvent> events, std::vector<std::byte>& bytes) {
  bytes.clear();
  std::size_t count = 0;
  for (; count < std::min(events.size(), max_request_records); ++count) {
    std::vector<Bank> banks = events[count].banks();
    std::erase_if(banks, is_truth);
    const std::size_t size = mdf::record_bytes(banks);
    if (count > 0 && bytes.size() + size > usual_request_bytes) break;
    bytes.resize(bytes.size() + size);
    mdf::write_record(std::span{bytes}.last(size), {}, banks);
  }
  return count;
}

class Client : public OffloadClient {
 public:
  Client(const RunSettings& settings, const Trigger& trigger)
      : address_(settings.server_address),
        timeout_(std::lround(1e3 * settings.server_timeout_s.value_or(usual_timeout_s))),
        sequence_(trigger.sequence),
        header_({{"protocol", protocol_version},
                 {"sender", random_name()},
                 {"configuration_key", trigger.key()},
                 {"geometry_key", trigger.geometry_key},
                 {"digests", settings.wants_digests()}}) {
    if (!settings.key_file.empty()) keys_ = Keys::read(settings.key_file, "client");
    idle_.push_back({connect()});
  }

  std::optional<Answer> process(std::span<const IndexedEvent> events) override {
    std::unique_lock lock(mutex_);
    if (Clock::now() < alone_until_) return std::nullopt;
    if (idle_.empty()) idle_.push_back({connect()});
    Connection connection = std::move(idle_.back());
    idle_.pop_back();
    lock.unlock();

    Answer answer{Tally(sequence_)};
    try {
      for (std::size_t count = 0; !events.empty(); events = events.subspan(count)) {
        count = pack(events, connection.request);
        ask(connection, count, answer);
      }
    } catch (const NoAnswer& error) {
      lock.lock();
      last_failure_ = error.what();
      return std::nullopt;
    }
    lock.lock();
    idle_.push_back(std::move(connection));
    return answer;
  }

  std::string last_failure() const override {
    const std::scoped_lock lock(mutex_);
    return last_failure_;
  }

 private:
  /// A connection to the server, which one thread uses at a time.
  struct Connection {
    zmq::socket_t socket;
    std::string header;
    std::vector<std::byte> request;
  };

  zmq::socket_t connect() {
    zmq::socket_t socket(context_, zmq::socket_type::dealer);
    socket.set(zmq::sockopt::linger, 0);
    if (keys_) {
      socket.set(zmq::sockopt::curve_serverkey, keys_->other_public);
      socket.set(zmq::sockopt::curve_publickey, keys_->own_public);
      socket.set(zmq::sockopt::curve_secretkey, keys_->secret);
    }
    if (zmq_connect(socket.handle(), address_.c_str()) != 0)
      throw UsageError(fmt::format("--server takes tcp://HOST:PORT or ipc://PATH, not '{}'", address_));
    return socket;
  }

  /// Sends the request and waits for the reply. Gives no frames after the timeout.
  std::vector<zmq::message_t> exchange(Connection& connection) const {
    constexpr milliseconds between_polls{100};
    send_message(connection.socket,
                 {zmq::buffer(std::as_const(connection.header)), zmq::buffer(std::as_const(connection.request))});
    std::array<zmq::pollitem_t, 1> items{{{connection.socket.handle(), 0, ZMQ_POLLIN}}};
    std::vector<zmq::message_t> frames;
    for (const auto end = Clock::now() + timeout_; frames.empty() && Clock::now() < end;
         frames = take_message(connection.socket)) {
      if (is_stop_requested()) throw NoAnswer("the run was stopped");
      wait_for_input(items, std::min(between_polls, timeout_));
    }
    return frames;
  }

  void ask(Connection& connection, std::size_t events, Answer& answer) {
    constexpr milliseconds longest_pause{200};
    milliseconds pause{2};
    nlohmann::json header = header_;
    header["id"] = next_id_++;
    connection.header = header.dump();
    for (const auto end = Clock::now() + tries * timeout_; Clock::now() < end;) {
      const std::vector<zmq::message_t> frames = exchange(connection);
      if (frames.empty()) {
        connection.socket = connect();
      } else if (take_reply(frames, events, answer)) {
        return;
      } else {
        std::this_thread::sleep_for(pause);
        pause = std::min(2 * pause, longest_pause);
      }
    }
    const std::scoped_lock lock(mutex_);
    alone_until_ = Clock::now() + timeouts_alone * timeout_;
    throw NoAnswer("it is down, stays busy, or has other keys");
  }

  /// Adds a reply's results to `answer`. Returns false if the server is busy.
  bool take_reply(const std::vector<zmq::message_t>& frames, std::size_t events, Answer& answer) const {
    std::string refusal;
    try {
      const auto header = nlohmann::json::parse(frames[0].to_string_view());
      const std::string status = header.at("status");
      if (status == "busy") return false;
      if (status == "done") {
        add_results(header, bytes_of(frames.at(1)), events, answer);
        return true;
      }
      refusal = header.at("cause");
      if (status != "refused") throw std::runtime_error(refusal);
    } catch (const std::exception& error) {
      throw NoAnswer(error.what());
    }
    throw std::runtime_error(fmt::format("the server at {} is set up otherwise: {}", address_, refusal));
  }

  void add_results(const nlohmann::json& header, std::span<const std::byte> bytes, std::size_t events,
                   Answer& answer) const {
    std::vector<MdfRecord> records = records_in(bytes, "its reply", events);
    if (records.size() != events || header.at("accepted").size() != events)
      throw std::runtime_error("its reply lacks events");
    answer.tally.merge(tally_from(header.at("counts"), sequence_));
    for (std::size_t event = 0; event < events; ++event) {
      MdfRecord& record = records[event];
      if (record.stored_bytes() < sizeof(mdf::RecordHeader)) record.fail("too short");
      record.unpack();
      answer.trigger_records.push_back(std::move(record));
      answer.is_accepted.push_back(header["accepted"].at(event));
    }
  }

  std::string address_;
  milliseconds timeout_;
  const Sequence& sequence_;
  nlohmann::json header_;
  std::atomic<std::uint64_t> next_id_ = 0;
  std::optional<Keys> keys_;
  zmq::context_t context_;

  mutable std::mutex mutex_;
  std::vector<Connection> idle_;
  Clock::time_point alone_until_;
  std::string last_failure_;
};

}  // namespace
}  // namespace winnow::offload

std::unique_ptr<winnow::OffloadClient> winnow::connect_to_server(const RunSettings& settings, const Trigger& trigger) {
  return std::make_unique<offload::Client>(settings, trigger);
}
