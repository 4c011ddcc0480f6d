#include "integration/object_reader.h"

#include <future>
#include <limits>

#include "host/input_files.h"
#include "integration/truth_columns.h"

namespace winnow {

ObjectReader::ObjectReader(const RunSettings& settings, bool adds_truth)
    : settings_(settings),
      adds_truth_(adds_truth),
      records_left_(settings.most_events != 0 ? settings.most_events : std::numeric_limits<std::int64_t>::max()),
      reader_(input_files(settings.input), [this](const Damage& damage) { damage_.push_back(damage.message()); }),
      geometry_(settings.geometry_folder, reader_),
      trigger_(settings, geometry_),
      columns_(object_columns(trigger_.sequence)) {
  trigger_.stream_settings.download_tables = true;
}

std::optional<Objects> ObjectReader::next(std::int64_t records, const std::function<void()>& between_rounds) {
  const auto device = static_cast<int>(settings_.device);
  open_device(device);
  const std::int64_t per_stream = trigger_.stream_settings.events_per_batch;
  std::optional<Objects> all;
  std::vector<MdfRecord> round;
  while (records > 0 && records_left_ > 0) {
    round.resize(std::min({records, records_left_, per_stream * trigger_.stream_count}));
    std::int64_t count = 0;
    while (count < std::ssize(round) && reader_.next(round[count])) ++count;
    records -= count;
    records_left_ = count < std::ssize(round) ? 0 : records_left_ - count;

    std::vector<std::future<Share>> shares;
    for (std::int64_t first = 0; first < count; first += per_stream) {
      if (shares.size() == streams_.size()) {
        streams_.push_back(std::make_unique<Stream>(trigger_.sequence, trigger_.conditions, trigger_.stream_settings));
      }
      const std::span part = std::span{round}.subspan(first, std::min(per_stream, count - first));
      shares.push_back(std::async(std::launch::async, [this, device, part, stream = streams_[shares.size()].get()] {
        open_device(device);
        return process(*stream, part);
      }));
    }
    for (std::future<Share>& future : shares) {
      const Share share = future.get();
      if (!all) all = no_event();
      all->append(share.objects);
      damage_.insert(damage_.end(), share.damage.begin(), share.damage.end());
    }
    between_rounds();
  }
  // Even an input without events gives their columns once.
  if (!all && is_fresh_) all = no_event();
  is_fresh_ = false;
  return all;
}

Objects ObjectReader::no_event() const {
  Objects objects = Objects::of_no_event(columns_);
  if (adds_truth_) add_truth_of_no_event(objects);
  return objects;
}

ObjectReader::Share ObjectReader::process(Stream& stream, std::span<MdfRecord> records) const {
  Share share;
  std::vector<RawEvent> events;
  MdfRecord::verify_together(records);
  for (MdfRecord& record : records) {
    try {
      record.unpack();
    } catch (const DamagedRecord& error) {
      share.damage.push_back(error.damage.message());
    }
    events.insert(events.end(), record.events().begin(), record.events().end());
  }
  // An event that overflows comes late.
  std::vector<Objects> by_event(events.size());
  stream.process(events, 1, [&](int event, const EventResult& result) {
    by_event[event] = Objects::of(result, columns_);
    if (adds_truth_) add_truth(by_event[event], events[event], result);
  });
  for (const Objects& event : by_event) share.objects.append(event);
  return share;
}

}  // namespace winnow
