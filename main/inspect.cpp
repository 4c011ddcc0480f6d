#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>

#include "device/event_model/bank_types.h"
#include "device/event_model/odin_bank.h"
#include "host/decision_reports.h"
#include "host/mdf_reader.h"
#include "host/raw_bank_view.h"
#include "main/commands.h"
#include "main/options.h"

namespace winnow {
namespace {

/// The types that LHCb's Run 3 files commonly hold.
std::string_view name_of_type(int type) {
  static const std::map<int, std::string_view> names{{8, "Velo"},
                                                     {9, "Rich"},
                                                     {13, "Muon"},
                                                     {15, "DAQ"},
                                                     {16, "ODIN"},
                                                     {17, "HltDecReports"},
                                                     {21, "EcalPacked"},
                                                     {22, "HcalPacked"},
                                                     {32, "true particles"},
                                                     {33, "true vertices"},
                                                     {53, "HltRoutingBits"},
                                                     {54, "HltSelReports"},
                                                     {56, "HltLumiSummary"},
                                                     {63, "VP"},
                                                     {64, "FTCluster"},
                                                     {66, "UT"},
                                                     {73, "VPRetinaCluster"},
                                                     {77, "Calo"},
                                                     {84, "Plume"}};
  const auto name = names.find(type);
  return name == names.end() ? "-" : name->second;
}

const Bank* find_bank(const MdfRecord& record, int type) {
  const std::span<const Bank> banks = record.banks();
  const auto bank = std::find_if(banks.begin(), banks.end(), [&](const Bank& it) { return it.type == type; });
  return bank == banks.end() ? nullptr : &*bank;
}

/// All zero without a readable ODIN bank, as in the trigger.
EventId id_of(const MdfRecord& record) {
  const Bank* bank = find_bank(record, bank_type::odin);
  OdinBank odin{};
  return bank != nullptr && read_odin(raw_bank_view(*bank), odin) == Outcome::done ? odin.id : EventId{};
}

class Contents {
 public:
  void add(const MdfRecord& record) {
    ++records_;
    compressed_records_ += record.is_compressed() ? 1 : 0;
    stored_bytes_ += record.stored_bytes();

    const EventId id = id_of(record);
    Run& run = runs_[id.run];
    run = {run.events + 1, std::min(run.lowest_event, id.event), std::max(run.highest_event, id.event)};
    for (const Bank& bank : record.banks()) {
      Banks& kind = banks_[{bank.type, bank.version}];
      kind = {kind.count + 1, kind.bytes + bank.body.size()};
    }
  }

  void print() const {
    fmt::print("{} records, {} of them compressed; {} bytes\n", records_, compressed_records_, stored_bytes_);
    if (records_ == 0) return;

    fmt::print("\n{:>10} {:>9} {:>14} {:>14}\n", "run", "events", "lowest event", "highest event");
    for (const auto& [number, run] : runs_) {
      fmt::print("{:>10} {:>9} {:>14} {:>14}\n", number, run.events, run.lowest_event, run.highest_event);
    }

    const auto per_event = [&](std::uint64_t sum) { return static_cast<double>(sum) / static_cast<double>(records_); };
    fmt::print("\n{:>10} {:>9} {:>14} {:>14}  {}\n", "bank type", "version", "banks/event", "bytes/event", "name");
    for (const auto& [kind, banks] : banks_) {
      fmt::print("{:>10} {:>9} {:>14.1f} {:>14.1f}  {}\n", kind.first, kind.second, per_event(banks.count),
                 per_event(banks.bytes), name_of_type(kind.first));
    }
  }

 private:
  struct Run {
    std::uint64_t events = 0;
    std::uint64_t lowest_event = std::numeric_limits<std::uint64_t>::max();
    std::uint64_t highest_event = 0;
  };
  struct Banks {
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
  };

  std::uint64_t records_ = 0;
  std::uint64_t compressed_records_ = 0;
  std::uint64_t stored_bytes_ = 0;
  std::map<std::uint32_t, Run> runs_;
  std::map<std::pair<int, int>, Banks> banks_;  // by type and version
};

Decisions decisions_of(const MdfRecord& record) {
  const Bank* bank = find_bank(record, bank_type::decision_reports);
  if (bank == nullptr) throw std::runtime_error(record.origin() + ": no HltDecReports, so this is no trigger output");
  try {
    return decode_decisions(*bank);
  } catch (const std::runtime_error& error) {
    throw DamagedRecord(record.origin() + ": " + error.what());
  }
}

void print_decisions(const MdfRecord& record, const LineTable& table) {
  const Decisions decisions = decisions_of(record);
  const EventId id = id_of(record);
  fmt::print("run {} event {}:", id.run, id.event);
  for (const int line : decisions.fired_ids) {
    // Files can be joined, so the table need not be for every record.
    const bool has_name = decisions.key == table.key && table.names.contains(line);
    fmt::print(" {}", has_name ? table.names.at(line) : std::to_string(line));
  }
  fmt::print("\n");
}

/// Reports damage and goes on. Returns the exit status.
int for_each_record(const std::string& path, const std::function<void(const MdfRecord&)>& visit) {
  int status = exit_status::done;
  const auto report_damage = [&](const std::string& message) {
    print_problem(message);
    status = exit_status::done_with_damage;
  };
  MdfReader reader({path}, report_damage);
  for (MdfRecord record; reader.next(record);) {
    try {
      record.unpack();
      visit(record);
    } catch (const DamagedRecord& error) {
      report_damage(error.what());
    }
  }
  return status;
}

}  // namespace

int inspect_command(const Arguments& arguments) {
  std::vector<std::string> paths;
  bool wants_decisions = false;
  Options options("winnow inspect FILE [--decisions]");
  options.operands(paths, 1, 1);
  options.flag("decisions", wants_decisions, "list the lines that fired in each event of a trigger output");
  if (!options.parse(arguments)) return exit_status::done;
  const std::string& path = paths.front();

  if (wants_decisions) {
    const LineTable table = read_line_table(path).value_or(LineTable{});
    return for_each_record(path, [&](const MdfRecord& record) { print_decisions(record, table); });
  }
  Contents contents;
  const int status = for_each_record(path, [&](const MdfRecord& record) { contents.add(record); });
  contents.print();
  return status;
}

}  // namespace winnow
