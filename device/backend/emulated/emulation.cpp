#include "device/backend/emulated/emulation.h"

#include <fmt/format.h>

#include <charconv>
#include <cstdlib>
#include <limits>
#include <stdexcept>
#include <string_view>

#include "device/backend/gpu/gpu.h"

namespace winnow {
namespace {

void read_setting(const char* variable, int largest, int& setting) {
  const char* const value = std::getenv(variable);
  if (value == nullptr || *value == '\0') return;
  const char* const end = value + std::string_view(value).size();
  const auto [stop, error] = std::from_chars(value, end, setting);
  if (error != std::errc{} || stop != end || setting < 0 || setting > largest) {
    throw std::runtime_error(fmt::format("{} must be a whole number from 0 to {}", variable, largest));
  }
}

Emulation from_environment() {
  constexpr int unlimited = std::numeric_limits<int>::max();
  Emulation settings;
  read_setting("WINNOW_EMULATED_SEED", unlimited, settings.seed);
  read_setting("WINNOW_EMULATED_TEAM_SIZE", gpu::largest_block, settings.team_size);
  read_setting("WINNOW_EMULATED_DEVICES", unlimited, settings.devices);
  if (const char* const warp = std::getenv("WINNOW_EMULATED_WARP"); warp != nullptr && *warp != '\0') {
    const std::string_view size = warp;
    if (size != "32" && size != "64") throw std::runtime_error("WINNOW_EMULATED_WARP must be 32 or 64");
    settings.warp_size = size == "32" ? 32 : 64;
  }
  int checks = 0;
  read_setting("WINNOW_EMULATED_CHECKS", 1, checks);
  settings.checks = checks != 0;
  settings.profile = std::getenv("WINNOW_EMULATED_PROFILE") != nullptr;
  return settings;
}

}  // namespace

Emulation& emulation() {
  static Emulation settings = from_environment();
  return settings;
}

}  // namespace winnow
