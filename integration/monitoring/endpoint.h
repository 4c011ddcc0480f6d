// Offers a run's counts and histograms to Prometheus.
#pragma once

#include <memory>
#include <string>

#include "integration/job/notices.h"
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

/// Opens an endpoint, or gives null without an address. `tell` gets a line for the user that says where it listens.
inline std::unique_ptr<Endpoint> open_monitor(const std::string& address, int shift, const Sequence& sequence,
                                              const Notices::Line& tell) {
  if (address.empty()) return nullptr;
  std::unique_ptr<Endpoint> endpoint = open_endpoint(address, shift, sequence);
  tell("monitoring at " + endpoint->url());
  return endpoint;
}

}  // namespace winnow
