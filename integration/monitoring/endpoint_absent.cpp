#include "host/system/usage_error.h"
#include "integration/monitoring/endpoint.h"

namespace winnow {

std::unique_ptr<Endpoint> open_endpoint(const std::string& /*address*/, int /*shift*/, const Sequence& /*sequence*/) {
  throw UsageError("--monitor needs a winnow that was built with prometheus-cpp");
}

}  // namespace winnow
