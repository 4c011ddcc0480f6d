// Prints what every algorithm declares, as JSON. The Python package learns the algorithms from it.
#include <array>
#include <charconv>
#include <cstdio>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>

#include "all_algorithms.h"
#include "device/event_model/banks/raw_banks.h"
#include "device/kernel/algorithm.h"

namespace winnow {
namespace {

[[maybe_unused]] std::string json(bool value) { return value ? "true" : "false"; }
std::string json(int value) { return std::to_string(value); }

[[maybe_unused]] std::string json(float value) {
  constexpr float largest = std::numeric_limits<float>::max();
  if (value > largest) value = largest;  // JSON has no infinity
  if (value < -largest) value = -largest;
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

std::string json(const char* text) {
  std::string quoted = "\"";
  for (const char letter : std::string_view{text}) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

template <class T>
std::string member(const char* key, T value) {
  return json(key) + ": " + json(value);
}

template <class... Members>
std::string object(const std::string& first, const Members&... rest) {
  return "{" + (first + ... + (", " + rest)) + "}";
}

class List {
 public:
  void add(const std::string& item) { items_ += (items_.empty() ? "\n" : ",\n") + item; }
  std::string as_member(const char* key) const { return json(key) + ": [" + items_ + "]"; }

 private:
  std::string items_;
};

/// Lists the columns that hold one number in each row, which are those that a line can read.
struct ColumnLister {
  List names;

  template <class T>
  void column(const char* name, Column<T>& /*field*/) {
    if (std::is_same_v<T, float> || std::is_same_v<T, int>) names.add(json(name));
  }
  template <class... Arguments>
  void columns(const Arguments&... /*arguments*/) {}
  template <class... Arguments>
  void array(const Arguments&... /*arguments*/) {}
};

struct FieldLister {
  List tables;
  List properties;

  template <class SomeTable>
  void table(const char* name, [[maybe_unused]] SomeTable& field, Role role) {
    constexpr std::array roles{"input", "optional_input", "output", "workspace"};
    const std::string use = member("name", name) + ", " + member("role", roles.at(static_cast<int>(role)));
    if constexpr (IsRawBanks<SomeTable>) {
      const std::string detector{detector_names.at(static_cast<int>(SomeTable::detector))};
      tables.add(object(use, member("type", "RawBanks"), member("detector", detector.c_str())));
    } else {
      ColumnLister columns;
      visit_fields(field, columns);
      tables.add(object(use, member("type", SomeTable::type_name), columns.names.as_member("columns")));
    }
  }

  template <class T>
  void property(const char* name, T& field, const char* unit, const char* help, Range range) {
    const char* const number = std::is_same_v<T, int> ? "int" : "float";
    properties.add(object(member("name", name), member("type", std::is_same_v<T, bool> ? "bool" : number),
                          member("default", field), member("unit", unit), member("help", help),
                          member("low", range.low), member("high", range.high)));
  }
};

std::string catalogue() {
  List algorithms;
  visit_algorithms([&]<class Algorithm>(Algorithm algorithm, const char* header) {
    FieldLister fields;
    visit_fields(algorithm, fields);
    algorithms.add(object(member("name", Algorithm::type_name), member("header", header),
                          member("help", Algorithm::help), member("is_filter", Algorithm::is_filter),
                          fields.tables.as_member("tables"), fields.properties.as_member("properties")));
  });
  return object(member("format_version", 1), algorithms.as_member("algorithms"));
}

}  // namespace
}  // namespace winnow

int main() { return std::puts(winnow::catalogue().c_str()) < 0 ? 1 : 0; }
