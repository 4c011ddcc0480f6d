#pragma once

namespace winnow {

/// The cabling and the bank versions: those of LHCb's simulation up to 2023, or those of the real detector.
enum class Readout { simulation, run3 };

}  // namespace winnow
