#pragma once

namespace winnow {

/// Which of LHCb's releases the trigger's banks follow in their source IDs, the order of their lines and their
/// luminosity counters.
enum class Conventions { of_2023, from_2024 };

/// The source ID of all those banks from 2024 on.
inline constexpr int hlt1_system_source = 0xF900;

}  // namespace winnow
