#include "integration/job/object_reader.h"

#include <future>
#include <limits>

#include "host/system/input_files.h"
#include "integration/job/truth_columns.h"
#include "integration/trigger/warnings.h"

namespace winnow {

ObjectReader::ObjectReader(const RunSettings& settings, bool adds_truth)
    : adds_truth_(adds_truth),
      records_left_(settings.most_events != 0 ? settings.most_events : std::numeric_limits<std::int64_t>::max()),
      reader_(input_files(settings.input), [this](const Damage& damage) { damage_.push_back(damage.message()); }),
      geometry_(settings.geometry_folder, reader_),
      trigger_(settings, geometry_),
      columns_(object_columns(trigger_.sequence)),
      tally_(trigger_.sequence),
      streams_(trigger_.sequence, trigger_.conditions, trigger_.settings_for(Download::tables)) {}

std::optional<Objects> ObjectReader::next(std::int64_t records, const std::function<void()>& between_rounds) {
  const StreamSettings& settings = streams_.settings();
  std::optional<Objects> all;
  while (records > 0 && records_left_ > 0) {
    std::vector<std::future<Objects>> shares;
    double weight = 0;
    for (int index = 0; weight < settings.stream_count() && records > 0 && records_left_ > 0; ++index) {
      if (index == std::ssize(workers_)) workers_.emplace_back(streams_.of_feeder(index));
      Worker& worker = workers_[index];
      const std::int64_t count =
          worker.records.find(reader_, std::min<std::int64_t>({records, records_left_, settings.events_per_batch}));
      weight += worker.records.weight();
      records -= count;
      records_left_ = count == 0 ? 0 : records_left_ - count;
      if (count > 0) shares.push_back(std::async(std::launch::async, [this, &worker] { return process(worker); }));
    }
    for (std::size_t index = 0; index < shares.size(); ++index) {
      if (!all) all = no_event();
      all->append(shares[index].get());
      for (const Damage& damage : workers_[index].records.damage()) damage_.push_back(damage.message());
      tally_.merge(*workers_[index].tally);
      workers_[index].records.clear();
    }
    between_rounds();
  }
  // Even an input without events gives their columns once.
  if (!all && is_fresh_) all = no_event();
  is_fresh_ = false;
  return all;
}

std::vector<std::string> ObjectReader::take_warnings() {
  std::vector<std::string> fresh;
  for (const auto& lines : {trigger_.notes, warnings_of(trigger_.sequence, tally_)}) {
    for (const std::string& line : lines) {
      std::string words = line;
      std::erase_if(words, [](unsigned char letter) { return std::isalpha(letter) == 0; });
      const bool is_new_kind = given_warnings_.insert(words).second;
      if ((is_new_kind || records_left_ == 0) && given_warnings_.insert(line).second) fresh.push_back(line);
    }
  }
  return fresh;
}

Objects ObjectReader::no_event() const {
  Objects objects = Objects::of_no_event(columns_);
  if (adds_truth_) add_truth_of_no_event(objects);
  return objects;
}

Objects ObjectReader::process(Worker& worker) const {
  Objects share;
  worker.feeder.process(worker.records, &worker.tally.emplace(trigger_.sequence), 1, [&](const EventResult& result) {
    Objects event = Objects::of(result, columns_);
    if (adds_truth_) add_truth(event, result.event.banks(), result);
    share.append(event);
  });
  return share;
}

}  // namespace winnow
