#include "integration/job/object_reader.h"

#include <cctype>

#include "host/system/stop.h"
#include "integration/job/truth_columns.h"
#include "integration/trigger/warnings.h"

namespace winnow {

ObjectReader::ObjectReader(const RunSettings& settings, bool adds_truth, const Notices& notices)
    : adds_truth_(adds_truth),
      note_(notices.note),
      run_(settings, Task::objects, notices),
      columns_(object_columns(sequence())) {
  run_.add_sink(*this);
}

std::optional<Objects> ObjectReader::next(std::int64_t records) {
  if (has_ended_) return std::nullopt;
  gathered_ = Objects::of_no_event(columns_, sequence().bit_layout());
  if (adds_truth_) add_truth_of_no_event(gathered_);
  const std::int64_t found = run_.process(records);
  has_ended_ = found < records || is_stop_requested();
  warn_of(warnings_of(sequence(), run_.tally()));
  if (const std::optional<Report> report = has_ended_ ? run_.finish() : std::nullopt) warn_of(report->last_words());
  // Even an input without events gives their columns once.
  if (!std::exchange(is_fresh_, false) && found == 0) return std::nullopt;
  return std::move(gathered_);
}

void ObjectReader::add(Objects& share, const JobEvent& event) const {
  Objects own = Objects::of(event.result, columns_);
  if (adds_truth_) add_truth(own, event.result.event.banks(), event.result);
  share.append(own);
}

void ObjectReader::warn_of(const std::vector<std::string>& lines) {
  for (const std::string& line : lines) {
    std::string words = line;
    std::erase_if(words, [](unsigned char letter) { return std::isalpha(letter) == 0; });
    const bool is_new_kind = given_warnings_.insert(words).second;
    if ((is_new_kind || has_ended_) && given_warnings_.insert(line).second) note_(line);
  }
}

}  // namespace winnow
