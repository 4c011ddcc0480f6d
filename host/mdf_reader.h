#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "host/mdf_record.h"
#include "host/multi_event_packet.h"
#include "host/record_finder.h"

namespace winnow {

enum class Checksums { verify, ignore };

/// Reads the records of several files in turn. Each event of a multi-event packet becomes a record too.
class MdfReader {
 public:
  /// Throws if a file is missing, unreadable, empty or not MDF. A pipe that is not the first file cannot be looked
  /// into ahead of time, so it counts as damage. `on_damage` hears of all bytes that are skipped.
  MdfReader(std::vector<std::string> paths, std::function<void(Damage)> on_damage,
            Checksums checksums = Checksums::verify);

  /// Fills `record`, which may not be unpacked yet. False when all files have ended, or after a request to stop.
  bool next(MdfRecord& record);

  /// The record that `next` will give after so many others, or null at the end.
  MdfRecord* peek(std::size_t ahead);

  /// Those that were skipped included.
  std::uint64_t bytes_read() const { return earlier_bytes_ + (file_ ? file_->offset() : 0); }

 private:
  bool read_next(MdfRecord& record);
  void open_next_file();
  void open_packet(const RecordFinder::Found& found);
  void copy_to(MdfRecord& record, const RecordFinder::Found& found) const;

  std::vector<std::string> paths_;
  std::function<void(Damage)> on_damage_;
  Checksums checksums_;
  std::size_t next_path_ = 0;
  std::uint64_t earlier_bytes_ = 0;
  std::unique_ptr<RecordFinder> file_;
  std::deque<MdfRecord> read_ahead_;

  std::optional<mep::Packet> packet_;
  std::uint64_t packet_offset_ = 0;
  MdfRecord packet_record_;
  std::vector<Bank> packet_event_;
};

}  // namespace winnow
