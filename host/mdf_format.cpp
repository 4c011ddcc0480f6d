#include "host/mdf_format.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace winnow::mdf {

std::optional<std::string> codec_refusal(const FrameHeader& frame) {
  const std::string_view tag(frame.codec.data(), frame.codec.size());
  for (const auto& [known_tag, name] : {std::pair{"XZ", "xz"}, {"ZS", "Zstandard"}, {"L4", "LZ4"}}) {
    if (tag == known_tag) return std::string("compressed with ") + name + "; winnow reads zlib only";
  }
  return std::nullopt;
}

void append_record(std::vector<std::byte>& out, RecordHeader header, std::span<const Bank> banks) {
  std::size_t bytes = sizeof header;
  for (const Bank& bank : banks) {
    const std::size_t bank_bytes = sizeof(BankHeader) + bank.body.size();
    if (bank_bytes > std::numeric_limits<std::uint16_t>::max()) throw std::length_error("a bank is too large for MDF");
    bytes += padded(bank_bytes);
  }
  out.resize(out.size() + bytes);
  const std::span<std::byte> record = std::span(out).last(bytes);

  std::byte* next = record.data() + sizeof header;
  for (const Bank& bank : banks) {
    const BankHeader bank_header{.bytes = static_cast<std::uint16_t>(sizeof(BankHeader) + bank.body.size()),
                                 .type = static_cast<std::uint8_t>(bank.type),
                                 .version = static_cast<std::uint8_t>(bank.version),
                                 .source = static_cast<std::uint16_t>(bank.source)};
    std::memcpy(next, &bank_header, sizeof bank_header);
    std::copy(bank.body.begin(), bank.body.end(), next + sizeof bank_header);
    next += padded(bank_header.bytes);
  }

  header.bytes.fill(static_cast<std::uint32_t>(bytes));
  std::memcpy(record.data(), &header, sizeof header);
  header.checksum = hash(checked_part(record));
  std::memcpy(record.data(), &header, sizeof header);
}

}  // namespace winnow::mdf
