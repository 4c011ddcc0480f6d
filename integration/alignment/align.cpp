#include "integration/alignment/align.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "host/system/file.h"
#include "host/system/usage_error.h"
#include "integration/alignment/alignment_pass.h"

namespace winnow {
namespace {

using Slack = std::array<double, 3>;

constexpr std::int64_t min_events = 200;
constexpr std::int64_t min_long_tracks = 3000;

/// The slack of the first rough pass, for the Velo, the UT and the SciFi.
constexpr Slack first_slack{0.05 * mm, 0.4 * mm, 2 * mm};
/// The usual windows cover this much.
constexpr Slack usual_slack{0.01 * mm, 0.05 * mm, 0.15 * mm};
/// A fine pass that moves the modules by less is the last.
constexpr Slack settled_step{1 * um, 5 * um, 8 * um};
constexpr std::int64_t rough_records = 2000;
/// Wide windows hold few wrong hits in quiet events. A quarter have fewer clusters than the first limit, and most have
/// fewer than the second, which a small sample needs.
constexpr int quiet_clusters = 4500;
constexpr int ordinary_clusters = 8000;
constexpr std::int64_t small_sample = 1000;
/// A fit whose last step is so many times `settled_step` is of no use.
constexpr double unsettled_factor = 5;
constexpr int max_rough_passes = 16;
constexpr int max_fine_passes = 6;

constexpr std::array<std::string_view, 4> changed_files{"velo_geometry.bin", "beamline.bin", "ut_geometry.bin",
                                                        "scifi_geometry.bin"};
constexpr std::string_view report_file = "alignment.json";
constexpr std::string_view page_file = "alignment.html";

bool is_within(const Slack& values, const Slack& limits) { return std::ranges::equal(values, limits, std::less{}); }

class Output {
 public:
  /// Refuses a folder that holds any of the files or cannot be written, before any work is done.
  Output(const std::string& folder, const GeometryFiles& files) : folder_(folder) {
    const std::string name =
        std::filesystem::weakly_canonical(std::filesystem::absolute(folder_) / "").parent_path().filename();
    dumps_ =
        name.starts_with("run-") ? std::set<std::string>(changed_files.begin(), changed_files.end()) : files.names();
    if (const PathKind kind = path_kind(folder); kind != PathKind::missing && kind != PathKind::folder)
      throw UsageError(fmt::format("the output {} is not a folder", folder));
    std::filesystem::path existing = std::filesystem::absolute(folder_);
    while (!std::filesystem::exists(existing)) existing = existing.parent_path();
    if (!std::filesystem::is_directory(existing) || access(existing.c_str(), W_OK) != 0)
      throw UsageError(fmt::format("cannot write the output {}: {} is no writable folder", folder, existing.string()));
    std::set<std::string> all = dumps_;
    all.insert({std::string(report_file), std::string(page_file)});
    for (const std::string& file : all) {
      if (path_kind(folder_ / file) != PathKind::missing)
        throw UsageError(fmt::format("{} already holds {}, which would be overwritten", folder, file));
    }
  }

  void write(const GeometryFiles& files, const AlignmentReport& report) const {
    create_folder(folder_);
    for (const std::string& name : dumps_) write_text(folder_ / name, files.bytes(name));
    write_text(folder_ / report_file, report.json());
    write_text(folder_ / page_file, report.page());
  }

 private:
  std::filesystem::path folder_;
  std::set<std::string> dumps_;
};

class Aligner {
 public:
  using OnPass = std::function<void(const AlignmentReport::Pass&)>;

  Aligner(AlignmentSample& sample, std::int64_t records, const OnPass& on_pass)
      : sample_(sample),
        records_(records),
        on_pass_(on_pass),
        fit_(sample.files(), sample.conditions()),
        files_(sample.files()) {}

  const GeometryFiles& files() const { return files_; }

  AlignmentReport run() {
    look_at_start();
    approach();
    reach_outer_modules();
    for (int pass = 0; pass < max_fine_passes && !report_.has_settled; ++pass)
      report_.has_settled = is_within(improve({.records = records_}, MovementFit::Priors::fitted), settled_step);
    const auto is_near_end = [](double step, double settled) { return step < unsettled_factor * settled; };
    if (!std::ranges::equal(report_.passes.back().step, settled_step, is_near_end))
      throw std::runtime_error(fmt::format("the alignment does not settle with {} events; give more", report_.events));
    report_.movements = fit_.fitted();
    report_.is_input_damaged = sample_.is_damaged();
    return report_;
  }

 private:
  void look_at_start() {
    ChannelCounts channels(sample_.modules());
    const PassResult start = sample_.run(files_, fit_.centres(), {.records = records_}, &channels);
    if (start.events < min_events)
      throw std::runtime_error(
          fmt::format("too few events to align: {} can be used, and it takes {}", start.events, min_events));
    // Without momenta the scattering is unknown, and the fit would take it for movements.
    if (start.is_field_off)
      throw std::runtime_error("the tracks are straight, so the magnet's field seems to be off; align needs it on");
    report_.events = start.events;
    report_.flagged_events = start.flagged;
    report_.residuals_before = start.residuals;
    report_.long_tracks_before = start.sums.long_tracks();
    report_.beam_before = sample_.conditions().beamline;
    report_.dead = channels.dead();
    report_.hot = channels.hot();
  }

  /// Wide windows take in wrong hits, which make each step fall short. So they narrow only as the steps do.
  void approach() {
    constexpr double slack_per_step = 2;
    constexpr double fastest_fall = 0.5;
    const int max_clusters = report_.events < small_sample ? ordinary_clusters : quiet_clusters;
    Slack slack = first_slack;
    for (int pass = 0; pass < max_rough_passes && !is_within(slack, usual_slack); ++pass) {
      const Slack step = improve({slack, std::min(records_, rough_records), max_clusters}, MovementFit::Priors::survey);
      for (std::size_t tracker = 0; tracker < slack.size(); ++tracker)
        slack.at(tracker) =
            std::clamp(slack_per_step * step.at(tracker), fastest_fall * slack.at(tracker), slack.at(tracker));
    }
  }

  /// The quiet events have too few tracks in the SciFi's outer modules, which may still be as far off as the others
  /// were.
  void reach_outer_modules() {
    constexpr std::size_t scifi = 2;
    if (report_.events < small_sample) return;
    for (double slack = report_.passes.front().step[scifi]; slack > usual_slack[scifi]; slack /= 2)
      improve({{0, 0, slack}, records_, ordinary_clusters}, MovementFit::Priors::fitted);
  }

  Slack improve(const PassSettings& pass, MovementFit::Priors priors) {
    const PassResult result = sample_.run(files_, fit_.centres(), pass);
    report_.long_tracks = result.sums.long_tracks();
    if (priors == MovementFit::Priors::fitted && report_.long_tracks < min_long_tracks) {
      throw std::runtime_error(
          fmt::format("too few tracks to align: {} events have {} good long tracks, and it takes {}", result.events,
                      report_.long_tracks, min_long_tracks));
    }
    const Slack step = fit_.step(result.sums, priors);
    files_ = moved(sample_.files(), fit_.movements());
    if (const auto beam = fit_beam_line(result.vertices, report_.beam_before)) report_.beam = beam;
    if (report_.beam) std::apply([&](auto... line) { set_beam(files_, line...); }, report_.beam->value);
    report_.residuals_after = result.residuals;
    on_pass_(report_.passes.emplace_back(AlignmentReport::Pass{result.events, report_.long_tracks, pass.slack, step}));
    return step;
  }

  AlignmentSample& sample_;
  std::int64_t records_;
  const OnPass& on_pass_;
  MovementFit fit_;
  GeometryFiles files_;
  AlignmentReport report_;
};

}  // namespace

AlignmentReport align(const AlignmentSettings& settings, const Notices& notices,
                      const std::function<void(const AlignmentReport::Pass&)>& on_pass) {
  if (settings.output_folder.empty()) throw UsageError("no output folder: give --output DIR");
  RunSettings run = settings.run;
  run.sequence = "alignment";
  AlignmentSample sample(run, notices);
  const Output output(settings.output_folder, sample.files());
  notices.start();
  Aligner aligner(sample, run.max_events == 0 ? AlignmentSettings::default_events : run.max_events, on_pass);
  AlignmentReport report = aligner.run();
  if (!report.has_settled)
    notices.note("the alignment was still moving in its last pass; align again from the new folder, with more events");
  report.page_path = std::filesystem::path(settings.output_folder) / page_file;
  output.write(aligner.files(), report);
  return report;
}

}  // namespace winnow
