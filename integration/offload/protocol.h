// What both ends agree on. Each message is a frame of JSON and a frame of MDF records.
#pragma once

#include <cstddef>
#include <span>
#include <zmq.hpp>

namespace winnow::offload {

inline constexpr int protocol_version = 1;
inline constexpr std::size_t max_header_bytes = 4096;
/// The limit on a request's records, both as they are sent and together with what they expand to.
inline constexpr std::size_t max_request_bytes = std::size_t{64} << 20;
inline constexpr std::size_t max_request_records = 4096;

inline std::span<const std::byte> bytes_of(const zmq::message_t& frame) {
  return {frame.data<std::byte>(), frame.size()};
}

/// Waits for input on any of the `items`, for at most `longest`. A signal only makes it return early.
inline void wait_for_input(std::span<zmq::pollitem_t> items, std::chrono::milliseconds longest) {
  if (zmq_poll(items.data(), static_cast<int>(items.size()), longest.count()) < 0 && zmq_errno() != EINTR)
    throw zmq::error_t();
}

/// The frames of the next message, or none if no message has come. It never waits.
inline std::vector<zmq::message_t> take_message(zmq::socket_t& socket) {
  std::vector<zmq::message_t> frames;
  for (bool has_more = true; has_more;) {
    zmq::message_t frame;
    if (zmq_msg_recv(frame.handle(), socket.handle(), ZMQ_DONTWAIT) < 0) {
      if (zmq_errno() == EINTR) continue;
      if (zmq_errno() == EAGAIN) break;
      throw zmq::error_t();
    }
    has_more = frame.more();
    frames.push_back(std::move(frame));
  }
  return frames;
}

enum class Delivery { queued, no_room, no_peer };

/// Queues a message for sending. It never waits.
inline Delivery send_message(zmq::socket_t& socket, std::initializer_list<zmq::const_buffer> frames) {
  for (const zmq::const_buffer& frame : frames) {
    const int flags = ZMQ_DONTWAIT | (&frame + 1 != frames.end() ? ZMQ_SNDMORE : 0);
    while (zmq_send(socket.handle(), frame.data(), frame.size(), flags) < 0) {
      if (zmq_errno() == EAGAIN) return Delivery::no_room;
      if (zmq_errno() == EHOSTUNREACH) return Delivery::no_peer;
      if (zmq_errno() != EINTR) throw zmq::error_t();
    }
  }
  return Delivery::queued;
}

}  // namespace winnow::offload
