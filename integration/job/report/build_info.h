// How this program was built. CMake writes the one source file that knows, so that ccache shares all others.
#pragma once

#include <string_view>

namespace winnow {

struct BuildInfo {
  /// The version, and the commit if it was built in a git checkout.
  std::string_view release;
  std::string_view host_compiler;
  std::string_view host_flags;
  std::string_view kernel_compiler;
  std::string_view kernel_flags;
};

extern const BuildInfo build_info;

}  // namespace winnow
