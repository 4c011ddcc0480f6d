// The CURVE keys by which a server and its clients know each other.
#pragma once

#include <string>

namespace winnow::offload {

/// The keys of one end, each as 40 characters of Z85.
struct Keys {
  /// Throws unless the file is for this `role`: "server" or "client".
  static Keys read(const std::string& path, const std::string& role);

  std::string secret;
  std::string own_public;
  std::string other_public;
};

}  // namespace winnow::offload
