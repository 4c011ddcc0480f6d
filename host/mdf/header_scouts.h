#pragma once

#include <deque>
#include <future>
#include <optional>

#include "host/mdf/mdf_format.h"
#include "host/system/file.h"

namespace winnow {

/// Gives the record headers of a plain file to a reader that hops from one to the next. Each header says where the next
/// is, so the hops are serial, and a read for each would limit the rate. Threads therefore go through later stretches
/// ahead of time, from whatever looks like a header. A wrong guess costs only time.
class HeaderScouts {
 public:
  explicit HeaderScouts(std::shared_ptr<const File> file);

  /// The common part of the record header at `offset`, if a record convincingly starts there. Offsets should rise from
  /// call to call.
  std::optional<mdf::RecordHeader> header_at(std::uint64_t offset);

 private:
  struct Sighting {
    std::uint64_t offset;
    /// The bytes around a record header: from one bank header before it to the first bytes of its payload.
    std::array<std::byte, sizeof(BankHeader) + sizeof(mdf::RecordHeader) + 2 * sizeof(BankHeader)> bytes;

    bool read(const File& file) { return file.read_at(offset - sizeof(BankHeader), bytes) == bytes.size(); }
    mdf::RecordHeader header() const { return mdf::common_header(std::span(bytes).subspan(sizeof(BankHeader))); }
  };

  static std::vector<Sighting> scout(const File& file, std::uint64_t begin, std::uint64_t end);
  void advance_to(std::uint64_t offset);

  std::shared_ptr<const File> file_;
  std::uint64_t file_bytes_;
  /// The headers found in the stretch of the file that the reader is in.
  std::vector<Sighting> sightings_;
  std::size_t next_sighting_ = 0;
  std::uint64_t stretch_end_;
  /// The threads that search the following stretches.
  std::deque<std::future<std::vector<Sighting>>> scouts_;
};

}  // namespace winnow
