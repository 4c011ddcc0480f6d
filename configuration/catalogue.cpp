// Prints what every algorithm declares, as JSON. The Python package learns the algorithms from it.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <nlohmann/json.hpp>
#include <string>
#include <type_traits>
#include <vector>

#include "all_algorithms.h"
#include "device/event_model/banks/raw_banks.h"
#include "device/kernel/algorithm.h"

namespace winnow {
namespace {

/// Its numbers are floats, so that 0.1F is printed as 0.1.
using Json =
    nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t, float>;

/// JSON has no infinity.
template <class T>
T made_finite(T value) {
  return std::clamp(value, std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max());
}

/// Lists the columns that hold one number in each row, which are those that a line can read.
struct ColumnLister {
  Json names = Json::array();

  template <class T>
  void column(const char* name, Column<T>& /*field*/) {
    if (std::is_same_v<T, float> || std::is_same_v<T, int>) names.push_back(name);
  }
  template <class... Arguments>
  void columns(const Arguments&... /*arguments*/) {}
  template <class... Arguments>
  void array(const Arguments&... /*arguments*/) {}
};

struct FieldLister {
  Json tables = Json::array();
  Json properties = Json::array();

  template <class SomeTable>
  void table(const char* name, [[maybe_unused]] SomeTable& field, Role role) {
    constexpr std::array roles{"input", "optional_input", "output", "workspace"};
    Json entry{{"name", name}, {"role", roles.at(static_cast<int>(role))}};
    if constexpr (IsRawBanks<SomeTable>) {
      entry["type"] = "RawBanks";
      entry["detector"] = detector_names.at(static_cast<int>(SomeTable::detector));
    } else {
      ColumnLister columns;
      visit_fields(field, columns);
      entry["type"] = SomeTable::type_name;
      entry["columns"] = columns.names;
    }
    tables.push_back(entry);
  }

  template <class T>
  void property(const char* name, T& field, const char* unit, const char* help, Range range) {
    const char* const number = std::is_same_v<T, int> ? "int" : "float";
    properties.push_back({{"name", name},
                          {"type", std::is_same_v<T, bool> ? "bool" : number},
                          {"default", made_finite(field)},
                          {"unit", unit},
                          {"help", help},
                          {"low", made_finite(range.low)},
                          {"high", made_finite(range.high)}});
  }
};

Json catalogue() {
  Json algorithms = Json::array();
  visit_algorithms([&]<class Algorithm>(Algorithm algorithm, const char* header) {
    FieldLister fields;
    visit_fields(algorithm, fields);
    algorithms.push_back({{"name", Algorithm::type_name},
                          {"header", header},
                          {"help", Algorithm::help},
                          {"is_filter", Algorithm::is_filter},
                          {"tables", fields.tables},
                          {"properties", fields.properties}});
  });
  return {{"format_version", 1}, {"algorithms", algorithms}};
}

}  // namespace
}  // namespace winnow

int main() { return std::puts(winnow::catalogue().dump(1).c_str()) < 0 ? 1 : 0; }
