// Offers a run's counts and histograms to Prometheus.
#pragma once

#include <memory>
#include <string>

#include "stream/results/tally.h"

namespace winnow {

class Endpoint {
 public:
  virtual ~Endpoint() = default;

  /// Sets what scrapes get from now on.
  virtual void show(const Tally& tally, std::uint64_t bytes_skipped) = 0;
  virtual std::string url() const = 0;
};

/// `address` is [HOST:]PORT. The port is raised by `shift`, unless it is 0, which takes any free one. The sequence must
/// outlive the endpoint.
std::unique_ptr<Endpoint> open_endpoint(const std::string& address, int shift, const Sequence& sequence);

}  // namespace winnow
