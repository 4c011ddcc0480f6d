// Dead and hot parts of the readout.
#pragma once

#include <array>
#include <functional>

#include "device/event_model/detector.h"
#include "host/banks/owned_bank.h"
#include "host/geometry/geometry_files.h"
#include "input/simulation/imperfections/channel_faults.h"
#include "input/simulation/imperfections/specification.h"

namespace winnow {

struct ScifiGeometry;

class ReadoutFaults {
 public:
  /// Gives each specification its own random numbers, from its option and its kind.
  using RandomSource = std::function<Random(std::string_view kind)>;

  ReadoutFaults() = default;
  /// From the values of --dead and --hot. Throws UsageError.
  ReadoutFaults(const GeometryFiles& files, const std::vector<std::string>& dead, const std::vector<std::string>& hot,
                const RandomSource& random_for);

  const ChannelFaults& of(Detector detector) const { return faults_.at(static_cast<int>(detector)); }

  /// Whether the bank comes from a board without a live channel.
  bool is_silent(const OwnedBank& bank, const ScifiGeometry& scifi) const;

  /// What was chosen, by the name of its kind.
  const std::map<std::string_view, std::set<int>>& dead_parts() const { return dead_parts_; }
  std::map<std::string_view, std::map<int, double>> hot_channels() const;

 private:
  std::array<ChannelFaults, detector_count> faults_;
  std::map<std::string_view, std::set<int>> dead_parts_;
};

}  // namespace winnow
