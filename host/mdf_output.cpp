#include "host/mdf_output.h"

#include "device/event_model/bank_types.h"
#include "host/decision_reports.h"
#include "host/mdf_format.h"

namespace winnow {

void append_accepted_record(std::vector<std::byte>& out, const MdfRecord& record, const EventState& event,
                            std::span<const std::string> line_names) {
  std::vector<Bank> banks(record.banks().begin(), record.banks().end());
  std::erase_if(banks, [](const Bank& bank) { return bank.type == bank_type::decision_reports; });
  const std::vector<std::uint32_t> decisions = encode_decisions(event, line_names);
  banks.push_back(decision_bank(decisions));
  mdf::append_record(out, {.run = event.id.run, .orbit = event.id.orbit, .bunch = event.id.bunch}, banks);
}

MdfWriter::MdfWriter(const std::string& path, std::span<const std::string> line_names) : file_(File::create(path)) {
  if (file_.size().has_value()) write_line_table(path, line_names);
}

}  // namespace winnow
