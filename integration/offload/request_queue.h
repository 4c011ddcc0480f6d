// Where the requests of all clients wait to become batches.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "host/mdf/mdf_format.h"
#include "host/mdf/mdf_record.h"

namespace winnow::offload {

struct Request {
  std::string client;
  std::uint64_t id;
  /// A hash by which a request is recognised when it is sent again. One without an `id` has none.
  std::optional<std::size_t> fingerprint;
  bool wants_digests;
  std::vector<MdfRecord> records;
  std::size_t bytes;
  std::chrono::steady_clock::time_point due;
};

class RequestQueue {
 public:
  static constexpr std::size_t max_bytes = std::size_t{4} << 30;

  RequestQueue(std::size_t max_records, std::size_t batch_records)
      : max_records_(max_records), batch_records_(batch_records) {}

  /// Moves the request into the queue, or returns false if there is no room. An empty queue has room for any request.
  bool offer(Request& request) {
    const std::scoped_lock lock(mutex_);
    const bool fits = records_ + request.records.size() <= max_records_ &&
                      bytes_ + request.bytes <= std::min(max_records_ * mdf::budgeted_event_bytes, max_bytes);
    if (!fits && !waiting_.empty()) return false;
    records_ += request.records.size();
    bytes_ += request.bytes;
    waiting_.push_back(std::move(request));
    changed_.notify_all();
    return true;
  }

  /// Waits until there is a batch, or the oldest request is due. Gives nothing once the queue is closed and empty.
  std::vector<Request> take() {
    std::unique_lock lock(mutex_);
    while (!is_closed_ && records_ < std::min(batch_records_, max_records_)) {
      if (waiting_.empty()) {
        changed_.wait(lock);
      } else if (const auto due = waiting_.front().due; std::chrono::steady_clock::now() < due) {
        changed_.wait_until(lock, due);
      } else {
        break;
      }
    }
    std::vector<Request> batch;
    for (std::size_t taken = 0, bytes = 0; !waiting_.empty(); waiting_.pop_front()) {
      Request& request = waiting_.front();
      taken += request.records.size();
      bytes += request.bytes;
      if ((taken > batch_records_ || bytes > batch_records_ * mdf::budgeted_event_bytes) && !batch.empty()) break;
      records_ -= request.records.size();
      bytes_ -= request.bytes;
      batch.push_back(std::move(request));
    }
    return batch;
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    changed_.notify_all();
  }

 private:
  std::size_t max_records_;
  std::size_t batch_records_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Request> waiting_;
  std::size_t records_ = 0;
  std::size_t bytes_ = 0;
  bool is_closed_ = false;
};

}  // namespace winnow::offload
