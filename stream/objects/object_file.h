// The file of --save-objects. docs/compression.md has the format.
#pragma once

#include <fstream>

#include "host/system/file.h"
#include "stream/objects/array_codec.h"
#include "stream/objects/objects.h"

namespace winnow {

inline constexpr int object_file_version = 2;

class ObjectWriter {
 public:
  /// `bounds` are COLUMN=ERROR, and later ones win. Throws UsageError if one makes no sense.
  ObjectWriter(const std::string& path, const Sequence& sequence, const std::string& configuration,
               const std::vector<std::string>& bounds, double control_share, int device);

  /// The columns that `add` needs of each event.
  const std::vector<ObjectColumn>& columns() const { return columns_; }
  /// `add` and `close` throw UsageError once it is clear that a bound turns its whole column to 0.
  void add(const Objects& events);
  /// Finishes the file, and returns its path.
  std::string close();

 private:
  void write_block(Objects& block, bool is_control);
  void write_checked(std::vector<std::uint32_t> words);
  void refuse_lost_columns(std::int64_t min_lost_values) const;

  std::vector<ObjectColumn> columns_;
  float control_share_;
  ArrayCodec codec_;
  File file_;
  /// The columns with a bound of the user's that has kept no value yet, and how many it has turned to 0.
  std::map<std::string, std::int64_t> lost_values_;
  Objects lossy_;
  Objects control_;
};

/// Reads a file of saved objects. On damage, every function throws std::runtime_error with the path.
class ObjectFile {
 public:
  struct Block {
    bool is_control;
    /// The run and the event number of each event.
    std::vector<std::pair<std::uint32_t, std::uint64_t>> events;
    std::uint64_t offset;
    std::uint32_t words;
  };

  /// Reads the header and the list of events in each block, and no objects.
  explicit ObjectFile(std::string path, int device = 0);

  /// The JSON with the configuration, the names of the steps, the columns with their bounds, and from version 2 on the
  /// `candidate_layout`.
  const std::string& header() const { return header_; }
  const std::vector<Block>& blocks() const { return blocks_; }
  Objects read(const Block& block);

 private:
  struct Column {
    std::string name;
    bool is_float;
    codec::Quantiser quantiser;
  };

  void read_header();
  void list_blocks();
  std::vector<std::uint32_t> read_checked(std::uint64_t words);
  [[noreturn]] void fail(std::string_view cause) const;

  std::string path_;
  std::ifstream stream_;
  std::uint64_t size_;
  std::string header_;
  std::vector<Column> columns_;
  std::vector<Block> blocks_;
  ArrayCodec codec_;
};

}  // namespace winnow
