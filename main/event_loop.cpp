#include "main/event_loop.h"

#include <fmt/core.h>

#include "host/input_files.h"
#include "host/stop.h"
#include "integration/run_geometry.h"
#include "stream/conveyor.h"

namespace winnow {
namespace {

constexpr int events_per_job = 16;

StreamSettings one_at_a_time(StreamSettings settings) {
  settings.events_per_batch = 1;
  settings.pool_bytes = settings.event_bytes;
  settings.download = Download::tables;
  return settings;
}

}  // namespace

Workbench::Workbench(const RunSettings& settings, const RunGeometry& geometry)
    : trigger(settings, geometry),
      stream(trigger.sequence, trigger.conditions, one_at_a_time(trigger.stream_settings), settings.devices.front()),
      feeder(stream) {}

void Workbench::run(RawEvent event, const std::function<void(const EventResult&)>& receive) {
  const OwnedEvent copy(event);
  feeder.process({&copy.indexed(), 1}, nullptr, receive);
}

void study_events(const RunSettings& settings, const std::function<Sequel(Workbench&, RawEvent)>& study) {
  struct Job {
    std::vector<MdfRecord> records;
    std::vector<Sequel> sequels;
  };

  MdfReader reader(input_files(settings.input), [](Damage damage) { throw DamagedRecord(std::move(damage)); });
  const RunGeometry geometry(settings.geometry_folder, reader);
  const int threads = Trigger(settings, geometry).stream_settings.streams_per_device;
  std::vector<Job> jobs(Conveyor::jobs_in_flight(threads));
  const auto read = [&](int index) {
    std::vector<MdfRecord>& records = jobs[index].records;
    records.resize(events_per_job);
    int count = 0;
    while (count < events_per_job && reader.next(records[count])) ++count;
    records.resize(count);
    return count > 0;
  };
  const auto make_worker = [&](int /*worker*/) -> Conveyor::Work {
    return [&, bench = std::make_shared<Workbench>(settings, geometry)](int index) {
      jobs[index].sequels.clear();
      MdfRecord::verify_together(jobs[index].records);
      for (MdfRecord& record : jobs[index].records) {
        record.unpack();
        for (const IndexedEvent& event : record.events()) {
          if (geometry.period_of(event) == none) geometry.refuse(event, record.origin());
          try {
            jobs[index].sequels.push_back(study(*bench, event.banks()));
          } catch (const std::runtime_error& error) {
            throw std::runtime_error(fmt::format("{}: {}", record.origin(), error.what()));
          }
        }
      }
    };
  };
  const auto collect = [&](int index) {
    for (const Sequel& sequel : jobs[index].sequels) sequel();
  };
  Conveyor{read, make_worker, collect, request_stop}.run(threads);
}

}  // namespace winnow
