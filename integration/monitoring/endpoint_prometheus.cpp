#include <arpa/inet.h>
#include <fmt/format.h>
#include <prometheus/collectable.h>
#include <prometheus/exposer.h>
#include <prometheus/metric_family.h>

#include <charconv>
#include <limits>
#include <mutex>

#include "host/system/usage_error.h"
#include "integration/monitoring/endpoint.h"

namespace winnow {
namespace {

using Counts = std::map<std::string, std::int64_t>;
using Family = prometheus::MetricFamily;

Family counters(const char* name, const char* help, const char* label, const Counts& counts) {
  Family family{name, help, prometheus::MetricType::Counter};
  for (const auto& [value, count] : counts) {
    prometheus::ClientMetric& metric = family.metric.emplace_back();
    if (!value.empty()) metric.label.push_back({label, value});
    metric.counter.value = static_cast<double>(count);
  }
  return family;
}

Counts by_axis(const std::array<std::int64_t, 3>& sums) { return {{"x", sums[0]}, {"y", sums[1]}, {"z", sums[2]}}; }

/// A histogram in Prometheus's form. The sum takes each entry at the middle of its bin. A bucket includes its bound,
/// and a bin excludes its upper edge.
Family family_of(const Histograms::Histogram& histogram) {
  const double width = static_cast<double>(histogram.binning.high - histogram.binning.low) / histogram.binning.bins;
  const double step = histogram.has_whole_values ? 1 : 0;
  const int places = histogram.binning.places();
  prometheus::ClientMetric metric;
  auto& [entries, sum, buckets] = metric.histogram;
  for (int place = 0; place < places; ++place) {
    const double edge = histogram.binning.low + place * width;
    entries += histogram.counts[place];
    sum += static_cast<double>(histogram.counts[place]) * (edge - (width + step) / 2);
    buckets.push_back({entries, place + 1 < places ? edge - step : std::numeric_limits<double>::infinity()});
  }
  return {fmt::format("winnow_{}", histogram.name),
          std::string(histogram.help),
          prometheus::MetricType::Histogram,
          {metric}};
}

/// Counters that are still 0 are left out, since many stand for gaps in a numbering.
Family counters_of(const Histograms::Histogram& histogram) {
  Counts counts;
  for (int number = 0; number < histogram.binning.bins; ++number) {
    if (histogram.bins()[number] != 0) counts[std::to_string(number)] = histogram.bins()[number];
  }
  return counters(fmt::format("winnow_{}_total", histogram.name).c_str(), std::string(histogram.help).c_str(), "number",
                  counts);
}

class Snapshot : public prometheus::Collectable {
 public:
  explicit Snapshot(const Sequence& sequence) : sequence_(sequence), tally_(sequence) {}

  void set(const Tally& tally, std::uint64_t bytes_skipped) {
    const std::scoped_lock lock(mutex_);
    tally_ = tally;
    bytes_skipped_ = static_cast<std::int64_t>(bytes_skipped);
  }

  std::vector<Family> Collect() const override {
    const std::scoped_lock lock(mutex_);
    Counts lines;
    for (std::size_t line = 0; line < sequence_.lines.size(); ++line)
      lines[sequence_.lines[line]] = tally_.line_events[line];
    std::vector<Family> families{
        counters("winnow_events_total", "Events that were processed", "", {{"", tally_.events}}),
        counters("winnow_accepted_events_total", "Events in which a line fired", "", {{"", tally_.accepted}}),
        counters("winnow_line_events_total", "Events in which this line fired", "line", lines),
        counters("winnow_flagged_events_total", "Events on the error line", "cause", tally_.flagged_by_cause),
        counters("winnow_incomplete_events_total", "Events without some boards", "cause", tally_.incomplete_by_cause),
        counters("winnow_skipped_bytes_total", "Input that gave no event", "", {{"", bytes_skipped_}}),
        counters("winnow_collisions_total", "Primary vertices where the beams collide", "",
                 {{"", tally_.beam.collisions}}),
        counters("winnow_collision_positive_um_total", "Sum of their coordinates, in events where it is positive",
                 "axis", by_axis(tally_.beam.positive_um)),
        counters("winnow_collision_negative_um_total", "Minus that sum, in events where it is negative", "axis",
                 by_axis(tally_.beam.negative_um))};
    for (const Histograms::Histogram& histogram : tally_.histograms.all()) {
      // Those of lines have thousands of bins, each of which would be a time series.
      if (histogram.of_line == nullptr)
        families.push_back(histogram.is_counters ? counters_of(histogram) : family_of(histogram));
    }
    return families;
  }

 private:
  const Sequence& sequence_;
  mutable std::mutex mutex_;
  Tally tally_;
  std::int64_t bytes_skipped_ = 0;
};

class PrometheusEndpoint : public Endpoint {
 public:
  PrometheusEndpoint(const std::string& host, int port, const Sequence& sequence)
      : snapshot_(std::make_shared<Snapshot>(sequence)),
        exposer_(fmt::format("{}:{}", host, port), /*num_threads=*/2),
        url_(fmt::format("http://{}:{}/metrics", host, exposer_.GetListeningPorts().at(0))) {
    exposer_.RegisterCollectable(snapshot_);
  }

  void show(const Tally& tally, std::uint64_t bytes_skipped) override { snapshot_->set(tally, bytes_skipped); }
  std::string url() const override { return url_; }

 private:
  std::shared_ptr<Snapshot> snapshot_;
  prometheus::Exposer exposer_;
  std::string url_;
};

}  // namespace

std::unique_ptr<Endpoint> open_endpoint(const std::string& address, int shift, const Sequence& sequence) {
  constexpr int highest_port = 65535;
  const std::size_t colon = address.find(':');
  const std::string host = colon == std::string::npos ? "127.0.0.1" : address.substr(0, colon);
  const char* const end = address.data() + address.size();
  int port = -1;
  const bool is_number = std::from_chars(address.data() + (colon + 1), end, port).ptr == end;
  in_addr parsed{};
  if (!is_number || port < 0 || port > highest_port - shift || inet_pton(AF_INET, host.c_str(), &parsed) != 1)
    throw UsageError(fmt::format("--monitor takes a port, or an IPv4 address and a port, not '{}'", address));
  if (port != 0) port += shift;
  try {
    return std::make_unique<PrometheusEndpoint>(host, port, sequence);
  } catch (const std::runtime_error&) {
    throw std::runtime_error(
        fmt::format("cannot listen on {}:{}: the port is taken, or is not ours to take", host, port));
  }
}

}  // namespace winnow
