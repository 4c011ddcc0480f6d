#pragma once

#include <limits>

#include "integration/job/source.h"

namespace winnow {

/// The events of MDF files and pipes.
class MdfSource : public Source {
 public:
  using OnDamage = std::function<void(const Damage&)>;
  static constexpr std::int64_t all_records = std::numeric_limits<std::int64_t>::max();

  /// `on_damage` hears of skipped bytes on the job's calling thread, in the order of the input. It may throw.
  MdfSource(std::vector<std::string> paths, Checksums checksums, OnDamage on_damage);
  MdfSource(const MdfSource&) = delete;
  MdfSource& operator=(const MdfSource&) = delete;

  /// Starts again, on these files.
  void reopen(std::vector<std::string> paths, Checksums checksums, RecordShare share = {});
  /// Gives no more than so many further records, until it is called again.
  void pause_after(std::int64_t records) { records_left_ = records; }

  MdfReader& reader() { return reader_; }
  /// The records found since it was opened, damaged ones included.
  std::int64_t records_found() const { return records_found_; }
  /// The number of the first record behind the slices that have been handed in.
  std::int64_t next_record() const { return next_record_; }
  /// Those slices' share of the input's bytes. It stays 0 unless all inputs are plain files.
  double share_handed_in() const { return share_handed_in_; }

  std::unique_ptr<Slice> make_slice() override;
  bool fill(Slice& slice, int events_per_batch, bool keeps_events) override;
  void hand_in(Slice& slice) override;

 private:
  MdfReader open(std::vector<std::string> paths, Checksums checksums, RecordShare share);

  OnDamage on_damage_;
  /// What the reader has skipped since the last slice was filled.
  std::vector<Damage> fresh_damage_;
  std::uint64_t input_bytes_;
  MdfReader reader_;
  std::int64_t records_left_ = all_records;
  std::int64_t records_found_ = 0;
  std::int64_t next_record_ = 0;
  double share_handed_in_ = 0;
};

/// An `OnDamage` for work that damaged input would falsify.
[[noreturn]] void refuse_damage(const Damage& damage);

}  // namespace winnow
