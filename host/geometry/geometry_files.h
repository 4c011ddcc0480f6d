#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "host/geometry/geometry_file.h"

namespace winnow {

/// The dumps that describe a detector, by file name. They lie in a folder or in memory.
class GeometryFiles {
 public:
  /// In memory, and empty at first.
  GeometryFiles() = default;
  /// A file is read only when it is asked for.
  explicit GeometryFiles(std::string folder);

  /// Adds a file in memory, which hides the folder's file of that name.
  void set(std::string_view name, std::string bytes);
  /// −1 for magnet down, +1 for magnet up.
  void set_polarity(float polarity);

  bool has(std::string_view name) const;
  GeometryFile open(std::string_view name) const;
  float polarity() const;

 private:
  std::string path_of(std::string_view name) const;

  std::string folder_;
  std::map<std::string, std::string, std::less<>> in_memory_;
};

}  // namespace winnow
