#include "main/run_geometry.h"

#include <fmt/core.h>

#include "host/usage_error.h"
#include "input/detector/built_in_detector.h"
#include "input/detector/dipole.h"

namespace winnow {
namespace {

std::optional<GeometryRecord> geometry_of(const MdfRecord& record) {
  try {
    return find_geometry_record(record.banks());
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}: {}", record.origin(), error.what()));
  }
}

float first_polarity(MdfReader& input) {
  const MdfRecord* const first = input.peek();
  const std::optional<GeometryRecord> simulated = first != nullptr ? geometry_of(*first) : std::nullopt;
  return simulated ? simulated->polarity : magnet_down;
}

}  // namespace

RunGeometry::RunGeometry(std::string folder, MdfReader& input)
    : folder_(std::move(folder)),
      files_(folder_.empty() ? built_in_detector(first_polarity(input)) : GeometryFiles(folder_)),
      checksums_(geometry_checksums(files_)) {
  if (const MdfRecord* const first = input.peek()) check(*first);
}

void RunGeometry::check(const MdfRecord& record) const {
  const bool is_built_in = folder_.empty();
  const std::optional<GeometryRecord> simulated = geometry_of(record);
  if (!simulated) {
    if (!is_built_in) return;
    throw UsageError(fmt::format(
        "{}: not an event of winnow simulate; give -g DIR, the geometry folder that goes with it", record.origin()));
  }

  const std::optional<std::string_view> other_file = first_difference(simulated->checksums, checksums_);
  if (!other_file) return;
  const auto refusal = [&](std::string_view cause) {
    return fmt::format("{}: simulated with {}", record.origin(), cause);
  };
  if (other_file == "polarity.bin") {
    const std::string_view polarity = polarity_name(simulated->polarity);
    throw std::runtime_error(refusal(
        is_built_in ? fmt::format("magnet {}, unlike the events before it; run each polarity by itself", polarity)
                    : fmt::format("magnet {0}, unlike {1}; `winnow geometry -g {1} --polarity {0} --output DIR` makes "
                                  "the right folder",
                                  polarity, folder_)));
  }
  if (is_built_in) {
    throw UsageError(
        refusal("another geometry than the built-in detector; give the same -g DIR as to winnow simulate"));
  }
  if (simulated->checksums == geometry_checksums(built_in_detector(simulated->polarity))) {
    throw std::runtime_error(refusal(fmt::format("the built-in detector, not with {}; leave out -g", folder_)));
  }
  throw std::runtime_error(refusal(fmt::format("another geometry than {}: {} differs", folder_, *other_file)));
}

}  // namespace winnow
