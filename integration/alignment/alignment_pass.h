// One pass of the alignment over its events.
#pragma once

#include "integration/alignment/module_residuals.h"
#include "integration/alignment/normal_equations.h"
#include "integration/job/mdf_source.h"
#include "integration/job/notices.h"
#include "integration/job/report/input_account.h"
#include "integration/trigger/trigger.h"
#include "stream/sequence/properties.h"

namespace winnow {

struct PassSettings {
  /// How far a module of the Velo, the UT and the SciFi may be from its place, in mm. The searches allow for that.
  std::array<double, 3> slack{};
  std::int64_t records;
  /// Events with more clusters in the UT and the SciFi are left out.
  std::optional<int> max_clusters;
};

struct PassResult {
  NormalEquations sums;
  /// Those of many tracks, where the beams collide.
  std::vector<std::array<float, 3>> vertices;
  std::vector<ModuleResiduals> residuals;
  /// The events that were used, and those that were flagged.
  std::int64_t events = 0;
  std::int64_t flagged = 0;
  bool is_field_off = false;
};

/// The events of one period, which can be read again and again.
class AlignmentSample {
 public:
  AlignmentSample(const RunSettings& settings, const Notices& notices);

  /// The geometry of that period, as it was given.
  const GeometryFiles& files() const { return geometry_.periods()[period_].files; }
  const Conditions& conditions() const { return trigger_.conditions[period_]; }
  const ModuleMap& modules() const { return modules_; }
  bool is_damaged() const { return input_.bytes_skipped != 0; }

  /// Reconstructs the events with the trackers of `files`. `channels` may be null.
  PassResult run(const GeometryFiles& files, const NormalEquations::Centres& centres, const PassSettings& pass,
                 ChannelCounts* channels = nullptr);

 private:
  int first_period();
  void set_properties(const PassSettings& pass);

  const Notices& notices_;
  std::vector<std::string> paths_;
  InputAccount input_;
  bool is_first_pass_ = true;
  MdfSource source_;
  RunGeometry geometry_;
  Trigger trigger_;
  int period_;
  ModuleMap modules_;
  PropertyValues usual_properties_;
  std::int64_t events_so_far_ = 0;
};

}  // namespace winnow
