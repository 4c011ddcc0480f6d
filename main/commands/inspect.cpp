#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <system_error>

#include "device/event_model/banks/bank_types.h"
#include "host/banks/bank_kinds.h"
#include "host/banks/own_banks.h"
#include "host/mdf/record_batch.h"
#include "host/system/input_files.h"
#include "host/system/text.h"
#include "integration/job/report/input_account.h"
#include "integration/job/simulated_process.h"
#include "main/inspect_output.h"
#include "main/options.h"
#include "main/text_layout.h"

namespace winnow {
namespace {

class Contents {
 public:
  void add(const MdfRecord& record) {
    ++records_;
    compressed_records_ += record.is_compressed() ? 1 : 0;
    for (const IndexedEvent& event : record.events()) add(event.banks());
  }

  void add(RawEvent event) {
    ++events_;
    const EventId id = odin_of(event).id;
    Run& run = runs_[id.run];
    run = {run.events + 1, std::min(run.lowest_event, id.event), std::max(run.highest_event, id.event)};
    if (const std::optional<SimulatedProcess> process = simulated_process(event)) ++processes_[*process];
    for (const Bank& bank : event) {
      Banks& kind = banks_[{bank.type, bank.version, unwrapped(bank).type}];
      kind = {kind.count + 1, kind.bytes + bank.body.size()};
    }
  }

  void print(const InputAccount& input) const {
    fmt::print("{} records, {} of them compressed; {} bytes\n", records_, compressed_records_, input.bytes_read);
    if (input.bytes_skipped > 0) fmt::print("{} of those bytes skipped\n", input.bytes_skipped);
    if (records_ == 0) return;
    if (!processes_.empty()) print_processes();

    fmt::print("\n{:>10} {:>9} {:>14} {:>14}\n", "run", "events", "lowest event", "highest event");
    for (const auto& [number, run] : runs_) {
      fmt::print("{:>10} {:>9} {:>14} {:>14}\n", number, run.events, run.lowest_event, run.highest_event);
    }

    const auto per_event = [&](std::uint64_t sum) { return static_cast<double>(sum) / static_cast<double>(events_); };
    fmt::print("\n{:>10} {:>9} {:>14} {:>14}  {}\n", "bank type", "version", "banks/event", "bytes/event", "name");
    for (const auto& [kind, banks] : banks_) {
      const auto [type, version, content] = kind;
      fmt::print("{:>10} {:>9} {:>14.1f} {:>14.1f}  {}\n", type, version, per_event(banks.count),
                 per_event(banks.bytes), name_of_bank_type(content));
    }
  }

 private:
  void print_processes() const {
    constexpr std::size_t max_listed = 5;
    std::vector<std::pair<SimulatedProcess, std::uint64_t>> counted(processes_.begin(), processes_.end());
    std::ranges::stable_sort(counted, std::greater{}, [](const auto& entry) { return entry.second; });
    fmt::print("\n{:>10}  simulated process, with its charge conjugate\n", "events");
    for (const auto& [process, events] : std::span{counted}.first(std::min(counted.size(), max_listed))) {
      const bool has_both = !process.name.empty() && !process.decay.empty();
      print_wrapped(fmt::format("{:>10}  ", events), process.name + (has_both ? ": " : "") + process.decay);
    }
    if (counted.size() > max_listed) fmt::print("{:>10}  and {} rarer decays\n", "", counted.size() - max_listed);
  }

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
  std::uint64_t events_ = 0;
  std::map<std::uint32_t, Run> runs_;
  std::map<SimulatedProcess, std::uint64_t> processes_;
  std::map<std::array<int, 3>, Banks> banks_;  // by type, version and the type of what they carry
};

/// Reports damage and goes on. A record that `visit` refuses counts as damaged.
InputAccount for_each_record(const std::string& path, const std::function<void(MdfRecord&)>& visit) {
  InputAccount input;
  MdfReader reader({path}, [&](const Damage& damage) { input.add(damage, print_problem); });
  for (RecordBatch batch; batch.find(reader, 1) > 0;) {
    while (batch.next_event() != nullptr) continue;
    for (const Damage& damage : batch.damage()) input.add(damage, print_problem);
    try {
      for (MdfRecord& record : batch.records()) {
        if (!record.events().empty()) visit(record);
      }
    } catch (const DamagedRecord& error) {
      input.add(error.damage, print_problem);
    }
  }
  input.bytes_read = reader.bytes_read();
  return input;
}

LineTable table_of_names(const std::string& path) {
  constexpr std::size_t max_bytes = 1 << 20;
  LineTable table;
  for (const std::string& name : read_lines(path, max_bytes)) {
    if (!name.empty() && !name.starts_with('#')) table.names.emplace(table.names.size() + 1, name);
  }
  return table;
}

}  // namespace

int inspect_command(const Arguments& arguments) {
  std::vector<std::string> paths;
  bool wants_decisions = false;
  bool wants_reports = false;
  std::string names_file;
  Options options("winnow inspect FILE [OPTION]...", "winnow inspect accepted.mdf --decisions");
  options.operands(paths, 1, 1);
  options.flag("decisions", wants_decisions, "list the lines that fired in each event of a trigger output");
  options.flag("reports", wants_reports,
               "list the lines that fired, with their candidates, routing bits and luminosity counters");
  options.text("line-names", "F", names_file,
               "a text file with the lines' names in the order of their IDs, for --decisions and --reports");
  if (!options.parse(arguments)) return exit_status::done;
  const std::string path = input_path(paths.front());

  InputAccount input;
  if (wants_decisions || wants_reports || !names_file.empty()) {
    const std::optional<LineTable> table = names_file.empty() ? read_line_table(path) : table_of_names(names_file);
    input = for_each_record(path, [&](MdfRecord& record) {
      for (const IndexedEvent& crossing : record.events()) {
        const std::vector<Bank> event = crossing.banks();
        if (std::ranges::count(event, bank_type::decision_reports, &Bank::type) == 0) {
          throw std::runtime_error(record.origin() + ": no HltDecReports, so this is no trigger output");
        }
        try {
          print_decisions(event, table);
          if (wants_reports) print_reports(event, table);
        } catch (const std::system_error&) {
          throw;  // the printing failed, not the event
        } catch (const std::runtime_error& error) {
          record.fail(error.what());
        }
      }
    });
  } else {
    Contents contents;
    input = for_each_record(path, [&](const MdfRecord& record) { contents.add(record); });
    contents.print(input);
  }
  return input.stretches_skipped > 0 ? exit_status::done_with_damage : exit_status::done;
}

}  // namespace winnow
