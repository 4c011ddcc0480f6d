#include "input/simulation/imperfections/specification.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <set>

#include "host/system/text.h"
#include "host/system/usage_error.h"

namespace winnow {
namespace {

template <class Number>
std::optional<Number> whole_text_as(std::string_view text) {
  Number number{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && stop == text.data() + text.size() ? std::optional{number} : std::nullopt;
}

int count_of(const PartNumbers& numbers) { return static_cast<int>(numbers.groups.size()) * numbers.group_size; }

int number_at(int place, const PartNumbers& numbers) {
  return numbers.groups[place / numbers.group_size] * numbers.group_size + place % numbers.group_size;
}

}  // namespace

Specification::Specification(std::string_view option, const std::string& text, int min_fields, int max_fields,
                             std::string_view example)
    : as_typed_(fmt::format("--{} {}", option, text)), fields_(split(text, ':')) {
  if (std::ssize(fields_) < min_fields || std::ssize(fields_) > max_fields || std::ranges::count(fields_, "") > 0)
    fail(fmt::format("the form is that of --{} {}", option, example));
}

void Specification::fail(std::string_view cause) const { throw UsageError(fmt::format("{}: {}", as_typed_, cause)); }

int Specification::place_of(std::string_view name, std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail(fmt::format("'{}' is none of {}", name, fmt::join(names, ", ")));
  return static_cast<int>(found - names.begin());
}

int Specification::kind(std::span<const std::string_view> names) const { return place_of(fields_[0], names); }

int Specification::place_of(std::string_view number, const PartNumbers& numbers) const {
  const std::optional<int> value = whole_text_as<int>(number);
  if (!value || *value < 0) fail("choose the parts as in all, 5% or 3,8-11");
  const auto group = std::ranges::lower_bound(numbers.groups, *value / numbers.group_size);
  if (group == numbers.groups.end() || *group != *value / numbers.group_size) {
    const int first = number_at(0, numbers);
    const int last = number_at(count_of(numbers) - 1, numbers);
    fail(fmt::format("there is no {} {}; they go from {} to {}{}", fields_[0], *value, first, last,
                     last - first < count_of(numbers) ? "" : ", with gaps"));
  }
  return static_cast<int>(group - numbers.groups.begin()) * numbers.group_size + *value % numbers.group_size;
}

void Specification::refuse_too_many(std::size_t parts) const {
  if (parts > max_parts) fail(fmt::format("that makes {} parts, and the limit is {}", parts, max_parts));
}

std::vector<int> Specification::places(const PartNumbers& numbers, Random& random) const {
  constexpr double whole_in_percent = 100;
  const std::string_view which = fields_[1];
  const int count = count_of(numbers);
  std::set<int> chosen;
  const auto add_range = [&](int first, int last) {
    if (last < first) fail("a range must rise");
    refuse_too_many(chosen.size() + (last - first + 1));
    for (int place = first; place <= last; ++place) chosen.insert(place);
  };
  if (which == "all") {
    add_range(0, count - 1);
  } else if (which.ends_with('%')) {
    const double share = whole_text_as<double>(which.substr(0, which.size() - 1)).value_or(0) / whole_in_percent;
    if (!(share > 0 && share <= 1)) fail("a share must be above 0% and at most 100%");
    const auto wanted = static_cast<std::size_t>(std::lround(share * count));
    if (wanted == 0) fail(fmt::format("that is less than one of the {}", count));
    refuse_too_many(wanted);
    while (chosen.size() < wanted) chosen.insert(static_cast<int>(random.uniform(0, count)));
  } else {
    for (const std::string& item : split(which, ',')) {
      const std::size_t dash = item.find('-');
      const int first = place_of(item.substr(0, dash), numbers);
      add_range(first, dash == std::string::npos ? first : place_of(item.substr(dash + 1), numbers));
    }
  }
  return {chosen.begin(), chosen.end()};
}

std::vector<int> Specification::parts(const PartNumbers& numbers, Random& random) const {
  if (numbers.groups.empty()) fail(fmt::format("the geometry has no {}", fields_[0]));
  std::vector<int> chosen = places(numbers, random);
  for (int& part : chosen) part = number_at(part, numbers);
  return chosen;
}

std::vector<std::optional<Amount>> Specification::amounts(int field, std::span<const std::string_view> names,
                                                          std::span<const double> limits) const {
  std::vector<std::optional<Amount>> found(names.size());
  if (field >= std::ssize(fields_)) return found;
  for (const std::string& item : split(fields_[field], ',')) {
    const std::string name = item.substr(0, item.find('='));
    const int place = place_of(name, names);
    if (found[place]) fail(fmt::format("{} comes twice", name));
    const std::string value = item.substr(std::min(name.size() + 1, item.size()));
    const bool is_random = value.starts_with('~');
    const double size = whole_text_as<double>(value.substr(is_random ? 1 : 0)).value_or(NAN);
    if (!(std::abs(size) <= limits[place]) || (is_random && size < 0))
      fail(fmt::format("{} takes a number of at most {} in size, not '{}'", name, limits[place], value));
    found[place] = Amount{size, is_random};
  }
  return found;
}

}  // namespace winnow
