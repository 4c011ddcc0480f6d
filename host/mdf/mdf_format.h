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

/// A hundred times a busy simulated event with its truth.
inline constexpr std::uint32_t max_record_bytes = 64U << 20;

/// Enough for a hundred crossings.
inline constexpr std::size_t max_banks = 1 << 17;
/// Of a time-alignment record. ODIN can number no more.
inline constexpr std::size_t max_crossings = 256;
/// An average event with its truth takes less than half of this. Memory for events in flight is budgeted by it.
inline constexpr std::size_t budgeted_event_bytes = 512 << 10;

inline constexpr int header_version = 3;
inline constexpr int subheader_words = 7;
inline constexpr int raw_banks_payload = 1;
inline constexpr int multi_event_payload = 2;

struct RecordHeader {
  std::array<std::uint32_t, 3> bytes;  // of the record as stored, three times
  std::uint32_t checksum;              // of all that follows it; 0 for none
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

/// What the headers of all versions have at their start, though some give the last two bytes no meaning.
inline constexpr std::size_t common_header_bytes = offsetof(RecordHeader, trigger_mask);

/// The rest is left as it is in a new header.
RecordHeader common_header(std::span<const std::byte> record);

/// Why no record starts with this header. It is empty if one does.
std::string fault_of(const RecordHeader& header);

/// Of a DAQ bank that repeats the header of its record.
inline constexpr int header_copy_version = 16;

/// The body of such a bank looks like the start of a record.
constexpr bool holds_header_copy(const BankHeader& bank) {
  return bank.magic == BankHeader::expected_magic && bank.type == bank_type::daq &&
         bank.version == header_copy_version && bank.bytes > sizeof bank;
}

/// Banks start at multiples of four bytes.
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

/// Of a plain record.
std::size_t record_bytes(RawEvent banks);

/// Fills that many bytes, and the header's size. The record gets no checksum.
void write_record(std::span<std::byte> record, RecordHeader header, RawEvent banks);

/// Appends a record with its checksum. It stays plain where the codec would save nothing.
void append_record(std::vector<std::byte>& out, RecordHeader header, RawEvent banks, Codec codec = Codec::plain);

/// The same in two steps, which is quicker for many records. The second gives a checksum to each whose header has
/// `unsealed` in its place, and leaves the others without.
inline constexpr std::uint32_t unsealed = 1;
void append_unsealed_record(std::vector<std::byte>& out, RecordHeader header, RawEvent banks, Codec codec);
void seal_records(std::span<std::byte> records);

}  // namespace winnow::mdf
