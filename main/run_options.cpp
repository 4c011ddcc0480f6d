#include "main/run_options.h"

#include <fmt/core.h>

#include <limits>

#include "host/system/usage_error.h"
#include "integration/farm/ranks.h"

namespace winnow {
namespace {

constexpr std::int64_t most_streams = 1024;
constexpr std::int64_t most_repetitions = 1'000'000'000;
constexpr std::int64_t most_events_per_batch = 100'000;
constexpr int most_devices = 1024;
constexpr double longest_wait_s = 86'400;

void declare_farm_options(Options& options, RunSettings& run) {
  options.flag("resume", run.resumes, "under mpirun, go on where an earlier try with this --output-file ended");
  options.real("checkpoint", "SECONDS", run.checkpoint_seconds, 0, longest_wait_s,
               "time between the checkpoints that --resume can go on from (default 10)");
  options.text("server", "ADDRESS", run.server_address,
               "have winnow serve at tcp://HOST:PORT or ipc://PATH do the work");
  options.real("server-timeout", "SECONDS", run.server_timeout_s, 0.01, longest_wait_s,
               "how long to wait for the server, three times, before working alone (default 10)");
  options.text("keys", "F.json", run.key_file, "the client's keys for --server, from winnow serve --make-keys");
}

void check_farm_options(const RunSettings& run) {
  const bool has_other_files = !run.dump_folder.empty() || !run.objects_file.empty();
  if ((run.resumes || run.checkpoint_seconds) && (run.output_file.empty() || !is_started_as_rank()))
    throw UsageError("--resume and --checkpoint need mpirun and --output-file F");
  if (run.resumes && has_other_files) throw UsageError("--resume cannot continue --dump or --save-objects");
  if (run.server_address.empty()) {
    if (run.server_timeout_s || !run.key_file.empty())
      throw UsageError("--server-timeout and --keys need --server ADDRESS");
  } else if (has_other_files || run.repetitions > 1) {
    throw UsageError("a server sends only decisions and reports, so --server excludes --dump, --save-objects and -r");
  }
}

}  // namespace

void declare_trigger_options(Options& options, RunSettings& run) {
  options.text("geometry,g", "DIR", run.geometry_folder, "folder of geometry dumps (default the built-in detector)");
  options.text("sequence", "NAME", run.sequence, "the sequence to run (default hlt1_pp)");
  options.number("threads,t", "N", run.streams, 1, most_streams,
                 "threads (CPU; default all cores) or streams on each GPU");
  options.number("events-per-slice", "N", run.events_per_batch, 1, most_events_per_batch, "events in a batch");
  options.number("memory,m", "MB", run.pool_megabytes, 1, RunSettings::most_pool_megabytes,
                 "size of each stream's memory pool");
  options.numbers("device", "N,M", run.devices, 0, most_devices - 1, "which GPU, or several that share the events");
  options.texts("set", "A.P=VALUE", run.property_settings, "change property P of algorithm or line A; may be repeated");
  options.text("parameters", "DIR", run.parameter_folder, "parameter files that replace the built-in ones");
  options.text("configuration", "F.json", run.configuration_file, "start from a saved configuration");
  options.text("monitor", "[HOST:]PORT", run.monitor_address,
               "offer counts and histograms to Prometheus (default host 127.0.0.1)");
}

std::optional<RunSettings> parse_run_settings(std::string_view command, const Arguments& arguments) {
  RunSettings run;
  std::string codec;
  Options options(fmt::format("winnow {} --mdf FILES [OPTION]...", command));
  options.text("mdf", "A,B", run.input, "input files, one text file that lists them, or - for a pipe");
  declare_trigger_options(options, run);
  options.number("number-of-events,n", "N", run.most_events, 0, std::numeric_limits<std::int64_t>::max(),
                 "events to read, a time-alignment group or a damaged record counting as one; 0 is all");
  options.number("repetitions,r", "N", run.repetitions, 1, most_repetitions, "run the sequence N times on each batch");
  options.text("output-file", "F", run.output_file, "write the accepted events, as MDF");
  options.text("compress", "CODEC", codec, "compress the events of --output-file, with zlib or zstd");
  options.flag("ignore-checksums", run.ignores_checksums, "do not verify the input's checksums");
  options.text("save-configuration", "F.json", run.saved_configuration_file, "write every setting of this run");
  options.text("report", "F.json", run.report_file, "write counts, rates and digests");
  options.text("dump", "DIR", run.dump_folder, "write hits, tracks, vertices and decisions as CSV files");
  options.text("save-objects", "F", run.objects_file,
               "write the accepted events' tracks, vertices and clusters, compressed");
  options.texts("bound", "COLUMN=ERROR", run.object_bounds,
                "largest error of a saved column, such as pvs.z=0.01, photons.px=1% or all=0");
  options.real("control", "SHARE", run.control_share, 0, 1,
               "share of the events that --save-objects also keeps losslessly (default 0.01)");
  if (command == "run") declare_farm_options(options, run);
  if (command == "check") {
    options.text("html", "F.html", run.page_file, "write a page of plots");
    options.text("overlay", "F.json", run.overlay_file, "on the --html page, also show the report of another check");
  }
  if (!options.parse(arguments)) return std::nullopt;

  run.command = arguments;
  run.command.emplace(run.command.begin(), command);
  if (run.input.empty()) throw UsageError("no input: give --mdf FILES");
  if (run.output_file == "-") throw UsageError("--output-file cannot be -, where the tables go; use a named pipe");
  if (!run.overlay_file.empty() && run.page_file.empty()) throw UsageError("--overlay needs --html F.html");
  if ((!run.object_bounds.empty() || run.control_share) && run.objects_file.empty())
    throw UsageError("--bound and --control need --save-objects F");
  check_farm_options(run);
  if (codec.empty()) return run;
  if (codec != "zlib" && codec != "zstd") throw UsageError("--compress takes zlib or zstd, not '" + codec + "'");
  if (run.output_file.empty()) throw UsageError("--compress needs --output-file F");
  run.output_codec = codec == "zlib" ? Codec::zlib : Codec::zstd;
  return run;
}

std::unique_ptr<Endpoint> open_monitor(const RunSettings& run, int local_rank, const Sequence& sequence) {
  if (run.monitor_address.empty()) return nullptr;
  std::unique_ptr<Endpoint> endpoint = open_endpoint(run.monitor_address, local_rank, sequence);
  print_problem("monitoring at " + endpoint->url());
  return endpoint;
}

}  // namespace winnow
