#pragma once

#include <string>
#include <vector>

#include "host/mdf/mdf_reader.h"

namespace winnow {

/// The events of a benchmark: unpacked, and as a file in the system's cache, whatever they were read from.
class Sample {
 public:
  Sample();
  ~Sample();
  Sample(const Sample&) = delete;
  Sample& operator=(const Sample&) = delete;

  /// Copies a record that has been unpacked.
  void add(const MdfRecord& record);

  const std::vector<const IndexedEvent*>& events() const { return events_; }
  std::int64_t record_count() const { return std::ssize(records_); }
  std::uint64_t bytes() const { return bytes_; }
  /// The memory that the records take, including what they expand to.
  std::uint64_t held_bytes() const { return held_bytes_; }

  /// Files that hold the sample over and over, with at least so many records.
  std::vector<std::string> files_with(std::int64_t records);

 private:
  int descriptor_;
  File file_;
  std::int64_t copies_ = 0;
  std::uint64_t bytes_ = 0;
  std::uint64_t held_bytes_ = 0;
  std::vector<MdfRecord> records_;
  std::vector<const IndexedEvent*> events_;
};

}  // namespace winnow
