// Prints what algorithms declare, as JSON. The generator learns winnow's algorithms from it, and those of its users.
// It needs declarations alone, so a program of it links no kernel and runs without a GPU.
#pragma once

#include <algorithm>
#include <cstdio>
#include <limits>
#include <nlohmann/json.hpp>

#include "stream/sequence/declarations.h"

namespace winnow {

/// With floats as its numbers, it writes their shortest forms.
using CatalogueJson =
    nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t, std::uint64_t, float>;

inline CatalogueJson entry_of(const TableType& type) {
  if (type.detector) return {{"name", type.name}, {"detector", detector_names.at(static_cast<int>(*type.detector))}};
  const TableInfo& info = type.info;
  CatalogueJson entry{{"name", type.name},           {"product", info.product}, {"links_into", info.links_into},
                      {"candidate", info.candidate}, {"parts", info.parts},     {"is_of_event", info.is_of_event}};
  for (const TableField& field : type.fields) {
    entry["columns"].push_back(field.column);
    if (field.is_number) entry["numbers"].push_back(field.column);
    if (field.is_exported) entry["exported"].push_back(field.name);
  }
  return entry;
}

inline CatalogueJson entry_of(const Property& property) {
  constexpr std::array types{"float", "int", "bool"};
  // JSON has no infinity.
  const auto finite = [](float value) {
    return std::clamp(value, std::numeric_limits<float>::lowest(), std::numeric_limits<float>::max());
  };
  CatalogueJson value = std::visit([](const auto* field) { return CatalogueJson(*field); }, property.value);
  if (value.is_number_float()) value = finite(value);
  return {{"name", property.name},
          {"type", types.at(property.value.index())},
          {"default", value},
          {"unit", property.unit},
          {"help", property.help},
          {"low", finite(property.range.low)},
          {"high", finite(property.range.high)}};
}

inline CatalogueJson entry_of(const Declarations& declared) {
  constexpr std::array roles{"input", "optional_input", "output", "workspace"};
  CatalogueJson entry;
  entry["tables"] = entry["properties"] = entry["networks"] = CatalogueJson::array();
  for (const auto& table : declared.tables) {
    entry["tables"].push_back({{"name", table.name},
                               {"role", roles.at(static_cast<int>(table.role))},
                               {"relations", table.relations},
                               {"type", entry_of(*table.type)}});
  }
  for (const Property& property : declared.properties) entry["properties"].push_back(entry_of(property));
  for (const auto& network : declared.networks) entry["networks"].push_back(network.info.name);
  return entry;
}

template <class Algorithm>
CatalogueJson entry_of(const char* header) {
  Algorithm algorithm{};
  CatalogueJson entry = entry_of(Declarations::of(algorithm));
  entry["name"] = Algorithm::type_name;
  entry["header"] = header;
  entry["help"] = Algorithm::help;
  entry["is_filter"] = Algorithm::is_filter;
  return entry;
}

/// Returns the exit status.
template <class... Entries>
int print_catalogue(const Entries&... entries) {
  CatalogueJson list = CatalogueJson::array();
  (list.push_back(entries), ...);
  return std::puts(list.dump(1).c_str()) < 0 ? 1 : 0;
}

}  // namespace winnow
