// One thread has the sockets. It puts requests in the queue, and sends the replies that the workers leave for it.
#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <future>
#include <thread>
#include <unordered_set>
#include <utility>

#include "host/system/json_file.h"
#include "host/system/stop.h"
#include "host/system/usage_error.h"
#include "integration/offload/batch_worker.h"
#include "integration/offload/keys.h"
#include "integration/offload/offload.h"
#include "integration/offload/protocol.h"
#include "integration/offload/reply_backlog.h"
#include "integration/trigger/warnings.h"

namespace winnow::offload {
namespace {

using Clock = std::chrono::steady_clock;
using Frames = std::vector<zmq::message_t>;

constexpr std::size_t usual_queued_batches = 16;
constexpr std::chrono::milliseconds wait_for_last_replies{2000};
/// The pause before held replies are sent again, since a ROUTER does not tell when one client has room.
constexpr std::chrono::milliseconds between_tries{2};

/// Whether only this machine can reach the address. A host name does not count, since it could stand for any address.
bool is_local(const std::string& address) {
  constexpr std::string_view tcp = "tcp://";
  constexpr std::uint32_t loopback_network = 127;
  if (address.starts_with("ipc://")) return true;
  if (!address.starts_with(tcp) || address.find(';') != std::string::npos) return false;
  const std::string host = address.substr(tcp.size(), address.rfind(':') - tcp.size());
  in_addr parsed{};
  return inet_pton(AF_INET, host.c_str(), &parsed) == 1 && ntohl(parsed.s_addr) >> 24 == loopback_network;
}

/// ZeroMQ would remove whatever is at the path of an ipc address. Only a dead server's socket may go.
void refuse_taken_path(const std::string& address) {
  constexpr std::string_view ipc = "ipc://";
  if (!address.starts_with(ipc)) return;
  const std::string path = address.substr(ipc.size());
  struct stat status = {};
  if (lstat(path.c_str(), &status) != 0) return;
  if (!S_ISSOCK(status.st_mode))
    throw std::runtime_error(fmt::format("cannot listen on {}: it exists, and is not a socket", address));
  sockaddr_un peer{.sun_family = AF_UNIX};
  path.copy(peer.sun_path, sizeof(peer.sun_path) - 1);
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  const bool is_dead =
      connect(probe, reinterpret_cast<const sockaddr*>(&peer), sizeof(peer)) != 0 && errno == ECONNREFUSED;
  close(probe);
  if (!is_dead) throw std::runtime_error(fmt::format("cannot listen on {}: it is in use", address));
}

/// Takes the replies of a batch from a worker to the thread with the sockets, which it wakes.
class Outbox {
 public:
  Outbox() = default;
  Outbox(const Outbox&) = delete;
  Outbox& operator=(const Outbox&) = delete;
  ~Outbox() { close(wake_up_); }

  void put(std::vector<Reply> batch) {
    const std::scoped_lock lock(mutex_);
    batches_.push_back(std::move(batch));
    eventfd_write(wake_up_, 1);
  }

  std::vector<std::vector<Reply>> take() {
    const std::scoped_lock lock(mutex_);
    eventfd_t wake_ups = 0;
    eventfd_read(wake_up_, &wake_ups);
    return std::exchange(batches_, {});
  }

  int wake_up_descriptor() const { return wake_up_; }

 private:
  int wake_up_ = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
  std::mutex mutex_;
  std::vector<std::vector<Reply>> batches_;
};

/// The latest requests that were done, so that one that is sent again counts once.
class RecentRequests {
 public:
  /// Remembers a request, and returns whether it is new.
  bool add(std::size_t fingerprint) {
    constexpr std::size_t remembered = 1 << 18;
    if (!known_.insert(fingerprint).second) return false;
    order_.push_back(fingerprint);
    if (order_.size() <= remembered) return true;
    known_.erase(order_.front());
    order_.pop_front();
    return true;
  }

 private:
  std::unordered_set<std::size_t> known_;
  std::deque<std::size_t> order_;
};

/// Identifies a request by its sender and ID. The connection cannot tell the sender, since a client that has timed out
/// comes back on a new one.
std::size_t fingerprint_of(const nlohmann::json& header, const zmq::message_t& records) {
  const std::hash<std::string_view> hash;
  const std::string sender =
      header.contains("sender") ? header["sender"].dump() : std::to_string(hash(records.to_string_view()));
  return hash(sender + '/' + header.at("id").dump());
}

class Server {
 public:
  Server(const Trigger& trigger, const ServerSettings& settings, Endpoint* endpoint)
      : trigger_(trigger),
        settings_(settings),
        endpoint_(endpoint),
        queue_(settings.queued_records != 0 ? settings.queued_records
                                            : usual_queued_batches * trigger.stream_settings.stream_count() *
                                                  trigger.stream_settings.events_per_batch,
               trigger.stream_settings.events_per_batch),
        total_(trigger.sequence) {}

  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  /// Closing the queue ends the workers.
  ~Server() { queue_.close(); }

  /// Binds the socket, and returns its address with the port.
  std::string listen() {
    constexpr int unread_requests_per_client = 4;
    // A frame beyond this is not even read, and costs its sender the connection.
    clients_.set(zmq::sockopt::maxmsgsize, static_cast<std::int64_t>(2 * max_request_bytes));
    clients_.set(zmq::sockopt::rcvhwm, unread_requests_per_client);
    clients_.set(zmq::sockopt::linger, static_cast<int>(wait_for_last_replies.count()));
    authenticator_.set(zmq::sockopt::linger, 0);
    if (!settings_.key_file.empty()) {
      keys_ = Keys::read(settings_.key_file, "server");
      authenticator_.bind("inproc://zeromq.zap.01");
      clients_.set(zmq::sockopt::curve_server, true);
      clients_.set(zmq::sockopt::curve_secretkey, keys_.secret);
    } else if (!is_local(settings_.address)) {
      throw UsageError(fmt::format("without --keys, --listen takes only tcp://127.0.0.1:PORT or ipc://PATH, not '{}'",
                                   settings_.address));
    }
    refuse_taken_path(settings_.address);
    try {
      clients_.bind(settings_.address);
    } catch (const zmq::error_t& error) {
      throw std::runtime_error(fmt::format("cannot listen on {}: {}", settings_.address, error.what()));
    }
    return clients_.get(zmq::sockopt::last_endpoint);
  }

  ServerCounts run() {
    constexpr std::chrono::milliseconds between_polls{100};
    for (int feeder = 0; feeder < streams_.settings().feeder_count(); ++feeder)
      workers_.push_back(std::async(std::launch::async, [this, feeder] { work(feeder); }));
    std::array<zmq::pollitem_t, 3> items{{{clients_.handle(), 0, ZMQ_POLLIN},
                                          {authenticator_.handle(), 0, ZMQ_POLLIN},
                                          {nullptr, outbox_.wake_up_descriptor(), ZMQ_POLLIN}}};
    while (!is_stop_requested()) {
      wait_for_input(items, backlog_.is_empty() ? between_polls : between_tries);
      backlog_.flush();
      if (const Frames frames = take_message(authenticator_); !frames.empty()) admit(frames);
      if (const Frames frames = take_message(clients_); !frames.empty()) receive(frames);
      send_results();
    }
    queue_.close();
    for (std::future<void>& worker : workers_) worker.get();
    send_results();
    for (const auto end = Clock::now() + wait_for_last_replies; !backlog_.is_empty() && Clock::now() < end;
         backlog_.flush())
      std::this_thread::sleep_for(between_tries);
    backlog_.give_up();
    counts_.undelivered = backlog_.undelivered();
    counts_.events = total_.events;
    counts_.warnings = warnings_of(trigger_.sequence, total_);
    return counts_;
  }

 private:
  void work(int feeder) {
    try {
      BatchWorker worker(trigger_, streams_, feeder);
      for (std::vector<Request> batch; !(batch = queue_.take()).empty(); batch.clear())
        outbox_.put(worker.process(batch));
    } catch (...) {
      request_stop();
      throw;
    }
  }

  /// Answers ZeroMQ's question (ZAP) whether a client's key is the known one.
  void admit(const Frames& frames) {
    constexpr std::size_t key_frame = 6;
    std::array<std::uint8_t, 32> known{};
    zmq_z85_decode(known.data(), keys_.other_public.c_str());
    const bool is_known =
        frames.size() > key_frame && std::ranges::equal(bytes_of(frames[key_frame]), std::as_bytes(std::span{known}));
    const zmq::const_buffer nothing = zmq::str_buffer("");
    send_message(authenticator_, {zmq::str_buffer("1.0"),
                                  {frames.at(1).data(), frames.at(1).size()},
                                  is_known ? zmq::str_buffer("200") : zmq::str_buffer("400"),
                                  nothing,
                                  nothing,
                                  nothing});
  }

  void receive(const Frames& frames) {
    Request request{.client = frames[0].to_string()};
    const auto turn_down = [&](const char* status, const std::string& cause) {
      ++counts_.turned_down;
      send(reply_to(request, status, cause));
    };
    try {
      if (frames.size() < 2 || frames[1].size() > max_header_bytes) throw std::runtime_error("the header is too long");
      const auto header = nlohmann::json::parse(frames[1].to_string_view());
      if (header.contains("id") && !header["id"].is_number_unsigned())
        throw std::runtime_error("its id is no whole number from 0");
      request.id = header.value("id", std::uint64_t{0});
      if (const std::string cause = disagreement(header); !cause.empty()) return turn_down("refused", cause);
      request.wants_digests = header.value("digests", false);
      if (frames.size() != 3) throw std::runtime_error("a request is a header and one frame of records");
      take_records(bytes_of(frames[2]), request);
      if (header.contains("id")) request.fingerprint = fingerprint_of(header, frames[2]);
    } catch (const nlohmann::json::exception& error) {
      return turn_down("failed", "bad header: " + cause_of(error));
    } catch (const std::runtime_error& error) {
      return turn_down("failed", error.what());
    }
    request.due = Clock::now() + std::chrono::duration_cast<Clock::duration>(settings_.deadline);
    if (!backlog_.is_behind(request.client) && queue_.offer(request)) return;
    ++counts_.busy;
    send(reply_to(request, "busy"));
  }

  std::string disagreement(const nlohmann::json& header) const {
    for (const auto& [name, own] : {std::pair<const char*, std::uint32_t>{"protocol", protocol_version},
                                    {"configuration_key", configuration_key_},
                                    {"geometry_key", trigger_.geometry_key}}) {
      if (header.at(name) != own) return fmt::format("its {} is {}, not {}", name, own, header.at(name).dump());
    }
    return "";
  }

  static void take_records(std::span<const std::byte> bytes, Request& request) {
    const auto check_size = [](std::size_t size) {
      if (size > max_request_bytes)
        throw std::runtime_error(fmt::format("a request of {} bytes; the limit is {}", size, max_request_bytes));
    };
    check_size(bytes.size());
    request.records = records_in(bytes, "the request", max_request_records);
    if (request.records.empty()) throw std::runtime_error("the request has no record");
    for (const MdfRecord& record : request.records) request.bytes += record.memory_bytes();
    check_size(request.bytes);
  }

  void send_results() {
    for (std::vector<Reply>& batch : outbox_.take()) {
      ++counts_.batches;
      for (const Reply& reply : batch) count(reply);
      if (endpoint_ != nullptr) endpoint_->show(total_, 0);
      for (Reply& reply : batch) send(std::move(reply));
    }
  }

  void count(const Reply& reply) {
    if (!reply.tally) {
      ++counts_.turned_down;
    } else if (reply.fingerprint && !recent_.add(*reply.fingerprint)) {
      ++counts_.repeated;
    } else {
      ++counts_.requests;
      total_.merge(*reply.tally);
    }
  }

  void send(Reply reply) {
    backlog_.send(reply.client, reply.header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
                  std::move(reply.records));
  }

  const Trigger& trigger_;
  const ServerSettings& settings_;
  Endpoint* endpoint_;
  std::uint32_t configuration_key_ = trigger_.key();
  Keys keys_;
  zmq::context_t context_;
  zmq::socket_t clients_{context_, zmq::socket_type::router};
  zmq::socket_t authenticator_{context_, zmq::socket_type::rep};
  ReplyBacklog backlog_{clients_};
  RecentRequests recent_;
  RequestQueue queue_;
  Outbox outbox_;
  Tally total_;
  ServerCounts counts_;
  Streams streams_{trigger_.sequence, trigger_.conditions, trigger_.settings_for(Download::for_output)};
  std::vector<std::future<void>> workers_;
};

}  // namespace
}  // namespace winnow::offload

winnow::ServerCounts winnow::serve(const Trigger& trigger, const ServerSettings& settings, Endpoint* endpoint,
                                   const std::function<void(const std::string&)>& on_listening) {
  offload::Server server(trigger, settings, endpoint);
  on_listening(server.listen());
  return server.run();
}
