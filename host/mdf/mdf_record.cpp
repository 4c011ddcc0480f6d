#include "host/mdf/mdf_record.h"

#include <fmt/format.h>

#include <algorithm>

#include "device/event_model/banks/bank_types.h"
#include "host/mdf/mdf_format.h"

namespace winnow {
namespace {

using Bytes = std::span<const std::byte>;

/// Splits a time-alignment record by its `directory` bank. The crossings must fill the `rest` exactly, so that none is
/// lost.
std::vector<Bytes> split_crossings(const Bank& directory, Bytes rest) {
  struct Entry {
    std::int32_t position;
    std::uint32_t offset;
    std::uint32_t bytes;
  };
  const auto refuse = [] { throw std::runtime_error("its list of crossings (TAE) does not match its banks"); };
  if (directory.body.empty() || directory.body.size() % sizeof(Entry) != 0) refuse();
  if (directory.body.size() / sizeof(Entry) > mdf::max_crossings)
    throw std::runtime_error(fmt::format("it has more than the limit of {} crossings", mdf::max_crossings));
  std::vector<Entry> entries(directory.body.size() / sizeof(Entry));
  std::memcpy(entries.data(), directory.body.data(), directory.body.size());
  std::ranges::stable_sort(entries, {}, &Entry::offset);

  std::vector<Bytes> crossings;
  std::size_t next = 0;
  for (const Entry& entry : entries) {
    if (entry.offset != next || next + entry.bytes > rest.size()) refuse();
    crossings.push_back(rest.subspan(next, entry.bytes));
    next += mdf::padded(entry.bytes);
  }
  if (next < rest.size()) refuse();
  return crossings;
}

}  // namespace

std::span<std::byte> MdfRecord::reset(FileName file, std::uint64_t offset, std::size_t bytes) {
  *this = MdfRecord(memory_);
  file_ = std::move(file);
  offset_ = offset;
  bytes_ = bytes;
  stored_ = {bytes, memory_};
  return stored_.values();
}

void MdfRecord::read_later(FileName name, std::shared_ptr<const File> file, std::uint64_t offset, std::size_t bytes) {
  *this = MdfRecord(memory_);
  file_ = std::move(name);
  offset_ = offset;
  bytes_ = bytes;
  source_ = std::move(file);
  is_unread_ = true;
}

void MdfRecord::forget(std::pmr::memory_resource* memory) {
  memory_ = memory;
  if (!is_unread_) earlier_checksum_ = mdf::common_header(stored()).checksum;
  stored_ = {};
  expanded_ = {};
  index_ = {};
  is_unread_ = true;
  if (trust_ == Trust::verified) trust_ = Trust::open;
}

bool MdfRecord::is_compressed() const { return !is_unread_ && mdf::common_header(stored()).is_compressed(); }

std::size_t MdfRecord::memory_bytes() const {
  if (!is_compressed()) return stored_bytes();
  try {
    return stored_bytes() + expanded_size(stored().subspan(mdf::common_header(stored()).length()));
  } catch (const std::runtime_error&) {
    return stored_bytes();  // `unpack` will say what is wrong
  }
}

std::string MdfRecord::origin() const { return fmt::format("{}, record at byte {}", *file_, offset_); }

bool MdfRecord::is_read_with(const MdfRecord& next) const {
  return next.is_unread_ && next.source_ == source_ && next.offset_ == offset_ + stored_bytes() &&
         next.stored_.values().data() == stored_.values().data() + stored_bytes();
}

/// Reads the unread records, with one system call for neighbours in both the file and the memory. Those that the file
/// no longer has stay unread.
void MdfRecord::read_together(std::span<MdfRecord> records) {
  for (MdfRecord& record : records) {
    if (record.is_unread_ && record.stored_.values().empty()) record.stored_ = {record.bytes_, record.memory_};
  }
  for (std::size_t first = 0, end = 1; first < records.size(); first = end++) {
    const MdfRecord& start = records[first];
    if (!start.is_unread_) continue;
    std::size_t bytes = start.stored_bytes();
    for (; end < records.size() && records[end - 1].is_read_with(records[end]); ++end)
      bytes += records[end].stored_bytes();
    const std::uint64_t read_to =
        start.offset_ + start.source_->read_at(start.offset_, {start.stored_.values().data(), bytes});
    for (MdfRecord& record : records.subspan(first, end - first)) {
      if (record.offset_ + record.stored_bytes() <= read_to) record.is_unread_ = false;
    }
  }
}

bool MdfRecord::verify_together(std::span<MdfRecord> records) {
  read_together(records);
  const auto checksum_of = [](const MdfRecord& record) {
    return record.is_unread_ || record.trust_ != Trust::open ? 0 : mdf::common_header(record.stored()).checksum;
  };
  std::vector<Bytes> parts(records.size());
  for (std::size_t index = 0; index < records.size(); ++index) {
    if (checksum_of(records[index]) != 0) parts[index] = mdf::checked_part(records[index].stored());
  }
  if (std::ranges::all_of(parts, [](Bytes part) { return part.empty(); })) return false;
  for (std::size_t index = 0; const std::uint32_t hash : mdf::hashes(parts)) {
    if (!parts[index].empty() && hash == checksum_of(records[index])) records[index].trust_ = Trust::verified;
    ++index;
  }
  return true;
}

Bytes MdfRecord::payload() {
  constexpr int highest_level = 9;
  read_together({this, 1});
  if (is_unread_) fail("the file was cut short while it was read");
  const mdf::RecordHeader header = mdf::common_header(stored());
  if (header.bytes[0] != stored_bytes() || !mdf::fault_of(header).empty() ||
      header.checksum != earlier_checksum_.value_or(header.checksum))
    fail("the file changed while it was read");
  if (trust_ == Trust::open && header.checksum != 0) {
    if (header.checksum != mdf::hash(mdf::checked_part(stored()))) fail("wrong checksum");
    trust_ = Trust::verified;
  }

  const std::span<const std::byte> content = stored().subspan(header.length());
  if (!header.is_compressed()) return content;
  if ((header.compression & 0xF) > highest_level) fail("unknown level of compression");
  try {
    const std::size_t bytes = expanded_size(content);
    if (bytes > mdf::max_record_bytes) {
      throw std::runtime_error(fmt::format("it expands to {} bytes; the limit is {}", bytes, mdf::max_record_bytes));
    }
    expanded_ = {bytes, memory_};
    expand(content, expanded_.values());
    return expanded_.values();
  } catch (const std::runtime_error& error) {
    fail(error.what());
  }
}

void MdfRecord::unpack() {
  if (!events().empty()) return;
  const Bytes whole = payload();
  try {
    Bytes rest = whole;
    const std::optional<Bank> first = take_first_bank(rest);
    const bool is_verified = trust_ == Trust::verified;
    index_ = first && first->type == bank_type::time_alignment
                 ? BankIndex(split_crossings(*first, rest), memory_, is_verified)
                 : BankIndex({&whole, 1}, memory_, is_verified);
  } catch (const std::runtime_error& error) {
    fail(error.what());
  }
}

void MdfRecord::fail(const std::string& cause) {
  throw DamagedRecord({*file_, offset_, offset_ + stored_bytes(), cause});
}

std::vector<MdfRecord> records_in(std::span<const std::byte> bytes, const std::string& origin,
                                  std::size_t max_records) {
  const auto name = std::make_shared<const std::string>(origin);
  std::vector<MdfRecord> records;
  for (std::size_t offset = 0; offset < bytes.size(); offset += records.back().stored_bytes()) {
    const auto refuse = [&](std::string_view cause) {
      throw std::runtime_error(fmt::format("{}, record at byte {}: {}", origin, offset, cause));
    };
    const std::span<const std::byte> rest = bytes.subspan(offset);
    if (records.size() == max_records) refuse(fmt::format("beyond the limit of {} records", max_records));
    if (rest.size() < mdf::common_header_bytes) refuse("truncated");
    const mdf::RecordHeader header = mdf::common_header(rest);
    if (const std::string fault = mdf::fault_of(header); !fault.empty()) refuse(fault);
    if (header.holds_packet()) refuse("a multi-event packet");
    if (header.bytes[0] > rest.size()) refuse("truncated");
    std::memcpy(records.emplace_back().reset(name, offset, header.bytes[0]).data(), rest.data(), header.bytes[0]);
  }
  return records;
}

}  // namespace winnow
