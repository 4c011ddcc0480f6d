#include "host/reports/mdf_output.h"

#include <algorithm>

#include "device/event_model/banks/bank_types.h"
#include "host/banks/own_banks.h"
#include "host/mdf/mdf_format.h"
#include "host/reports/luminosity_summary.h"

namespace winnow {
namespace {

using Words = std::vector<std::uint32_t>;

bool is_trigger_output(const Bank& bank) {
  using namespace bank_type;
  return bank.type == decision_reports || bank.type == routing_bits || bank.type == selection_reports ||
         bank.type == luminosity_summary;
}

/// The body of the luminosity summary. It is empty unless a luminosity line fired.
Words luminosity_of(const AcceptedEvent& event, const OutputFormat& format) {
  for (const auto& [name, form] :
       {std::pair{"Hlt1ODIN1kHzLumi", LuminosityForm::long_form}, {"Hlt1ODINLumi", LuminosityForm::short_form}}) {
    const auto line = std::ranges::find(format.line_names, name);
    if (line != format.line_names.end() && event.bits.fired(static_cast<int>(line - format.line_names.begin()))) {
      return encode_luminosity(luminosity_layout(form, format.conventions), event.banks, event.luminosity);
    }
  }
  return {};
}

SelectionReport in_format(SelectionReport report, const OutputFormat& format) {
  if (format.extra_names.empty()) SelectionReport::for_each_object(report, [](auto& object) { object.extras.clear(); });
  for (SelectionReport::Line& line : report.lines) line.id = format.ids.of_line.at(line.id - 1);
  std::ranges::sort(report.lines, {}, &SelectionReport::Line::id);
  return report;
}

}  // namespace

void append_trigger_record(std::vector<std::byte>& out, const AcceptedEvent& event, const OutputFormat& format) {
  const bool has_system_bits = format.conventions == Conventions::from_2024;
  const int hlt1_source = has_system_bits ? hlt1_system_source : 0x0100;
  const int selections_source = has_system_bits ? hlt1_source : 0x2000;
  const int selections_version = has_system_bits ? 12 : 11;

  Words routing(3);  // the last two words are for later trigger stages
  for (int line = 0; line < std::ssize(format.line_names); ++line)
    routing[0] |= event.bits.fired(line) ? format.routing_bits[line] : 0;
  const Words decisions = encode_decisions(event.bits, format.ids, format.tck);
  const Words selections = encode_selection_report(in_format(event.selections, format));
  const Words luminosity = luminosity_of(event, format);

  std::vector<Bank> banks;
  const auto add = [&](int type, int version, int source, std::span<const std::uint32_t> words) {
    for (std::size_t count = 0; !words.empty(); words = words.subspan(count)) {
      count = std::min(words.size(), mdf::max_bank_bytes / sizeof(std::uint32_t));
      banks.push_back({type, version, source++, std::as_bytes(words.first(count))});
    }
  };
  add(bank_type::decision_reports, decision_reports_version, hlt1_source, decisions);
  add(bank_type::routing_bits, 0, hlt1_source, routing);
  add(bank_type::selection_reports, selections_version, selections_source, selections);
  add(bank_type::luminosity_summary, luminosity_version, hlt1_source, luminosity);

  const EventId& id = event.state.id;
  mdf::append_record(
      out,
      {.trigger_mask = {routing[0], routing[1], routing[2], ~0U}, .run = id.run, .orbit = id.orbit, .bunch = id.bunch},
      banks);
}

void append_accepted_record(std::vector<std::byte>& out, RawEvent event, bool is_verified, MdfRecord& trigger_record,
                            Codec codec) {
  trigger_record.unpack();
  std::vector<Bank> banks(event.begin(), event.end());
  std::erase_if(banks, is_trigger_output);
  const std::vector<OwnedBank> carriers = wrap_own_banks(banks);
  std::ranges::copy(trigger_record.events().front().banks(), std::back_inserter(banks));
  auto header = mdf::load<mdf::RecordHeader>(trigger_record.stored());
  header.checksum = is_verified ? mdf::unsealed : 0;
  mdf::append_unsealed_record(out, header, banks, codec);
}

void append_accepted_record(std::vector<std::byte>& out, const AcceptedEvent& event, const OutputFormat& format) {
  std::vector<std::byte> bytes;
  append_trigger_record(bytes, event, format);
  append_accepted_record(out, event.banks, event.is_verified, records_in(bytes, "the trigger's banks").front(),
                         format.codec);
}

MdfWriter::MdfWriter(File file, const OutputFormat& format, std::string_view configuration) : file_(std::move(file)) {
  if (!file_.is_partial()) return;
  texts_beside_ = {line_table_text(format.ids, format.conventions, format.extra_names), std::string(configuration)};
  for (const std::string& other : paths_beside(file_.name())) {
    const std::string& text = texts_beside_.at(beside_.size());
    beside_.emplace_back(File::create(other)).write(std::as_bytes(std::span(text)));
  }
}

std::vector<std::string> MdfWriter::paths_beside(const std::string& path) {
  return {line_table_path(path), path + ".config.json"};
}

void MdfWriter::write(std::span<const std::byte> records) {
  // The input may have been a pipe, in which case these records are the only copy.
  if (!records.empty()) file_.keep_if_unfinished();
  file_.write(records);
}

std::string MdfWriter::close(File::IfStopped if_stopped) {
  std::string path = file_.close(if_stopped);
  for (std::size_t index = 0; index < beside_.size(); ++index) {
    if (path == file_.name()) {
      beside_[index].close(File::IfStopped::replace);
    } else {
      write_text(paths_beside(path)[index], texts_beside_.at(index));
    }
  }
  return path;
}

}  // namespace winnow
