#include "host/mdf_record.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "device/event_model/bank_types.h"
#include "host/mdf_format.h"

namespace winnow {
namespace {

/// The readout may put a copy of the record's header among the banks.
bool is_header_copy(const Bank& bank) {
  return bank.type == bank_type::daq && bank.version == mdf::header_copy_version;
}

}  // namespace

std::span<std::byte> MdfRecord::Bytes::renew(std::size_t count) {
  memory.reset();
  memory = std::make_unique_for_overwrite<std::byte[]>(count);  // NOLINT(*-avoid-c-arrays)
  return view = {memory.get(), count};
}

std::span<std::byte> MdfRecord::reset(const std::string& file, std::uint64_t offset, std::size_t bytes) {
  file_ = file;
  offset_ = offset;
  is_verified_ = false;
  events_.clear();
  expanded_ = {};
  return stored_.renew(bytes);
}

bool MdfRecord::is_compressed() const { return mdf::common_header(stored()).is_compressed(); }

std::size_t MdfRecord::memory_bytes() const {
  if (!is_compressed()) return stored_bytes();
  try {
    return stored_bytes() + expanded_size(stored().subspan(mdf::common_header(stored()).length()));
  } catch (const std::runtime_error&) {
    return stored_bytes();  // `unpack` will say what is wrong
  }
}

std::string MdfRecord::origin() const { return fmt::format("{}, record at byte {}", file_, offset_); }

void MdfRecord::verify_together(std::span<MdfRecord> records) {
  const auto checksum_of = [](const MdfRecord& record) { return mdf::common_header(record.stored()).checksum; };
  std::vector<std::span<const std::byte>> parts(records.size());
  for (std::size_t index = 0; index < records.size(); ++index) {
    if (checksum_of(records[index]) != 0 && !records[index].is_verified_)
      parts[index] = mdf::checked_part(records[index].stored());
  }
  for (std::size_t index = 0; const std::uint32_t hash : mdf::hashes(parts)) {
    records[index].is_verified_ |= hash == checksum_of(records[index]);
    ++index;
  }
}

std::span<const std::byte> MdfRecord::payload() {
  constexpr int highest_level = 9;
  const mdf::RecordHeader header = mdf::common_header(stored());
  if (!is_verified_ && header.checksum != 0 && header.checksum != mdf::hash(mdf::checked_part(stored()))) {
    fail("wrong checksum");
  }
  const std::span<const std::byte> content = stored().subspan(header.length());
  if (!header.is_compressed()) return content;
  if ((header.compression & 0xF) > highest_level) fail("unknown level of compression");
  try {
    const std::size_t bytes = expanded_size(content);
    if (bytes > mdf::max_record_bytes) {
      throw std::runtime_error(fmt::format("it expands to {} bytes; the limit is {}", bytes, mdf::max_record_bytes));
    }
    expand(content, expanded_.renew(bytes));
    return expanded_.view;
  } catch (const std::runtime_error& error) {
    fail(error.what());
  }
}

void MdfRecord::unpack() {
  if (!events_.empty()) return;
  banks_.clear();
  std::span<const std::byte> rest = payload();
  while (banks_.empty() && !rest.empty()) {
    if (const Bank bank = read_bank(rest); !is_header_copy(bank)) banks_.push_back(bank);
  }
  if (banks_.empty() || banks_[0].type != bank_type::time_alignment) {
    split(rest);
    events_.emplace_back(banks_);
    return;
  }
  const Bank directory = banks_[0];
  banks_.clear();
  for (std::size_t begin = 0; const std::size_t end : split_crossings(directory, rest)) {
    events_.push_back(std::span(banks_).subspan(begin, end - begin));
    begin = end;
  }
}

/// Returns where the banks of each crossing end. Together the crossings must fill the record, so that none is lost.
std::vector<std::size_t> MdfRecord::split_crossings(const Bank& directory, std::span<const std::byte> rest) {
  struct Entry {
    std::int32_t position;
    std::uint32_t offset;
    std::uint32_t bytes;
  };
  const auto refuse = [&] { fail("its list of crossings (TAE) does not match its banks"); };
  if (directory.body.empty() || directory.body.size() % sizeof(Entry) != 0) refuse();
  std::vector<Entry> entries(directory.body.size() / sizeof(Entry));
  std::memcpy(entries.data(), directory.body.data(), directory.body.size());
  std::ranges::stable_sort(entries, {}, &Entry::offset);

  std::vector<std::size_t> ends;
  std::size_t next = 0;
  for (const Entry& entry : entries) {
    if (entry.offset != next || next + entry.bytes > rest.size()) refuse();
    split(rest.subspan(next, entry.bytes));
    ends.push_back(banks_.size());
    next += mdf::padded(entry.bytes);
  }
  if (next < rest.size()) refuse();
  return ends;
}

void MdfRecord::split(std::span<const std::byte> payload) {
  while (!payload.empty()) {
    if (const Bank bank = read_bank(payload); !is_header_copy(bank)) banks_.push_back(bank);
  }
}

Bank MdfRecord::read_bank(std::span<const std::byte>& rest) {
  const auto fail_bank = [&](const char* cause) { fail(fmt::format("bank {} {}", banks_.size() + 1, cause)); };
  if (banks_.size() == mdf::max_banks) fail_bank("is beyond the limit");
  if (rest.size() < sizeof(BankHeader)) fail_bank("is cut short");
  const auto header = mdf::load<BankHeader>(rest);
  if (header.magic != BankHeader::expected_magic || header.bytes < sizeof header) fail_bank("has a bad header");
  if (header.bytes > rest.size()) fail_bank("is cut short");
  const Bank bank{header.type, header.version, header.source, rest.first(header.bytes).subspan(sizeof header)};
  rest = rest.subspan(std::min(mdf::padded(header.bytes), rest.size()));
  return bank;
}

void MdfRecord::fail(const std::string& cause) {
  throw DamagedRecord({file_, offset_, offset_ + stored_bytes(), cause});
}

std::vector<MdfRecord> records_in(std::span<const std::byte> bytes, const std::string& origin,
                                  std::size_t most_records) {
  std::vector<MdfRecord> records;
  for (std::size_t offset = 0; offset < bytes.size(); offset += records.back().stored_bytes()) {
    const auto refuse = [&](std::string_view cause) {
      throw std::runtime_error(fmt::format("{}, record at byte {}: {}", origin, offset, cause));
    };
    const std::span<const std::byte> rest = bytes.subspan(offset);
    if (records.size() == most_records) refuse(fmt::format("beyond the limit of {} records", most_records));
    if (rest.size() < mdf::common_header_bytes) refuse("truncated");
    const mdf::RecordHeader header = mdf::common_header(rest);
    if (const std::string fault = mdf::fault_of(header); !fault.empty()) refuse(fault);
    if (header.holds_packet()) refuse("a multi-event packet");
    if (header.bytes[0] > rest.size()) refuse("truncated");
    std::ranges::copy(rest.first(header.bytes[0]),
                      records.emplace_back().reset(origin, offset, header.bytes[0]).begin());
  }
  return records;
}

}  // namespace winnow
