#include "host/mdf/mdf_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace winnow::mdf {
namespace {

void write_header(std::span<std::byte> record, RecordHeader& header) {
  header.bytes.fill(static_cast<std::uint32_t>(record.size()));
  std::memcpy(record.data(), &header, sizeof header);
}

}  // namespace

RecordHeader common_header(std::span<const std::byte> record) {
  RecordHeader header{};
  std::memcpy(static_cast<void*>(&header), record.data(), std::min(record.size(), common_header_bytes));
  return header;
}

std::string fault_of(const RecordHeader& header) {
  if (!header.has_size()) return "broken record header";
  if (header.version() > header_version) {
    return fmt::format("MDF header version {}; winnow reads versions 0 to {}", header.version(), header_version);
  }
  if (header.version() >= 2 && header.payload != raw_banks_payload && !header.holds_packet()) {
    return fmt::format("unknown kind of payload {}", header.payload);
  }
  const bool has_odd_length = header.version() == header_version && header.layout != RecordHeader{}.layout;
  if (has_odd_length || header.bytes[0] < header.length()) return "broken record header";
  if (header.bytes[0] > max_record_bytes && !header.holds_packet()) {
    return fmt::format("a record of {} bytes; the limit is {}", header.bytes[0], max_record_bytes);
  }
  return "";
}

std::size_t record_bytes(RawEvent banks) {
  std::size_t bytes = sizeof(RecordHeader);
  for (const Bank& bank : banks) {
    if (bank.body.size() > max_bank_bytes) throw std::length_error("a bank is too large for MDF");
    bytes += padded(sizeof(BankHeader) + bank.body.size());
  }
  return bytes;
}

void write_record(std::span<std::byte> record, RecordHeader header, RawEvent banks) {
  write_header(record, header);
  std::byte* next = record.data() + sizeof header;
  for (const Bank& bank : banks) {
    const BankHeader bank_header = bank.header();
    std::memcpy(next, &bank_header, sizeof bank_header);
    std::byte* const end = std::copy(bank.body.begin(), bank.body.end(), next + sizeof bank_header);
    next += padded(bank_header.bytes);
    std::fill(end, next, std::byte{0});
  }
}

void append_unsealed_record(std::vector<std::byte>& out, RecordHeader header, RawEvent banks, Codec codec) {
  const std::size_t begin = out.size();
  const auto record = [&] { return std::span(out).subspan(begin); };
  out.resize(begin + record_bytes(banks));
  write_record(record(), header, banks);

  const std::span<const std::byte> payload = record().subspan(sizeof header);
  if (const std::vector<std::byte> frame = compress(codec, payload); !frame.empty()) {
    // The low four bits are the compression level, and the high four a rough factor of expansion.
    header.compression = 1 | std::min<std::size_t>(payload.size() / frame.size() - 1, 0xF) << 4;
    out.resize(begin + sizeof header);
    out.insert(out.end(), frame.begin(), frame.end());
  }
  write_header(record(), header);
}

void seal_records(std::span<std::byte> records) {
  std::vector<std::span<const std::byte>> parts;
  for (std::span<const std::byte> rest = records; !rest.empty(); rest = rest.subspan(common_header(rest).bytes[0]))
    parts.push_back(checked_part(rest.first(common_header(rest).bytes[0])));
  for (const std::uint32_t checksum : hashes(parts)) {
    if (common_header(records).checksum == unsealed)
      std::memcpy(&records[offsetof(RecordHeader, checksum)], &checksum, sizeof checksum);
    records = records.subspan(common_header(records).bytes[0]);
  }
}

void append_record(std::vector<std::byte>& out, RecordHeader header, RawEvent banks, Codec codec) {
  const std::size_t begin = out.size();
  header.checksum = unsealed;
  append_unsealed_record(out, header, banks, codec);
  seal_records(std::span(out).subspan(begin));
}

}  // namespace winnow::mdf
