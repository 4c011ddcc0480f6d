#include "host/mdf_record.h"

#include <fmt/core.h>
#include <libdeflate.h>

#include <memory>

#include "device/event_model/bank_types.h"
#include "host/mdf_format.h"

namespace winnow {
namespace {

using mdf::FrameHeader;

std::size_t bytes_of(FrameHeader::Size size) { return size[0] | size[1] << 8 | size[2] << 16; }

libdeflate_decompressor* decompressor() {
  thread_local const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> own(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!own) throw std::bad_alloc();
  return own.get();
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
  banks_.clear();
  return stored_.renew(bytes);
}

bool MdfRecord::is_compressed() const { return mdf::load<mdf::RecordHeader>(stored()).is_compressed(); }

std::string MdfRecord::origin() const { return fmt::format("{}, record at byte {}", file_, offset_); }

void MdfRecord::verify_together(std::span<MdfRecord> records) {
  const auto checksum_of = [](const MdfRecord& record) {
    return mdf::load<mdf::RecordHeader>(record.stored()).checksum;
  };
  std::vector<std::span<const std::byte>> parts(records.size());
  for (std::size_t index = 0; index < records.size(); ++index) {
    if (checksum_of(records[index]) != 0) parts[index] = mdf::checked_part(records[index].stored());
  }
  for (std::size_t index = 0; const std::uint32_t hash : mdf::hashes(parts)) {
    records[index].is_verified_ = hash == checksum_of(records[index]);
    ++index;
  }
}

void MdfRecord::unpack() {
  const auto header = mdf::load<mdf::RecordHeader>(stored());
  if (!is_verified_ && header.checksum != 0 && header.checksum != mdf::hash(mdf::checked_part(stored()))) {
    fail("wrong checksum");
  }
  const std::span<const std::byte> payload = stored().subspan(sizeof header);
  split(header.is_compressed() ? decompress(payload) : payload);
}

std::span<const std::byte> MdfRecord::decompress(std::span<const std::byte> frame) {
  if (frame.size() < sizeof(FrameHeader)) fail("too short to be compressed");
  const auto header = mdf::load<FrameHeader>(frame);
  if (const auto refusal = mdf::codec_refusal(header)) fail(*refusal);
  if (header.codec != FrameHeader::zlib) fail("compressed with an unknown codec");

  const std::span<const std::byte> stream = frame.subspan(sizeof header);
  if (bytes_of(header.compressed) != stream.size()) fail("the compressed data do not fill the record");
  const std::span<std::byte> expanded = expanded_.renew(bytes_of(header.expanded));
  if (libdeflate_zlib_decompress(decompressor(), stream.data(), stream.size(), expanded.data(), expanded.size(),
                                 nullptr) != LIBDEFLATE_SUCCESS) {
    fail("broken zlib data");
  }
  return expanded;
}

void MdfRecord::split(std::span<const std::byte> payload) {
  banks_.clear();
  for (std::size_t offset = 0; offset < payload.size();) {
    const std::span<const std::byte> rest = payload.subspan(offset);
    const auto fail_bank = [&](const char* cause) { fail(fmt::format("bank {} {}", banks_.size() + 1, cause)); };
    if (rest.size() < sizeof(mdf::BankHeader)) fail_bank("is cut short");
    const auto header = mdf::load<mdf::BankHeader>(rest);
    if (header.magic != mdf::BankHeader::expected_magic || header.bytes < sizeof header) fail_bank("has a bad header");
    if (header.bytes > rest.size()) fail_bank("is cut short");
    if (header.type == bank_type::time_alignment) fail("it holds several crossings (TAE), which winnow does not read");

    banks_.push_back({header.type, header.version, header.source, rest.first(header.bytes).subspan(sizeof header)});
    offset += mdf::padded(header.bytes);
  }
}

void MdfRecord::fail(const std::string& cause) {
  banks_.clear();
  throw DamagedRecord(origin() + ": " + cause);
}

}  // namespace winnow
