#include "host/mdf_reader.h"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace winnow {
namespace {

using mdf::RecordHeader;

/// MDF has no magic number; a plausible size, three times over, does that job.
bool looks_like_mdf(const RecordHeader& header) {
  constexpr std::uint32_t shortest_header = offsetof(RecordHeader, trigger_mask);
  const auto [size, second, third] = header.bytes;
  return size == second && size == third && size >= shortest_header;
}

/// Why the record cannot be read, if it cannot.
std::optional<std::string> fault_of(const RecordHeader& header) {
  if (!looks_like_mdf(header)) return "broken record header";
  if (header.version() != mdf::header_version) {
    return fmt::format("MDF header version {}; winnow reads version {}", header.version(), mdf::header_version);
  }
  if (header.payload == mdf::multi_event_payload) return "a multi-event packet (MEP); winnow reads single events";
  if (header.payload != mdf::raw_banks_payload) return fmt::format("unknown kind of payload {}", header.payload);
  if (header.layout != RecordHeader{}.layout || header.bytes[0] < sizeof header) return "broken record header";
  if (header.bytes[0] > mdf::max_record_bytes) {
    return fmt::format("a record of {} bytes; the limit is {}", header.bytes[0], mdf::max_record_bytes);
  }
  return std::nullopt;
}

}  // namespace

MdfReader::Source::Source(const std::string& path) : file(File::open(path)) {
  read_header();
  if (header_bytes == 0) throw std::runtime_error(file.name() + " is empty");
  if (header_bytes < sizeof header.bytes || !looks_like_mdf(header)) {
    throw std::runtime_error(file.name() + " is not an MDF file");
  }
  if (header_bytes < sizeof header) return;
  if (const auto fault = fault_of(header)) throw std::runtime_error(file.name() + " starts with " + *fault);
}

void MdfReader::Source::read_header() { header_bytes = file.read(std::as_writable_bytes(std::span(&header, 1))); }

MdfReader::MdfReader(std::vector<std::string> paths, std::function<void(const std::string&)> on_damage)
    : paths_(std::move(paths)), on_damage_(std::move(on_damage)) {
  for (const std::string& path : paths_) {
    if (path_kind(path) != PathKind::pipe_or_device) try_file(path);
  }
  if (!paths_.empty()) source_.emplace(paths_[next_path_++]);
}

void MdfReader::try_file(const std::string& path) {
  Source source(path);
  if (!source.header.is_compressed()) return;
  mdf::FrameHeader frame{};
  source.file.read(std::as_writable_bytes(std::span(&frame, 1)));
  if (const auto refusal = mdf::codec_refusal(frame)) throw std::runtime_error(path + " is " + *refusal);
}

bool MdfReader::next(MdfRecord& record) {
  if (read_ahead_.empty()) return read_next(record);
  record = std::move(read_ahead_.front());
  read_ahead_.pop_front();
  return true;
}

const MdfRecord* MdfReader::peek() {
  constexpr std::size_t most_records_ahead = 16;
  for (std::size_t index = 0; index < most_records_ahead; ++index) {
    if (index == read_ahead_.size()) {
      MdfRecord record;
      if (!read_next(record)) break;
      read_ahead_.push_back(std::move(record));
    }
    try {
      read_ahead_[index].unpack();
      return &read_ahead_[index];
    } catch (const DamagedRecord&) {
      continue;  // whoever takes it from `next` will find the same, and report it
    }
  }
  return nullptr;
}

bool MdfReader::read_next(MdfRecord& record) {
  while (!source_ || !read_record(*source_, record)) {
    source_.reset();
    if (next_path_ == paths_.size()) return false;
    source_.emplace(paths_[next_path_++]);
  }
  return true;
}

bool MdfReader::read_record(Source& source, MdfRecord& record) const {
  const RecordHeader& header = source.header;
  if (source.offset > 0) source.read_header();
  if (source.header_bytes == 0) return false;
  if (source.header_bytes < sizeof header) return skip_rest(source, "truncated within a record header");
  if (const auto fault = fault_of(header)) return skip_rest(source, *fault);

  const std::span<std::byte> stored = record.reset(source.file.name(), source.offset, header.bytes[0]);
  std::memcpy(stored.data(), &header, sizeof header);
  const std::size_t count = sizeof header + source.file.read(stored.subspan(sizeof header));
  if (count < stored.size()) {
    return skip_rest(source, fmt::format("truncated after {} of the record's {} bytes", count, stored.size()));
  }
  source.offset += count;
  return true;
}

bool MdfReader::skip_rest(const Source& source, const std::string& cause) const {
  const std::optional<std::uint64_t> size = source.file.size();
  on_damage_(fmt::format("{}, bytes {} to {} skipped: {}", source.file.name(), source.offset,
                         size ? std::to_string(*size) : "the end", cause));
  return false;
}

}  // namespace winnow
