#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "host/file.h"
#include "host/mdf_format.h"
#include "host/mdf_record.h"

namespace winnow {

/// Reads the records of several files in turn. It never seeks, so pipes work.
class MdfReader {
 public:
  /// Throws if a file is missing, unreadable, empty or not MDF. A pipe that is not the first file cannot be looked
  /// into ahead of time, so for that `next` throws.
  ///
  /// Where a file ends within a record, or a later header is broken, `on_damage` gets one line that says which bytes
  /// are skipped and why, and reading goes on with the next file.
  MdfReader(std::vector<std::string> paths, std::function<void(const std::string&)> on_damage);

  /// Fills `record`, which is not yet unpacked. False when all files have ended.
  bool next(MdfRecord& record);

  /// The next record that is not damaged, unpacked, or null if none comes soon. `next` still gives every record.
  const MdfRecord* peek();

 private:
  /// An open file, and as much as it had of the header at `offset`.
  struct Source {
    explicit Source(const std::string& path);
    void read_header();

    File file;
    std::uint64_t offset = 0;
    mdf::RecordHeader header{};
    std::size_t header_bytes = 0;
  };

  static void try_file(const std::string& path);
  bool read_next(MdfRecord& record);
  bool read_record(Source& source, MdfRecord& record) const;
  bool skip_rest(const Source& source, const std::string& cause) const;

  std::vector<std::string> paths_;
  std::function<void(const std::string&)> on_damage_;
  std::size_t next_path_ = 0;
  std::optional<Source> source_;
  std::deque<MdfRecord> read_ahead_;
};

}  // namespace winnow
