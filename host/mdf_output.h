// Accepted events, as MDF. Workers make the records, and one writer puts them in order.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "device/event_model/event_state.h"
#include "host/file.h"
#include "host/mdf_record.h"

namespace winnow {

/// Appends the banks of an unpacked record, with the event's decisions in place of any earlier ones.
void append_accepted_record(std::vector<std::byte>& out, const MdfRecord& record, const EventState& event,
                            std::span<const std::string> line_names);

class MdfWriter {
 public:
  /// Creates the file and, unless it is a pipe or a device, the table of line names beside it. The table comes first
  /// so that the output of a run that was cut short can still be read.
  MdfWriter(const std::string& path, std::span<const std::string> line_names);

  void write(std::span<const std::byte> records) { file_.write(records); }

  /// Throws if the last bytes could not be written.
  void close() { file_.close(); }

 private:
  File file_;
};

}  // namespace winnow
