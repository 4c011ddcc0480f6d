#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <string>

#include "integration/offload/protocol.h"

namespace winnow::offload {

/// Sends a ROUTER's replies, and holds those of a client that reads slowly, so that no other client waits for it.
class ReplyBacklog {
 public:
  explicit ReplyBacklog(zmq::socket_t& router) : router_(router) { router.set(zmq::sockopt::router_mandatory, true); }

  void send(const std::string& client, std::string header, std::vector<std::byte> records) {
    Held& held = held_[client];
    held.replies.push_back({std::move(header), std::move(records)});
    held.bytes += held.replies.back().bytes();
    bytes_ += held.replies.back().bytes();
    if (flush(client, held)) held_.erase(client);
    if (bytes_ > max_bytes)
      give_up(std::ranges::max_element(held_, {}, [](const auto& it) { return it.second.bytes; }));
  }

  /// Tries again to send the held replies of every client.
  void flush() {
    for (auto it = held_.begin(); it != held_.end();)
      it = flush(it->first, it->second) ? held_.erase(it) : std::next(it);
  }

  void give_up() {
    while (!held_.empty()) give_up(held_.begin());
  }

  bool is_empty() const { return held_.empty(); }
  /// Whether so much waits for a client that no more work should be done for it.
  bool is_behind(const std::string& client) const {
    const auto found = held_.find(client);
    return found != held_.end() && found->second.bytes > max_bytes / 4;
  }
  /// The number of replies to clients that had left, or had stopped reading for good.
  std::int64_t undelivered() const { return undelivered_; }

 private:
  static constexpr std::size_t max_bytes = 256 << 20;

  struct Message {
    std::string header;
    std::vector<std::byte> records;

    std::size_t bytes() const { return sizeof(Message) + header.capacity() + records.capacity(); }
  };
  struct Held {
    std::deque<Message> replies;
    std::size_t bytes = 0;
  };

  /// Sends as many of a client's replies as it takes. Returns whether none is left.
  bool flush(const std::string& client, Held& held) {
    for (; !held.replies.empty(); held.replies.pop_front()) {
      const Message& reply = held.replies.front();
      const Delivery delivery =
          send_message(router_, {zmq::buffer(client), zmq::buffer(reply.header), zmq::buffer(reply.records)});
      if (delivery == Delivery::no_room) return false;
      undelivered_ += delivery == Delivery::no_peer ? 1 : 0;
      held.bytes -= reply.bytes();
      bytes_ -= reply.bytes();
    }
    return true;
  }

  void give_up(std::map<std::string, Held>::iterator client) {
    undelivered_ += std::ssize(client->second.replies);
    bytes_ -= client->second.bytes;
    held_.erase(client);
  }

  zmq::socket_t& router_;
  std::map<std::string, Held> held_;
  std::size_t bytes_ = 0;
  std::int64_t undelivered_ = 0;
};

}  // namespace winnow::offload
