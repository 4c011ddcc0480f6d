// Every setting that decides what a run does with an event. The geometry is not among them: it goes with the events.
#pragma once

#include "host/reports/routing_bits.h"
#include "input/parameters.h"
#include "integration/trigger/run_settings.h"
#include "stream/run_conditions.h"

namespace winnow {

struct Configuration {
  static constexpr int format_version = 2;

  /// The sequence's own values and thresholds, then --configuration, --parameters and --set.
  explicit Configuration(const RunSettings& settings);
  /// Starts from the JSON of an earlier run in place of --configuration. With another sequence, only the properties
  /// that both have are taken.
  Configuration(const RunSettings& settings, const std::string& earlier_text);

  /// Stands for all the settings, the wiring and expressions of the sequence, and the release. It is never 0.
  std::uint32_t key() const;
  /// The JSON that --configuration reads.
  std::string text() const;

  /// Throws UsageError for a network without weights, unless `may_be_untrained`.
  RunConditions::Weights weights(bool may_be_untrained = false) const;

  Sequence sequence;
  ParameterFiles parameters;
  RoutingRules routing_rules = default_routing_rules();
  /// Whether the output follows LHCb's releases from 2024 on.
  bool has_system_bits = true;
  /// The first two words of HltDecReports, if LHCb has given them out.
  std::optional<std::uint32_t> encoding_key;
  std::optional<std::uint32_t> tck;
  /// Settings that were given but are not in force, one line each. Every caller passes them on to its user.
  std::vector<std::string> notes;

 private:
  void apply(const RunSettings& settings);
  void apply_folder(const std::string& folder, bool follows_file);
};

}  // namespace winnow
