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
  settings.events_per_batch = settings.events_per_pass = 1;
  settings.download_tables = true;
  return settings;
}

}  // namespace

Workbench::Workbench(const RunSettings& settings, const RunGeometry& geometry)
    : trigger(settings, geometry),
      stream(trigger.sequence, trigger.conditions, one_at_a_time(trigger.stream_settings)) {}

void Workbench::run(RawEvent event, const std::function<void(const EventResult&)>& receive) {
  stream.process({&event, 1}, 1, [&](int /*event*/, const EventResult& result) { receive(result); });
}

void study_events(const RunSettings& settings, const std::function<Sequel(Workbench&, RawEvent)>& study) {
  struct Job {
    std::vector<MdfRecord> records;
    std::vector<Sequel> sequels;
  };

  MdfReader reader(input_files(settings.input), [](Damage damage) { throw DamagedRecord(std::move(damage)); });
  const RunGeometry geometry(settings.geometry_folder, reader);
  const int threads = Trigger(settings, geometry).stream_count;
  std::vector<Job> jobs(Conveyor::jobs_in_flight(threads));
  const auto read = [&](int index) {
    std::vector<MdfRecord>& records = jobs[index].records;
    records.resize(events_per_job);
    int count = 0;
    while (count < events_per_job && reader.next(records[count])) ++count;
    records.resize(count);
    return count > 0;
  };
  const auto make_worker = [&]() -> Conveyor::Work {
    return [&, bench = std::make_shared<Workbench>(settings, geometry)](int index) {
      jobs[index].sequels.clear();
      MdfRecord::verify_together(jobs[index].records);
      for (MdfRecord& record : jobs[index].records) {
        record.unpack();
        for (const RawEvent event : record.events()) {
          if (geometry.period_of(event) == none) geometry.refuse(event, record.origin());
          try {
            jobs[index].sequels.push_back(study(*bench, event));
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
