#include "host/banks/own_banks.h"

#include <algorithm>
#include <array>
#include <optional>

#include "device/event_model/banks/bank_types.h"
#include "host/mdf/mdf_format.h"

namespace winnow {
namespace {

constexpr int carrier_version = 1;
constexpr std::array<char, 6> own_name{'w', 'i', 'n', 'n', 'o', 'w'};

struct Mark {
  std::array<char, 6> name;
  std::uint8_t type;
  std::uint8_t version;
};

// The source IDs of LHCb's test system, so that no reader that goes by those takes the banks for a detector's.
constexpr int record_source = 0x7800;
constexpr int first_tree_source = record_source + 1;
constexpr int last_source = 0x7FFF;

/// Nothing for a bank that winnow cannot have written.
std::optional<int> carrier_source(const Bank& bank) {
  if (bank.body.size() + sizeof(Mark) > mdf::max_bank_bytes) return std::nullopt;
  if (bank.type == bank_type::geometry_record && bank.source == 0) return record_source;
  if (bank.type == bank_type::particle_tree && bank.source <= last_source - first_tree_source)
    return first_tree_source + bank.source;
  return std::nullopt;
}

}  // namespace

Bank unwrapped(const Bank& bank) {
  if (bank.type != bank_type::test_detector || bank.version != carrier_version || bank.body.size() < sizeof(Mark))
    return bank;
  const auto mark = mdf::load<Mark>(bank.body);
  const Bank inner{mark.type, mark.version, std::max(bank.source - first_tree_source, 0),
                   bank.body.subspan(sizeof mark)};
  return mark.name == own_name && carrier_source(inner) == bank.source ? inner : bank;
}

std::vector<OwnedBank> wrap_own_banks(std::span<Bank> banks) {
  std::vector<OwnedBank> carriers;
  for (Bank& bank : banks) {
    const std::optional<int> source = carrier_source(bank);
    if (!source) continue;
    const Mark mark{own_name, static_cast<std::uint8_t>(bank.type), static_cast<std::uint8_t>(bank.version)};
    OwnedBank& carrier = carriers.emplace_back(bank_type::test_detector, carrier_version, *source, std::vector{mark});
    carrier.body.insert(carrier.body.end(), bank.body.begin(), bank.body.end());
    bank = carrier.view();
  }
  return carriers;
}

}  // namespace winnow
