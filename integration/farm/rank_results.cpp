#include "integration/farm/rank_results.h"

#include "host/system/stop.h"

namespace winnow {
namespace {

/// CBOR, unlike JSON text, carries the checker's bytes as they are.
std::string message_of(const RankResults& own) {
  const BatchCounts& batches = own.throughput.batches;
  const nlohmann::json results{{"counts", own.counts.json()},
                               {"served_events", own.farm.served_events.value_or(0)},
                               {"server_failure", own.farm.server_failure},
                               {"has_stopped", is_stop_requested()},
                               {"stopping_signal", own.farm.stopping_signal},
                               {"processed_events", own.throughput.events},
                               {"batches", {batches.batches, batches.split, batches.retried_events}},
                               {"seconds", own.throughput.seconds},
                               {"checker", own.checker != nullptr ? own.checker->packed() : ""},
                               {"entry", own.resume_point ? own.resume_point->entry(own.counts) : nlohmann::json()}};
  std::string message;
  nlohmann::json::to_cbor(results, message);
  return message;
}

void add_rank(const nlohmann::json& other, const Sequence& sequence, const RankResults& own) {
  own.counts.merge(other.at("counts"), sequence);
  if (own.farm.served_events) *own.farm.served_events += other.at("served_events").get<std::int64_t>();
  if (own.farm.server_failure.empty()) own.farm.server_failure = other.at("server_failure");
  if (own.farm.stopping_signal == 0) own.farm.stopping_signal = other.at("stopping_signal");
  own.throughput.events += other.at("processed_events").get<std::int64_t>();
  own.throughput.seconds = std::max(own.throughput.seconds, other.at("seconds").get<double>());
  const std::array<std::int64_t, 3> batches = other.at("batches");
  own.throughput.batches.merge({.batches = batches[0], .split = batches[1], .retried_events = batches[2]});
  if (own.checker != nullptr) own.checker->merge_packed(other.at("checker"));
}

}  // namespace

void gather_results(const Ranks& ranks, const Sequence& sequence, const RankResults& own) {
  std::vector<nlohmann::json> entries;
  for (const std::string& message : gather_and_leave(ranks, message_of(own))) {
    const nlohmann::json results = nlohmann::json::from_cbor(message);
    if (!entries.empty()) add_rank(results, sequence, own);
    own.farm.stopped_ranks += results.at("has_stopped") ? 1 : 0;
    entries.push_back(results.at("entry"));
  }
  if (ranks.own == 0 && own.resume_point) own.resume_point->write_manifest(entries);
}

}  // namespace winnow
