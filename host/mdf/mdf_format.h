// The layout of MDF, LHCb's format for raw events: a plain sequence of records, each a header and then banks.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "device/event_model/banks/bank_types.h"
#include "host/banks/bank.h"
#include "host/mdf/mdf_hash.h"
#include "host/system/compression.h"

namespace winnow::mdf {

static_assert(std::endian::native == std::endian::little);

/// The limit on a record: a hundred times a busy simulated event with its truth.
inline constexpr std::uint32_t max_record_bytes = 64U << 20;

/// The limit on the banks in a record: enough for a hundred crossings.
inline constexpr std::size_t max_banks = 1 << 17;
/// The limit on the crossings in a time-alignment record. ODIN can number no more.
inline constexpr std::size_t max_crossings = 256;
/// The memory budgeted for each event in flight. An average event with its truth takes less than half of it.
inline constexpr std::size_t budgeted_event_bytes = 512 << 10;

inline constexpr int header_version = 3;
inline constexpr int subheader_words = 7;
inline constexpr int raw_banks_payload = 1;
inline constexpr int multi_event_payload = 2;

struct RecordHeader {
  std::array<std::uint32_t, 3> bytes;  // the record's stored size, three times over
  std::uint32_t checksum;              // covers all that follows it; 0 for none
  std::uint8_t compression;            // the low four bits are 0 for none
  std::uint8_t layout = header_version << 4 | subheader_words;
  std::uint8_t payload = raw_banks_payload;
  std::uint8_t spare;
  std::array<std::uint32_t, 4> trigger_mask = {~0U, ~0U, ~0U, ~0U};
  std::uint32_t run;
  std::uint32_t orbit;
  std::uint32_t bunch;

  int version() const { return layout >> 4; }
  bool is_compressed() const { return (compression & 0xF) != 0; }
  bool holds_packet() const { return version() >= 2 && payload == multi_event_payload; }
  /// MDF has no magic number; a plausible size, three times over, does that job.
  bool has_size() const { return bytes[0] == bytes[1] && bytes[0] == bytes[2] && bytes[0] >= length_of_version[2]; }
  std::size_t length() const { return length_of_version.at(version()); }

  static constexpr std::array<std::size_t, header_version + 1> length_of_version{40, 48, 20, 48};
};
static_assert(sizeof(RecordHeader) == 48);

/// The size of the part that all header versions start with, though some give its last two bytes no meaning.
inline constexpr std::size_t common_header_bytes = offsetof(RecordHeader, trigger_mask);

/// Reads the common part of a record's header. The other fields keep their defaults.
RecordHeader common_header(std::span<const std::byte> record);

/// Why this is not a valid record header, or an empty string if it is one.
std::string fault_of(const RecordHeader& header);

/// The version of a DAQ bank that holds a copy of its record's header.
inline constexpr int header_copy_version = 16;

/// Whether the bank holds a copy of a record header, so that its body looks like the start of a record.
constexpr bool holds_header_copy(const BankHeader& bank) {
  return bank.magic == BankHeader::expected_magic && bank.type == bank_type::daq &&
         bank.version == header_copy_version && bank.bytes > sizeof bank;
}

/// Rounds up to a multiple of four bytes, at which banks start.
constexpr std::size_t padded(std::size_t bytes) { return (bytes + 3) / 4 * 4; }

/// The value at the start of `bytes`, which must be long enough but need not be aligned.
template <class T>
T load(std::span<const std::byte> bytes) {
  T value;
  std::memcpy(&value, bytes.first(sizeof value).data(), sizeof value);
  return value;
}

/// The hash of this part belongs in the checksum field of a record.
inline std::span<const std::byte> checked_part(std::span<const std::byte> record) {
  return record.subspan(offsetof(RecordHeader, compression));
}

inline constexpr std::size_t max_bank_bytes = 0xFFFF - sizeof(BankHeader);

constexpr bool fits_a_bank(int type, int version, int source, std::size_t body_bytes) {
  return (type | version) >> 8 == 0 && source >> 16 == 0 && body_bytes <= max_bank_bytes;
}

/// The size of an uncompressed record of these banks.
std::size_t record_bytes(RawEvent banks);

/// Writes an uncompressed record without a checksum. `record` must be `record_bytes(banks)` long.
void write_record(std::span<std::byte> record, RecordHeader header, RawEvent banks);

/// Appends a record with its checksum. It stays uncompressed where the codec would save nothing.
void append_record(std::vector<std::byte>& out, RecordHeader header, RawEvent banks, Codec codec = Codec::plain);

/// `append_record` in two steps, which is quicker for many records. `seal_records` gives a checksum to each record
/// whose checksum field is `unsealed`, and leaves the others without.
inline constexpr std::uint32_t unsealed = 1;
void append_unsealed_record(std::vector<std::byte>& out, RecordHeader header, RawEvent banks, Codec codec);
void seal_records(std::span<std::byte> records);

}  // namespace winnow::mdf
