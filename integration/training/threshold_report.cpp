#include "integration/training/threshold_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "checker/page/page.h"
#include "integration/job/report/report.h"

namespace winnow {
namespace {

using Json = nlohmann::ordered_json;

double share_of(const checker::Ratio& ratio) { return ratio.figure().value.value_or(0); }

/// Binomial, but never less than one event's worth.
double error_of(const checker::Ratio& ratio) {
  const double all = std::max<double>(static_cast<double>(ratio.denominator), 1);
  return std::sqrt(std::max(all * share_of(ratio) * (1 - share_of(ratio)), 1.)) / all;
}

std::string rate_text(const checker::Ratio& kept) {
  return fmt::format("{:.1f} ± {:.1f} kHz", rate_khz(kept), crossing_rate_khz * error_of(kept));
}

std::string efficiency_text(const checker::Ratio& kept) {
  return fmt::format("{:.1f} ± {:.1f}% of {}", 100 * share_of(kept), 100 * error_of(kept), kept.denominator);
}

Json rate_json(const checker::Ratio& kept) {
  return {{"rate_khz", rate_khz(kept)},
          {"rate_error_khz", crossing_rate_khz * error_of(kept)},
          {"events", kept.denominator}};
}

Json yield_json(const Yield& yield) {
  Json json = rate_json(yield.background);
  for (const checker::Ratio& signal : yield.signals)
    json["signals"].push_back({{"efficiency", share_of(signal)}, {"events", signal.denominator}});
  return json;
}

}  // namespace

double rate_khz(const checker::Ratio& kept) { return crossing_rate_khz * share_of(kept); }

std::string TunedThresholds::text() const {
  std::string text;
  for (const auto& [property, value] : chosen) text += fmt::format("{:<56}{:>10}\n", property, value);
  const auto add_row = [&](std::string_view name, std::string_view all, std::string_view unseen) {
    text += fmt::format("{:<40}{:>26}{:>26}\n", name, all, unseen);
  };
  text += '\n';
  add_row("", "all events", "those not tuned on");
  for (const LineRate& line : lines) add_row(line.line, rate_text(line.all_events), rate_text(line.held_out));
  add_row("together", rate_text(all_events.background), rate_text(held_out.background));
  for (std::size_t signal = 0; signal < signal_names.size(); ++signal)
    add_row(signal_names[signal], efficiency_text(all_events.signals[signal]),
            efficiency_text(held_out.signals[signal]));
  return text +
         fmt::format("\n{:.0f} kHz on {} events\n", rate_khz(all_events.background), all_events.background.denominator);
}

std::string TunedThresholds::summary() const {
  std::string text =
      fmt::format("{:.0f} kHz on {} events", rate_khz(all_events.background), all_events.background.denominator);
  for (auto name = signal_names.begin(); const checker::Ratio& signal : all_events.signals)
    text += fmt::format("; {:.1f}% of {} in {}", 100 * share_of(signal), signal.denominator, *name++);
  return text;
}

std::string TunedThresholds::json() const {
  Json json{{"chosen", Json::object()}, {"signal_names", signal_names}};
  // The shortest decimal of each 32-bit value, as the command prints it.
  for (const auto& [property, value] : chosen) json["chosen"][property] = std::stod(fmt::format("{}", value));
  json.update(yield_json(all_events));
  json["held_out"] = yield_json(held_out);
  for (const LineRate& line : lines) {
    json["lines"][line.line] = rate_json(line.all_events);
    json["held_out"]["lines"][line.line] = rate_json(line.held_out);
  }
  for (const Yield& point : curve) json["curve"].push_back(yield_json(point));
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string TunedThresholds::page() const {
  return page_text("winnow thresholds", "thresholds.js", Json::parse(json()));
}

}  // namespace winnow
