#include "stream/run_conditions.h"

#include <fmt/format.h>

#include <cstring>

#include "host/system/text.h"
#include "host/system/usage_error.h"

namespace winnow {
namespace {

using Bytes = std::span<const std::byte>;

/// Each distinct value once.
class Store {
 public:
  /// Returns its first block.
  std::uint32_t add(const std::string& name, Bytes value) {
    for (const std::size_t offset : versions_[name]) {
      if (std::memcmp(&bytes_[offset], value.data(), value.size()) == 0) return block_at(offset);
    }
    const std::size_t offset = versions_[name].emplace_back(bytes_.size());
    bytes_.insert(bytes_.end(), value.begin(), value.end());
    // With room for a vector that is loaded from its last element.
    bytes_.resize((bytes_.size() / memory_alignment + 2) * memory_alignment);
    return block_at(offset);
  }

  Bytes bytes() const { return bytes_; }

 private:
  static std::uint32_t block_at(std::size_t offset) { return static_cast<std::uint32_t>(offset / memory_alignment); }

  std::vector<std::byte> bytes_;
  std::map<std::string, std::vector<std::size_t>> versions_;
};

Bytes value_of(const ConditionUse& use, const std::map<std::string, Bytes>& known) {
  const auto found = known.find(use.name);
  if (found == known.end()) {
    std::vector<std::string> names;
    for (const auto& entry : known) {
      if (!entry.first.ends_with(".json")) names.push_back(entry.first);
    }
    throw UsageError(fmt::format("there is no condition {}; the second argument of WINNOW_CONDITION must be one of {}",
                                 use.name, joined(names)));
  }
  if (found->second.size() != use.bytes)
    throw UsageError(fmt::format("an algorithm declares {} with another type or size than it has", use.name));
  return found->second;
}

}  // namespace

RunConditions::RunConditions(const Sequence& sequence, std::vector<Conditions> periods, const Weights& weights_of,
                             Chooser choose, const std::vector<int>& devices)
    : periods_(std::move(periods)),
      boards_(periods_.begin(), periods_.end()),
      choose_(std::move(choose)),
      count_(static_cast<int>(sequence.conditions.size())) {
  std::map<std::string, Bytes> known;
  std::map<std::string, std::vector<float>> weights;
  for (const NetworkUse& network : sequence.networks)
    known[network.file_name()] = std::as_bytes(std::span{weights[network.file_name()] = weights_of(network)});

  Store store;
  std::vector<std::uint32_t> blocks;
  for (const Conditions& period : periods_) {
    for_each_condition(period, [&](const char* name, const auto& part) {
      known[name] = std::as_bytes(std::span{&part, 1});
    });
    for (const ConditionUse& use : sequence.conditions) blocks.push_back(store.add(use.name, value_of(use, known)));
  }
  bytes_ = store.bytes().size();
  for (const int device : devices) {
    use_device(device);
    copies_.emplace(device, Copy{DeviceConstants<std::byte>(store.bytes()), DeviceConstants<std::uint32_t>(blocks)});
  }
  use_device(devices.front());
}

void RunConditions::add_to(Pass& pass, int device) const {
  const Copy& copy = copies_.at(device);
  pass.conditions = copy.values.device();
  pass.condition_blocks = copy.blocks.device();
  pass.condition_count = count_;
}

}  // namespace winnow
