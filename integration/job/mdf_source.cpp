#include "integration/job/mdf_source.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "integration/job/report/input_account.h"

namespace winnow {
namespace {

struct RecordSlice : Slice {
  Feeder::Source entries(Tally* tally) override {
    batch.rewind();
    return [this, tally] { return Feeder::Entry{batch.next_event(), tally, &batch, batch.place()}; };
  }
  double weight() const override { return batch.weight(); }
  void clear() override { batch.clear(); }
  std::span<MdfRecord> records() override { return batch.records(); }
  std::string origin_of(const IndexedEvent& event) const override { return batch.record_of(event).origin(); }

  RecordBatch batch;
  std::int64_t next_record = 0;
  std::uint64_t next_byte = 0;
  /// What the reader skipped before and between the records.
  std::vector<Damage> skipped;
};

/// The reader may go through any amount of damage before it has a batch. Stretches that touch become one.
void append_damage(std::vector<Damage>& list, Damage damage) {
  const bool continues =
      list.size() > InputAccount::max_listed && list.back().file == damage.file && list.back().end == damage.begin;
  if (!continues) return list.push_back(std::move(damage));
  list.back().part = list.back().bytes() + damage.bytes();
  list.back().end = damage.end;
}

/// 0 unless all are plain files.
std::uint64_t bytes_in(const std::vector<std::string>& paths) {
  std::uint64_t bytes = 0;
  std::error_code error;
  for (const std::string& path : paths) {
    bytes += std::filesystem::file_size(path, error);
    if (error) return 0;
  }
  return bytes;
}

}  // namespace

MdfSource::MdfSource(std::vector<std::string> paths, Checksums checksums, OnDamage on_damage)
    : on_damage_(std::move(on_damage)), input_bytes_(bytes_in(paths)), reader_(open(std::move(paths), checksums, {})) {}

MdfReader MdfSource::open(std::vector<std::string> paths, Checksums checksums, RecordShare share) {
  fresh_damage_.clear();
  return {std::move(paths), [this](Damage damage) { append_damage(fresh_damage_, std::move(damage)); }, checksums,
          share};
}

void MdfSource::reopen(std::vector<std::string> paths, Checksums checksums, RecordShare share) {
  reader_ = open(std::move(paths), checksums, share);
  records_left_ = all_records;
  records_found_ = next_record_ = 0;
}

std::unique_ptr<Slice> MdfSource::make_slice() { return std::make_unique<RecordSlice>(); }

bool MdfSource::fill(Slice& slice, int events_per_batch, bool keeps_events) {
  auto& own = static_cast<RecordSlice&>(slice);
  const std::int64_t count = own.batch.find(reader_, std::min<std::int64_t>(events_per_batch, records_left_),
                                            keeps_events ? RecordBatch::Lifetime::batch : RecordBatch::Lifetime::brief);
  records_left_ -= count;
  records_found_ += count;
  own.next_record = reader_.place();
  own.next_byte = reader_.bytes_read();
  own.skipped = std::exchange(fresh_damage_, {});
  return count > 0 || !own.skipped.empty();
}

void MdfSource::hand_in(Slice& slice) {
  const auto& own = static_cast<const RecordSlice&>(slice);
  for (const Damage& damage : own.skipped) on_damage_(damage);
  for (const Damage& damage : own.batch.damage()) on_damage_(damage);
  next_record_ = own.next_record;
  if (input_bytes_ > 0) share_handed_in_ = static_cast<double>(own.next_byte) / static_cast<double>(input_bytes_);
}

void refuse_damage(const Damage& damage) { throw DamagedRecord(damage); }

}  // namespace winnow
