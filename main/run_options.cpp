#include "main/run_options.h"

#include <fmt/format.h>

#include <limits>

namespace winnow {
namespace {

void declare_farm_options(Options& options, RunSettings& run) {
  options.flag("resume", run.resumes, "under mpirun, go on where an earlier try with this --output-file ended");
  options.real("checkpoint", "SECONDS", run.checkpoint_seconds, 0, RunSettings::max_wait_s,
               "time between the checkpoints that --resume can go on from (default 10)");
  options.text("server", "ADDRESS", run.server_address,
               "have winnow serve at tcp://HOST:PORT or ipc://PATH do the work");
  options.real("server-timeout", "SECONDS", run.server_timeout_s, RunSettings::min_server_timeout_s,
               RunSettings::max_wait_s,
               "how long to wait for the server, three times, before working alone (default 10)");
  options.text("keys", "F.json", run.key_file, "the client's keys for --server, from winnow serve --make-keys");
}

const char* example_of(Task task) {
  if (task == Task::check) return "winnow check --mdf events.mdf --html page.html";
  if (task == Task::bench) return "winnow bench --mdf events.mdf -t 1 --report bench.json";
  return "winnow run --mdf events.mdf --output-file accepted.mdf";
}

}  // namespace

void declare_trigger_options(Options& options, RunSettings& run) {
  options.text("geometry,g", "DIR", run.geometry_folder, "folder of geometry dumps (default the built-in detector)");
  options.text("sequence", "NAME", run.sequence, "the sequence to run, or a .py file of one (default hlt1_pp)");
  options.number("threads,t", "N", run.streams, 1, RunSettings::max_streams,
                 "threads (CPU; default all cores) or streams on each GPU");
  options.number("events-per-slice", "N", run.events_per_batch, 1, RunSettings::max_events_per_batch,
                 "events in a batch");
  options.number("memory,m", "MB", run.pool_megabytes, 1, RunSettings::max_pool_megabytes,
                 "size of each stream's memory pool");
  options.numbers("device", "N,M", run.devices, 0, RunSettings::max_device,
                  "which GPU, or several that share the events");
  options.texts("set", "A.P=VALUE", run.property_settings, "change property P of algorithm or line A; may be repeated");
  options.text("parameters", "DIR", run.parameter_folder, "parameter files that replace the built-in ones");
  options.text("configuration", "F.json", run.configuration_file, "start from a saved configuration");
  options.number("encoding-key", "N", run.encoding_key, 0, RunSettings::max_word,
                 "the output's key for the table of line names (default a hash of them)");
  options.number("tck", "N", run.tck, 0, RunSettings::max_word,
                 "the output's TCK, as 0x1XXXXXXX (default the configuration's key)");
  options.text("monitor", "[HOST:]PORT", run.monitor_address,
               "offer counts and histograms to Prometheus (default host 127.0.0.1)");
}

void declare_tables_option(Options& options, RunSettings& run) {
  options.names("tables", "A,B", run.tables,
                "also save, dump or export these tables of the sequence, by their names in `winnow sequences NAME`");
}

std::optional<RunCommand> parse_run_command(Task task, const Arguments& arguments) {
  const std::string_view command = task == Task::check ? "check" : task == Task::bench ? "bench" : "run";
  RunCommand parsed{task};
  RunSettings& run = parsed.settings;
  std::string codec;
  Options options(fmt::format("winnow {} --mdf FILES [OPTION]...", command), example_of(task));
  options.text("mdf", "A,B", run.input, "input files, one text file that lists them, or - for a pipe");
  declare_trigger_options(options, run);
  options.number("number-of-events,n", "N", run.max_events, 0, std::numeric_limits<std::int64_t>::max(),
                 "events to read, a time-alignment group or a damaged record counting as one; 0 is all");
  options.number("repetitions,r", "N", run.repetitions, 1, RunSettings::max_repetitions,
                 "run the sequence N times on each batch");
  options.text("output-file", "F", run.output_file, "write the accepted events, as MDF");
  options.text("compress", "CODEC", codec, "compress the events of --output-file, with zlib or zstd");
  options.flag("ignore-checksums", run.ignores_checksums, "do not verify the input's checksums");
  options.text("save-configuration", "F.json", run.saved_configuration_file, "write every setting of this run");
  options.flag("details", parsed.shows_details, "print every line and every table, and not just one screen");
  options.text("report", "F.json", run.report_file, "write counts, rates and digests");
  options.text("dump", "DIR", run.dump_folder, "write hits, tracks, vertices and decisions as CSV files");
  options.text("save-objects", "F", run.objects_file,
               "write the accepted events' tracks, vertices and clusters, compressed");
  options.texts("bound", "COLUMN=ERROR", run.object_bounds,
                "largest error of a saved column, such as pvs.z=0.01, photons.px=1% or all=0");
  options.real("control", "SHARE", run.control_share, 0, 1,
               "share of the events that --save-objects also keeps losslessly (default 0.01)");
  if (task != Task::bench) declare_tables_option(options, run);
  if (task == Task::run) declare_farm_options(options, run);
  if (task == Task::check) {
    options.texts("flow", "LINE", run.flow_lines, "show where this line loses the signal; may be repeated");
    options.text("candidates", "F.csv", run.candidates_file,
                 "give TIS and TOS for these offline candidates; needs no truth");
    options.text("html", "F.html", run.page_file, "write a page of plots");
    options.text("overlay", "F.json", run.overlay_file, "on the --html page, also show the report of another check");
  }
  if (!options.parse(arguments)) return std::nullopt;

  run.command = arguments;
  run.command.emplace(run.command.begin(), command);
  run.output_codec = output_codec_named(codec);
  // A mistake should show before the ranks of a job have joined.
  check_settings(run, task);
  return parsed;
}

}  // namespace winnow
