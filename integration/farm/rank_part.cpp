#include "integration/farm/rank_part.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <thread>

#include "device/backend/runtime.h"
#include "host/system/file.h"
#include "host/system/usage_error.h"

namespace winnow {

std::string rank_path(const std::string& path, int rank) {
  std::filesystem::path own = path;
  return own.replace_extension(fmt::format("rank{}{}", rank, own.extension().string()));
}

RunSettings settings_of_rank(RunSettings job, const std::vector<std::string>& inputs, const Ranks& ranks) {
  const auto refuse_pipe = [](const std::string& path) {
    if (path_kind(path) == PathKind::pipe_or_device) throw UsageError("ranks can only share plain files, not " + path);
  };
  std::ranges::for_each(inputs, refuse_pipe);
  for (std::string* const path : {&job.output_file, &job.objects_file}) {
    if (path->empty()) continue;
    refuse_pipe(*path);
    if (path_kind(*path) == PathKind::folder) throw UsageError(*path + " is a folder, not a file");
    // Whoever took all the ranks' files would get its events twice.
    if (const std::string stale = rank_path(*path, ranks.count);
        path_kind(stale) != PathKind::missing || path_kind(stale + ".partial") != PathKind::missing)
      throw UsageError(stale + " is of a job with more ranks; use as many, or remove that job's files");
    *path = rank_path(*path, ranks.own);
  }
  if (!job.dump_folder.empty()) job.dump_folder += fmt::format("/rank{}", ranks.own);

  const int first = job.devices.front();
  job.devices = {job.devices.size() > 1 ? job.devices[ranks.local % job.devices.size()]
                                        : first + ranks.local % std::max(count_devices() - first, 1)};
  const DeviceInfo device = open_device(job.devices.front());
  if (job.streams == 0 && !device.runs_events_side_by_side) {
    const int cores = static_cast<int>(std::thread::hardware_concurrency());
    job.streams = std::clamp(cores / ranks.local_count, 1, device.default_streams);
  }
  return job;
}

}  // namespace winnow
