#include "main/event_loop.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "host/system/input_files.h"
#include "host/system/stop.h"
#include "integration/trigger/run_geometry.h"
#include "integration/trigger/warnings.h"
#include "main/commands.h"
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
  feeder.process({&copy.indexed(), 1}, std::exchange(tally, nullptr), receive);
}

int study_events(const RunSettings& settings, const std::function<Sequel(Workbench&, RawEvent)>& study) {
  struct Job {
    RecordBatch records;
    std::optional<Tally> tally;
    std::vector<Sequel> sequels;
  };

  MdfReader reader(input_files(settings.input), [](Damage damage) { throw DamagedRecord(std::move(damage)); });
  const RunGeometry geometry(settings.geometry_folder, reader);
  const Trigger trigger(settings, geometry);
  const int threads = trigger.stream_settings.streams_per_device;
  // A command may go through several samples with the same settings.
  static std::once_flag has_noted;
  std::call_once(has_noted, [&] { std::ranges::for_each(trigger.notes, print_problem); });
  Tally total(trigger.sequence);
  std::vector<Job> jobs(Conveyor::jobs_in_flight(threads));
  const auto read = [&](int index) { return jobs[index].records.find(reader, events_per_job) > 0; };
  const auto make_worker = [&](int /*worker*/) -> Conveyor::Work {
    return [&, bench = std::make_shared<Workbench>(settings, geometry)](int index) {
      auto& [records, tally, sequels] = jobs[index];
      tally.emplace(trigger.sequence);
      for (const IndexedEvent* event = nullptr;
           (event = records.next_event()) != nullptr && records.damage().empty();) {
        if (geometry.period_of(*event) == none) geometry.refuse(*event, records.record_of(*event).origin());
        try {
          bench->tally = &*tally;
          sequels.push_back(study(*bench, event->banks()));
        } catch (const std::runtime_error& error) {
          throw std::runtime_error(fmt::format("{}: {}", records.record_of(*event).origin(), error.what()));
        }
      }
      if (!records.damage().empty()) throw DamagedRecord(records.damage().front());
    };
  };
  const auto collect = [&](int index) {
    for (const Sequel& sequel : std::exchange(jobs[index].sequels, {})) sequel();
    total.merge(*jobs[index].tally);
    jobs[index].records.clear();
  };
  Conveyor{read, make_worker, collect, request_stop, [&](int index) { return jobs[index].records.weight(); }}.run(
      threads);

  for (const std::string& line : warnings_of(trigger.sequence, total)) print_problem(settings.input + ": " + line);
  return total.flagged > 0 ? exit_status::done_with_damage : exit_status::done;
}

}  // namespace winnow
