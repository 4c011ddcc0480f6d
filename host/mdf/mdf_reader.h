#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "host/mdf/mdf_record.h"
#include "host/mdf/multi_event_packet.h"
#include "host/mdf/record_finder.h"

namespace winnow {

enum class Checksums { verify, ignore };

/// The records that one of several readers takes, by their numbers from 0. Damage belongs to the reader of the next
/// record.
struct RecordShare {
  int reader = 0;
  int readers = 1;
  std::int64_t begin = 0;
  std::int64_t end = INT64_MAX;

  bool holds(std::int64_t number) const { return number >= begin && number % readers == reader; }
};

/// Reads the records of several files in turn. Each event of a multi-event packet becomes a record too.
class MdfReader {
 public:
  /// Throws if a file is missing, unreadable, empty or not MDF. A pipe that is not the first file cannot be looked
  /// into ahead of time, so it counts as damage. `on_damage` hears of all bytes that are skipped. A `share` needs plain
  /// files.
  MdfReader(std::vector<std::string> paths, std::function<void(Damage)> on_damage,
            Checksums checksums = Checksums::verify, RecordShare share = {});
  /// Reads the records that may lie inside the stored bytes of `suspect`.
  MdfReader(const MdfRecord& suspect, std::function<void(Damage)> on_damage);

  /// Fills `record`, which may not be read or unpacked yet. False when all files have ended, or after a request to
  /// stop.
  bool next(MdfRecord& record);

  /// The record that `next` will give after `ahead` others, or null if the input ends before it.
  MdfRecord* peek(std::size_t ahead);
  /// That record once it is unpacked, or null if it is damaged too. Whoever takes it will find the same, and report it.
  const MdfRecord* peek_unpacked(std::size_t ahead);

  /// The number of the next record: the `begin` of a share that resumes from here. The end of the input counts as a
  /// record.
  std::int64_t place() const { return number_; }

  /// The bytes read from all files, including those skipped as damage.
  std::uint64_t bytes_read() const { return earlier_bytes_ + (file_ ? file_->offset() : 0); }

 private:
  bool read_next(MdfRecord& record);
  /// Finds the next record, and skips it if `record` is null.
  bool find_next(MdfRecord* record);
  void note_damage(Damage damage) const;
  bool leave_unread(MdfRecord* record);
  void open(const std::string& path);
  void open_next_file();
  void open_packet(const RecordFinder::Found& found);
  void copy_to(MdfRecord& record, const RecordFinder::Found& found) const;

  std::vector<std::string> paths_;
  std::function<void(Damage)> on_damage_;
  Checksums checksums_;
  RecordShare share_;
  std::int64_t number_ = 0;
  bool has_ended_ = false;
  std::size_t next_path_ = 0;
  std::uint64_t earlier_bytes_ = 0;
  std::unique_ptr<RecordFinder> file_;
  MdfRecord::FileName file_name_;
  /// The earlier files that unread records keep open.
  std::vector<std::weak_ptr<const File>> held_files_;
  std::deque<MdfRecord> read_ahead_;

  std::optional<mep::Packet> packet_;
  std::uint64_t packet_offset_ = 0;
  MdfRecord packet_record_;
  bool is_packet_verified_ = false;
  std::vector<Bank> packet_event_;
};

}  // namespace winnow
