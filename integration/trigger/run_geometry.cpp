#include "integration/trigger/run_geometry.h"

#include <fmt/format.h>

#include <algorithm>

#include "device/event_model/banks/bank_types.h"
#include "device/event_model/table.h"
#include "host/banks/bank_kinds.h"
#include "host/system/compression.h"
#include "host/system/usage_error.h"
#include "input/detector/built_in_detector.h"
#include "input/field/dipole.h"

namespace winnow {
namespace {

/// One odd event at the start is damage, and so many in a row are the user's mistake.
constexpr std::size_t records_to_try = 4;

Readout readout_of(const IndexedEvent& event) {
  return event.find(bank_type::plume) ? Readout::run3 : Readout::simulation;
}

std::optional<GeometryRecord> geometry_record_in(const IndexedEvent& event) {
  for (const BankRun& run : event.runs) {
    // The record has the lowest source ID of its upper byte, so it starts a run.
    const Bank bank = event[run.first];
    if (const auto record = find_geometry_record({&bank, 1})) return record;
  }
  return std::nullopt;
}

}  // namespace

RunGeometry::RunGeometry(std::string folder, MdfReader& input) : folder_(std::move(folder)) {
  if (!folder_.empty()) read_folder();
  const MdfRecord* first = nullptr;
  for (std::size_t ahead = 0; ahead < records_to_try && input.peek(ahead) != nullptr; ++ahead) {
    const MdfRecord* const record = input.peek_unpacked(ahead);
    if (record == nullptr) continue;
    if (folder_.empty()) use_built_in(readout_of(record->events()[0]));
    if (period_of(record->events()[0]) != none) return;
    if (first == nullptr) first = record;
  }
  if (first != nullptr) refuse(first->events()[0], first->origin());
  if (folder_.empty()) use_built_in(Readout::simulation);
}

RunGeometry::RunGeometry(std::string folder, Readout readout) : folder_(std::move(folder)) {
  folder_.empty() ? use_built_in(readout) : read_folder();
}

std::uint32_t RunGeometry::key() const {
  std::vector<std::uint32_t> words;
  for (const Period& period : periods_) {
    words.push_back(period.first_run);
    words.insert(words.end(), period.checksums.begin(), period.checksums.end());
  }
  return crc32_of(std::as_bytes(std::span{words}));
}

void RunGeometry::read_folder() {
  for (auto& [run, files] : geometry_by_run(folder_)) periods_.push_back({run, files, geometry_checksums(files)});
}

void RunGeometry::use_built_in(Readout readout) {
  GeometryFiles files = built_in_detector(magnet_down, readout);
  periods_.clear();
  for (const float polarity : {magnet_down, magnet_up}) {
    files.set_polarity(polarity);
    periods_.push_back({0, files, geometry_checksums(files)});
  }
}

int RunGeometry::period_for(const IndexedEvent& event, const std::optional<GeometryRecord>& simulated) const {
  if (folder_.empty()) return simulated && simulated->polarity == magnet_up ? 1 : 0;
  if (periods_.size() == 1) return 0;
  const std::optional<Bank> odin = event.find(bank_type::odin);
  const std::uint32_t run = odin ? odin_of({&*odin, 1}).id.run : 0;
  if (run == 0) throw std::runtime_error("it has no run number to choose a geometry by");
  return static_cast<int>(std::ranges::upper_bound(periods_, run, {}, &Period::first_run) - periods_.begin()) - 1;
}

int RunGeometry::period_of(const IndexedEvent& event) const {
  try {
    const std::optional<GeometryRecord> simulated = geometry_record_in(event);
    const int period = period_for(event, simulated);
    const Placement placement = folder_.empty() ? Placement::same : Placement::any;
    const bool fits =
        simulated ? !first_difference(simulated->checksums, periods_[period].checksums, placement) : !folder_.empty();
    return fits ? period : none;
  } catch (const std::runtime_error&) {
    return none;
  }
}

void RunGeometry::refuse(const IndexedEvent& event, const std::string& origin) const {
  const auto because = [&](std::string_view cause) { return fmt::format("{}: {}", origin, cause); };
  std::optional<GeometryRecord> simulated;
  int period = 0;
  try {
    simulated = geometry_record_in(event);
    period = period_for(event, simulated);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(because(error.what()));
  }
  if (!simulated)
    throw UsageError(because("not an event of winnow simulate; give -g DIR, the geometry folder that goes with it"));
  if (folder_.empty()) {
    throw UsageError(because(
        "simulated with another geometry than the built-in detector; give the same -g DIR as to winnow simulate"));
  }

  const std::string_view other_file =
      first_difference(simulated->checksums, periods_[period].checksums, Placement::any).value_or("");
  if (other_file == "polarity.bin") {
    throw std::runtime_error(
        because(fmt::format("simulated with magnet {0}, unlike {1}; `winnow geometry -g {1} --polarity {0} --output "
                            "DIR` makes the right folder",
                            polarity_name(simulated->polarity), folder_)));
  }
  if (simulated->checksums == geometry_checksums(built_in_detector(simulated->polarity, readout_of(event)))) {
    throw std::runtime_error(
        because(fmt::format("simulated with the built-in detector, not with {}; leave out -g", folder_)));
  }
  throw std::runtime_error(
      because(fmt::format("simulated with another geometry than {}: {} differs", folder_, other_file)));
}

}  // namespace winnow
