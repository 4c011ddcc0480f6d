#include "integration/job/report/run_counts.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>

#include "stream/results/tally_json.h"

namespace winnow {

nlohmann::json RunCounts::json() const {
  nlohmann::json skipped = nlohmann::json::array();
  for (const Damage& damage : input.first_skipped)
    skipped.push_back({damage.file, damage.begin, damage.end, damage.cause, damage.bytes()});
  return {{"tally", json_of(tally)},
          {"bytes_read", input.bytes_read},
          {"bytes_skipped", input.bytes_skipped},
          {"stretches_skipped", input.stretches_skipped},
          {"skipped", skipped}};
}

void RunCounts::merge(const nlohmann::json& other, const Sequence& sequence) {
  tally.merge(tally_from(other.at("tally"), sequence));
  // Every reader passes over all of the input.
  input.bytes_read = std::max(input.bytes_read, other.at("bytes_read").get<std::uint64_t>());
  input.bytes_skipped += other.at("bytes_skipped").get<std::uint64_t>();
  input.stretches_skipped += other.at("stretches_skipped").get<std::uint64_t>();

  std::vector<Damage>& listed = input.first_skipped;
  for (const nlohmann::json& damage : other.at("skipped"))
    listed.push_back({damage.at(0), damage.at(1), damage.at(2), damage.at(3), damage.at(4).get<std::uint64_t>()});
  std::ranges::sort(listed, {}, [](const Damage& damage) { return std::tie(damage.file, damage.begin); });
  listed.resize(std::min(listed.size(), InputAccount::max_listed));
}

}  // namespace winnow
