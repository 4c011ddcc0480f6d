#include "integration/job/job.h"

#include <algorithm>

#include "host/system/stop.h"
#include "integration/offload/offload.h"
#include "integration/trigger/trigger.h"
#include "stream/conveyor.h"

namespace winnow {
namespace {

StreamSettings settings_with(StreamSettings settings, const std::vector<Sink*>& sinks, const JobOptions& options) {
  for (const Sink* const sink : sinks) settings.download = std::max(settings.download, sink->download());
  settings.make_digests = options.makes_digests;
  return settings;
}

}  // namespace

Job::Job(Source& source, const Sequence& sequence, const RunConditions& conditions, const StreamSettings& settings,
         std::vector<Sink*> sinks, const JobOptions& options)
    : source_(source),
      sequence_(sequence),
      sinks_(std::move(sinks)),
      options_(options),
      keeps_events_(options.server != nullptr || std::ranges::any_of(sinks_, &Sink::keeps_events)),
      own_streams_(sequence, conditions, settings_with(settings, sinks_, options)),
      streams_(options.shared_streams != nullptr ? *options.shared_streams : own_streams_),
      feeders_(streams_.settings().feeder_count()) {}

Job::Job(Source& source, const Trigger& trigger, std::vector<Sink*> sinks, const JobOptions& options)
    : Job(source, trigger.sequence, trigger.conditions, trigger.stream_settings, std::move(sinks), options) {}

bool Job::step(Tally* tally) {
  make_places(1);
  Place& place = places_.front();
  if (!fill(place)) return false;
  process(place, 0, tally);
  hand_in(place);
  return true;
}

void Job::run(Tally& tally) {
  const int workers = static_cast<int>(feeders_.size());
  make_places(Conveyor::jobs_in_flight(workers));
  std::vector<std::optional<Tally>> tallies(places_.size());
  const auto make_worker = [&](int worker) -> Conveyor::Work {
    // A client needs no pool as long as its server answers.
    if (options_.server == nullptr) feeder(worker);
    return [&, worker](int place) { process(places_[place], worker, &tallies[place].emplace(sequence_)); };
  };
  const auto collect = [&](int place) {
    tally.merge(*tallies[place]);
    hand_in(places_[place]);
  };
  Conveyor{[&](int place) { return fill(places_[place]); }, make_worker, collect, request_stop,
           [&](int place) { return places_[place].slice->weight(); }}
      .run(workers);
}

Feeder& Job::feeder(int worker) {
  std::unique_ptr<Feeder>& own = feeders_[worker];
  if (!own) own = std::make_unique<Feeder>(streams_.of_feeder(options_.first_feeder + worker));
  return *own;
}

void Job::make_places(int count) {
  while (std::ssize(places_) < count) make_parts(places_.emplace_back(Place{source_.make_slice()}));
}

void Job::make_parts(Place& place) const {
  place.parts.clear();
  place.receivers.clear();
  for (Sink* const sink : sinks_) {
    if (const auto& part = place.parts.emplace_back(sink->make_part())) place.receivers.push_back(part.get());
  }
}

bool Job::fill(Place& place) { return source_.fill(*place.slice, streams_.settings().events_per_batch, keeps_events_); }

void Job::process(Place& place, int worker, Tally* tally) {
  place.counts = {};
  if (options_.server == nullptr || !process_on_server(place, tally)) {
    Feeder::Receiver receive = [](const EventResult& /*result*/) {};
    if (!place.receivers.empty()) {
      receive = [&place](const EventResult& result) {
        const JobEvent event(result, *place.slice);
        for (Sink::Part* const part : place.receivers) part->add(event);
      };
    }
    Feeder& own = feeder(worker);
    own.make_digests(options_.makes_digests);
    own.process(place.slice->entries(tally), options_.repetitions, receive);
    place.counts.batches = own.take_counts();
  }
  for (Sink::Part* const part : place.receivers) part->seal();
}

bool Job::process_on_server(Place& place, Tally* tally) const {
  std::vector<IndexedEvent> events;
  const Feeder::Source next = place.slice->entries(nullptr);
  while (const IndexedEvent* const event = next().event) events.push_back(*event);
  std::optional<OffloadClient::Answer> answer = options_.server->process(events);
  if (!answer) return false;
  if (tally != nullptr) tally->merge(answer->tally);
  place.counts.served_events = answer->tally.events;
  for (std::size_t event = 0; event < events.size(); ++event) {
    if (!answer->is_accepted[event]) continue;
    for (Sink::Part* const part : place.receivers) part->add_served(events[event], answer->trigger_records[event]);
  }
  return true;
}

void Job::hand_in(Place& place) {
  source_.hand_in(*place.slice);
  counts_.batches.merge(place.counts.batches);
  counts_.served_events += place.counts.served_events;
  for (std::size_t sink = 0; sink < sinks_.size(); ++sink) {
    if (place.parts[sink]) place.parts[sink]->hand_in();
    sinks_[sink]->after(*place.slice);
  }
  // The memory that one huge record made the parts take must not stay.
  if (place.slice->weight() > 1) make_parts(place);
  place.slice->clear();
}

}  // namespace winnow
