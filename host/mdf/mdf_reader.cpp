#include "host/mdf/mdf_reader.h"

#include <fmt/format.h>

#include <utility>

#include "host/reports/decision_reports.h"
#include "host/system/stop.h"

namespace winnow {
namespace {

/// The most files that unread records may keep open, far below any system limit. Beyond it, records are read at once.
constexpr std::size_t max_held_files = 64;

}  // namespace

MdfReader::MdfReader(std::vector<std::string> paths, std::function<void(Damage)> on_damage, Checksums checksums,
                     RecordShare share)
    : paths_(std::move(paths)), on_damage_(std::move(on_damage)), checksums_(checksums), share_(share) {
  // A trigger that accepted nothing leaves an empty file, with its table of lines.
  std::erase_if(paths_, [](const std::string& path) {
    return path_kind(path) == PathKind::file && File::open(path).size() == 0 &&
           path_kind(line_table_path(path)) == PathKind::file;
  });
  for (const std::string& path : paths_) {
    if (path_kind(path) != PathKind::pipe_or_device) RecordFinder{path};
  }
  if (!paths_.empty()) open(paths_[next_path_++]);
}

MdfReader::MdfReader(const MdfRecord& suspect, std::function<void(Damage)> on_damage)
    : on_damage_(std::move(on_damage)),
      checksums_(Checksums::verify),
      file_(std::make_unique<RecordFinder>(InputBuffer(suspect.file_name(), suspect.offset(), suspect.stored()))),
      file_name_(std::make_shared<const std::string>(suspect.file_name())) {}

bool MdfReader::next(MdfRecord& record) {
  if (read_ahead_.empty()) return read_next(record);
  record = std::move(read_ahead_.front());
  read_ahead_.pop_front();
  return true;
}

MdfRecord* MdfReader::peek(std::size_t ahead) {
  for (MdfRecord record; read_ahead_.size() <= ahead && read_next(record); record = MdfRecord{})
    read_ahead_.push_back(std::move(record));
  return ahead < read_ahead_.size() ? &read_ahead_[ahead] : nullptr;
}

const MdfRecord* MdfReader::peek_unpacked(std::size_t ahead) {
  MdfRecord* const record = peek(ahead);
  try {
    if (record != nullptr) record->unpack();
  } catch (const DamagedRecord&) {
    return nullptr;
  }
  return record;
}

void MdfReader::note_damage(Damage damage) const {
  if (share_.holds(number_)) on_damage_(std::move(damage));
}

bool MdfReader::read_next(MdfRecord& record) {
  while (!has_ended_ && number_ < share_.end) {
    const bool is_ours = share_.holds(number_);
    has_ended_ = !find_next(is_ours ? &record : nullptr);
    if (has_ended_ && is_stop_requested()) break;
    ++number_;
    if (is_ours && !has_ended_) return true;
  }
  return false;
}

bool MdfReader::find_next(MdfRecord* record) {
  while (file_ && !file_->is_stopped()) {
    if (packet_ && packet_->next_event(packet_event_)) {
      if (record == nullptr) return true;
      mdf::write_record(record->reset(file_name_, packet_offset_, mdf::record_bytes(packet_event_)), {}, packet_event_);
      record->set_trust(is_packet_verified_ ? MdfRecord::Trust::verified : MdfRecord::Trust::assumed);
      return true;
    }
    packet_.reset();
    if (leave_unread(record)) return true;

    const std::optional<RecordFinder::Found> found =
        file_->next([this](Damage damage) { note_damage(std::move(damage)); });
    if (!found) {
      held_files_.push_back(file_->plain_file());
      earlier_bytes_ += std::exchange(file_, nullptr)->offset();
      open_next_file();
    } else if (found->is_run3_packet || mdf::common_header(found->bytes).holds_packet()) {
      open_packet(*found);
    } else {
      if (record != nullptr) copy_to(*record, *found);
      return true;
    }
  }
  return false;
}

/// Locates the next record and leaves its reading to `unpack`, or returns false. A compressed record must be read at
/// once, since a batch is bounded by the expanded size.
bool MdfReader::leave_unread(MdfRecord* record) {
  if (record != nullptr && held_files_.size() > max_held_files) return false;
  const std::optional<mdf::RecordHeader> header = file_->locate_record();
  if (!header || (record != nullptr && header->is_compressed())) return false;
  if (record != nullptr) {
    record->read_later(file_name_, file_->plain_file(), file_->offset(), header->bytes[0]);
    if (checksums_ == Checksums::ignore) record->set_trust(MdfRecord::Trust::assumed);
  }
  file_->jump_over_record();
  return true;
}

void MdfReader::open(const std::string& path) {
  std::erase_if(held_files_, [](const std::weak_ptr<const File>& file) { return file.expired(); });
  file_ = std::make_unique<RecordFinder>(path);
  file_name_ = std::make_shared<const std::string>(file_->name());
}

/// A file that cannot be opened counts as damage, since an error would throw away the events so far. Readers of shares
/// throw all the same, because they must all count the same records.
void MdfReader::open_next_file() {
  while (!file_ && next_path_ < paths_.size() && !is_stop_requested()) {
    const std::string& path = paths_[next_path_++];
    try {
      open(path);
    } catch (const std::runtime_error& error) {
      if (share_.readers > 1 || share_.begin > 0) throw;
      note_damage({path, 0, 0, error.what()});
    }
  }
}

void MdfReader::copy_to(MdfRecord& record, const RecordFinder::Found& found) const {
  std::memcpy(record.reset(file_name_, found.offset, found.bytes.size()).data(), found.bytes.data(),
              found.bytes.size());
  if (checksums_ == Checksums::ignore) record.set_trust(MdfRecord::Trust::assumed);
}

void MdfReader::open_packet(const RecordFinder::Found& found) {
  packet_offset_ = found.offset;
  const std::uint64_t end = found.offset + found.bytes.size();
  try {
    if (!found.is_run3_packet) copy_to(packet_record_, found);
    packet_ =
        found.is_run3_packet ? mep::Packet::of_run3(found.bytes) : mep::Packet::of_prototype(packet_record_.payload());
    is_packet_verified_ = !found.is_run3_packet && packet_record_.trust() == MdfRecord::Trust::verified;
  } catch (const DamagedRecord& error) {
    return note_damage(error.damage);
  } catch (const std::runtime_error& error) {
    return note_damage({file_->name(), found.offset, end, error.what()});
  }
  const std::vector<int>& broken = packet_->broken_sources();
  if (broken.empty()) return;
  note_damage({file_->name(), found.offset, end,
               fmt::format("{} broken block(s) of a multi-event packet, the first from source {:#06x}", broken.size(),
                           broken[0]),
               std::min(packet_->broken_bytes(), found.bytes.size())});
}

}  // namespace winnow
