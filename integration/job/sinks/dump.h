// The CSV files of --dump.
#pragma once

#include <string>
#include <vector>

#include "host/reports/reconstructed_event.h"
#include "host/system/file.h"
#include "integration/job/sink.h"
#include "stream/objects/object_columns.h"

namespace winnow {

/// Some events' text for each file of a `Dump`.
using DumpRows = std::vector<std::string>;

class Dump : public TableSink<DumpRows> {
 public:
  /// Creates the folder, and in it the files whose content the sequence makes.
  Dump(const std::string& folder, const Sequence& sequence);

  /// The paths of all the files that a dump may write or remove.
  static std::vector<std::string> paths_in(const std::string& folder);
  /// Throws UsageError if files of other ranks would stay. A process that is alone has 0 `ranks`.
  static void refuse_other_job(const std::string& folder, int ranks);

  /// Also removes the files of an earlier dump that this one has not replaced.
  void close();

 private:
  using RowMaker = std::function<void(std::string& csv, const EventResult&, const ReconstructedEvent&)>;

  void add(DumpRows& rows, const JobEvent& event) const override;
  void take(DumpRows rows) override;
  void add_file(bool is_made, std::string_view name, std::string_view header, RowMaker make_rows);
  void add_table_files(const std::string& prefix, const std::vector<ObjectColumn>& all);
  template <class Hits>
  void add_hits_file(const Sequence& sequence);

  std::string folder_;
  std::vector<File> files_;
  std::vector<std::string> stale_paths_;
  std::vector<RowMaker> row_makers_;
};

}  // namespace winnow
