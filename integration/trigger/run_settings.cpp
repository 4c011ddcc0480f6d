#include "integration/trigger/run_settings.h"

#include "host/system/usage_error.h"
#include "integration/farm/ranks.h"

namespace winnow {
namespace {

void check_farm_settings(const RunSettings& run, Task task) {
  const bool has_other_files = !run.dump_folder.empty() || !run.objects_file.empty();
  if ((run.resumes || run.checkpoint_seconds) && (run.output_file.empty() || !is_started_as_rank()))
    throw UsageError("--resume and --checkpoint need mpirun and --output-file F");
  if (run.resumes && has_other_files) throw UsageError("--resume cannot continue --dump or --save-objects");
  if (run.server_address.empty()) {
    if (run.server_timeout_s || !run.key_file.empty())
      throw UsageError("--server-timeout and --keys need --server ADDRESS");
  } else if (has_other_files || run.repetitions > 1) {
    throw UsageError("a server sends only decisions and reports, so --server excludes --dump, --save-objects and -r");
  } else if (task != Task::run) {
    throw UsageError("a server sends only decisions and reports, which do not serve arrays, a check or a benchmark");
  }
}

}  // namespace

void check_settings(const RunSettings& run, Task task) {
  if (run.input.empty()) throw UsageError("no input: give --mdf FILES");
  if (run.output_file == "-") throw UsageError("--output-file cannot be -, where the tables go; use a named pipe");
  if (!run.overlay_file.empty() && run.page_file.empty()) throw UsageError("--overlay needs --html F.html");
  if (!run.page_file.empty() && task != Task::check) throw UsageError("only check writes the page of --html");
  if ((!run.flow_lines.empty() || !run.candidates_file.empty()) && task != Task::check)
    throw UsageError("only check takes --flow and --candidates");
  if ((!run.object_bounds.empty() || run.control_share) && run.objects_file.empty())
    throw UsageError("--bound and --control need --save-objects F");
  if (!run.tables.empty() && task != Task::objects && run.dump_folder.empty() && run.objects_file.empty())
    throw UsageError("--tables needs --dump DIR or --save-objects F");
  check_farm_settings(run, task);
  if (run.output_codec != Codec::plain && run.output_file.empty()) throw UsageError("--compress needs --output-file F");
}

Codec output_codec_named(const std::string& name) {
  if (name.empty()) return Codec::plain;
  if (name != "zlib" && name != "zstd") throw UsageError("--compress takes zlib or zstd, not '" + name + "'");
  return name == "zlib" ? Codec::zlib : Codec::zstd;
}

}  // namespace winnow
