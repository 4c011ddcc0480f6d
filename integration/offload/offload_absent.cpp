#include "host/system/usage_error.h"
#include "integration/offload/offload.h"

namespace winnow {
namespace {

[[noreturn]] void refuse() { throw UsageError("serve and --server need a winnow that was built with ZeroMQ"); }

}  // namespace

ServerCounts serve(const Trigger& /*trigger*/, const ServerSettings& /*settings*/, Endpoint* /*endpoint*/,
                   const std::function<void(const std::string&)>& /*on_listening*/) {
  refuse();
}

void make_keys(const std::string& /*folder*/) { refuse(); }

std::unique_ptr<OffloadClient> connect_to_server(const RunSettings& /*settings*/, const Trigger& /*trigger*/) {
  refuse();
}

}  // namespace winnow
