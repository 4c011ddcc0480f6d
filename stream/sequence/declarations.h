// What an algorithm's header declares, as data. The pointers lead into the object that was walked.
#pragma once

#include <variant>

#include "device/kernel/algorithm.h"
#include "stream/sequence/table_type.h"

namespace winnow {

struct Property {
  std::string name;  // in a sequence, ALGORITHM.PROPERTY or LINE.PROPERTY
  std::string_view unit;
  std::string_view help;
  Range range;
  std::variant<float*, int*, bool*> value;
};

struct NetworkShape {
  int inputs;
  int units;
};

struct Declarations {
  struct DeclaredTable {
    std::string_view name;
    Role role;
    std::string_view relations;
    const TableType* type;
  };
  struct DeclaredCondition {
    std::string_view name;
    std::size_t bytes;
    int* index;
  };
  struct DeclaredNetwork {
    NetworkInfo info;
    NetworkShape shape;
    std::string_view features;
    int* index;
  };
  struct DeclaredLine {
    std::string_view name;
    LineSlot* slot;
  };

  std::vector<DeclaredTable> tables;
  std::vector<Property> properties;
  std::vector<DeclaredCondition> conditions;
  std::vector<DeclaredNetwork> networks;
  std::vector<DeclaredLine> lines;
  /// Set only in a kernel of lines: the place of its first line in its step, and the steps that its lines need.
  int* first_place = nullptr;
  int* needed_steps = nullptr;

  template <class Algorithm>
  static Declarations of(Algorithm& algorithm) {
    Declarations declared;
    visit_fields(algorithm, declared);
    return declared;
  }

  template <class SomeTable>
  void table(const char* name, SomeTable& /*field*/, Role role, const char* relations) {
    tables.push_back({name, role, relations, &table_type<SomeTable>()});
  }
  template <class T>
  void property(const char* name, T& field, const char* unit, const char* help, Range range) {
    properties.push_back({name, unit, help, range, &field});
  }
  template <class T>
  void condition(const char* name, Condition<T>& field) {
    conditions.push_back({name, sizeof(T), &field.index});
  }
  template <int Inputs, int Units>
  void network(Condition<Network<Inputs, Units>>& field, const char* features, const NetworkInfo& info) {
    networks.push_back({info, {Inputs, Units}, features, &field.index});
  }
  void line(const char* name, LineSlot& slot) { lines.push_back({name, &slot}); }
  void part(int& place, int* steps) {
    first_place = &place;
    needed_steps = steps;
  }
};

}  // namespace winnow
