// Accepted events, as MDF. Workers make the records, and one writer puts them in order.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "device/event_model/event_bits.h"
#include "device/event_model/event_state.h"
#include "device/event_model/reports.h"
#include "host/mdf/mdf_record.h"
#include "host/reports/decision_reports.h"
#include "host/reports/selection_reports.h"
#include "host/system/compression.h"
#include "host/system/file.h"

namespace winnow {

struct OutputFormat {
  std::vector<std::string> line_names;
  LineIds ids;
  /// For each line, the routing bits that it sets.
  std::vector<std::uint32_t> routing_bits;
  std::uint32_t tck;
  Conventions conventions;
  Codec codec;
  /// By key, from 1. The reports have no extra information without them.
  std::vector<std::string> extra_names;
};

struct AcceptedEvent {
  RawEvent banks;
  EventState state;
  EventBits bits;
  /// The ID of a line is here its place in the menu, from 1.
  SelectionReport selections;
  std::optional<LuminosityCounters> luminosity;
  /// Whether the checksum of its record was found to be right.
  bool is_verified = false;
};

/// Appends an uncompressed record that holds only the trigger's own banks.
void append_trigger_record(std::vector<std::byte>& out, const AcceptedEvent& event, const OutputFormat& format);

/// Appends the event's banks, with those of its `trigger_record` in place of any earlier ones. `mdf::seal_records` then
/// gives it a checksum, unless nothing vouches for its banks.
void append_accepted_record(std::vector<std::byte>& out, RawEvent event, bool is_verified, MdfRecord& trigger_record,
                            Codec codec);

/// Makes the trigger's banks, and appends the event's record with them.
void append_accepted_record(std::vector<std::byte>& out, const AcceptedEvent& event, const OutputFormat& format);

class MdfWriter {
 public:
  /// Unless the file is a pipe or a device, the names of the lines and the configuration go beside it.
  MdfWriter(File file, const OutputFormat& format, std::string_view configuration);

  static std::vector<std::string> paths_beside(const std::string& path);

  void write(std::span<const std::byte> records);

  /// Flushes the file to the disk, and returns its size in bytes.
  std::uint64_t sync() { return file_.sync(); }

  /// Returns the path that holds the events. Throws if the last bytes could not be written.
  std::string close(File::IfStopped if_stopped = File::IfStopped::stay_partial);

 private:
  File file_;
  std::array<std::string, 2> texts_beside_;
  std::vector<File> beside_;
};

}  // namespace winnow
