// The value of an option such as --move scifi_module:all:x=~0.6. docs/simulation.md has the grammar.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "input/random.h"

namespace winnow {

/// The numbers of all parts of a kind: `group_size` of them from group · group_size on, for each of the rising groups.
struct PartNumbers {
  std::vector<int> groups;
  int group_size = 1;
};

/// A given value, or the RMS of a random one.
struct Amount {
  double size = 0;
  bool is_random = false;

  /// Takes a random number even for a given value, so that one amount does not change the others.
  double draw(Random& random) const {
    const double pull = random.normal(1);
    return is_random ? size * pull : size;
  }
};

/// Every error is a UsageError that quotes the option.
class Specification {
 public:
  /// Has from `min_fields` to `max_fields` fields, with colons between them. `example` shows the form to the user.
  Specification(std::string_view option, const std::string& text, int min_fields, int max_fields,
                std::string_view example);

  /// The place of the first field among `names`.
  int kind(std::span<const std::string_view> names) const;

  /// The parts that the second field chooses, each once and in order.
  std::vector<int> parts(const PartNumbers& numbers, Random& random) const;

  /// The NAME=AMOUNT pairs of a field, in the order of `names`. No amount may be larger than its limit.
  std::vector<std::optional<Amount>> amounts(int field, std::span<const std::string_view> names,
                                             std::span<const double> limits) const;

  [[noreturn]] void fail(std::string_view cause) const;

  /// The limit on `parts`. More hot channels than this could overflow a bank.
  static constexpr int max_parts = 10'000;

 private:
  int place_of(std::string_view name, std::span<const std::string_view> names) const;
  int place_of(std::string_view number, const PartNumbers& numbers) const;
  std::vector<int> places(const PartNumbers& numbers, Random& random) const;
  void refuse_too_many(std::size_t parts) const;

  std::string as_typed_;
  std::vector<std::string> fields_;
};

}  // namespace winnow
