#include "host/geometry/geometry_files.h"

#include <fmt/core.h>

#include <stdexcept>

#include "host/file.h"

namespace winnow {
namespace {

constexpr std::string_view polarity_file = "polarity.bin";

}  // namespace

GeometryFiles::GeometryFiles(std::string folder) : folder_(std::move(folder)) {
  if (const PathKind kind = path_kind(folder_); kind != PathKind::folder) {
    const char* const fault = kind == PathKind::missing ? "does not exist" : "is not a folder";
    throw std::runtime_error(fmt::format("the geometry folder {} {}", folder_, fault));
  }
}

void GeometryFiles::set(std::string_view name, std::string bytes) { in_memory_[std::string(name)] = std::move(bytes); }

void GeometryFiles::set_polarity(float polarity) {
  set(polarity_file, {reinterpret_cast<const char*>(&polarity), sizeof polarity});
}

bool GeometryFiles::has(std::string_view name) const {
  return in_memory_.contains(name) || (!folder_.empty() && path_kind(path_of(name)) != PathKind::missing);
}

GeometryFile GeometryFiles::open(std::string_view name) const {
  if (const auto found = in_memory_.find(name); found != in_memory_.end()) return {found->first, found->second};
  if (folder_.empty()) throw std::runtime_error(fmt::format("geometry file {}: missing", name));
  return GeometryFile(path_of(name));
}

float GeometryFiles::polarity() const {
  GeometryFile file = open(polarity_file);
  const auto polarity = file.read<float>();
  if (polarity != -1 && polarity != 1) file.fail("damaged or of another kind: the polarity is neither -1 nor +1");
  file.expect_end();
  return polarity;
}

std::string GeometryFiles::path_of(std::string_view name) const {
  return fmt::format("{}{}{}", folder_, folder_.ends_with('/') ? "" : "/", name);
}

}  // namespace winnow
