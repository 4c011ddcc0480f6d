#include "integration/farm/resume_point.h"

#include <fmt/format.h>

#include <filesystem>

#include "host/system/json_file.h"
#include "host/system/usage_error.h"
#include "integration/farm/rank_part.h"

namespace winnow {
namespace {

namespace fs = std::filesystem;

constexpr int format_version = 1;
constexpr double usual_interval_s = 10;
constexpr std::size_t max_progress_bytes = std::size_t{16} << 20;

std::string progress_path(const std::string& job_output, int rank) {
  return rank_path(job_output, rank) + ".progress.json";
}
std::string partial_path(const std::string& job_output, int rank) { return rank_path(job_output, rank) + ".partial"; }
bool exists(const std::string& path) { return path_kind(path) != PathKind::missing; }
std::string lock_path(const std::string& job_output) { return job_output + ".lock"; }
std::string manifest_path(const std::string& job_output) { return job_output + ".manifest.json"; }

/// The folders are left out, so that a job may go on where they are mounted elsewhere.
std::uint32_t key_of_files(const std::vector<std::string>& paths) {
  std::string text;
  for (const std::string& path : paths)
    text += fmt::format("{}/{}/", fs::path(path).filename().string(), fs::file_size(path));
  return crc32_of(std::as_bytes(std::span{text}));
}

void write_durably(const std::string& path, const nlohmann::json& json, int indent) {
  const std::string text = json.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  File file = File::create(path);
  file.write(std::as_bytes(std::span{text}));
  file.sync();
  file.close(File::IfStopped::replace);
}

/// A rank that was killed leaves its small files half made. They are all in one folder.
void remove_leftovers_of(const std::vector<std::string>& files) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(fs::absolute(files.at(0)).parent_path(), ignored)) {
    const fs::path& path = entry.path();
    if (path.extension().string().starts_with(".partial-") &&
        std::ranges::any_of(files, [&](const fs::path& file) { return file.filename() == path.stem(); }))
      fs::remove(path, ignored);
  }
}

}  // namespace

ResumePoint::ResumePoint(const RunSettings& job, const std::vector<std::string>& inputs, const Trigger& trigger,
                         const Ranks& ranks, RunCounts& counts)
    : job_output_(job.output_file),
      ranks_(ranks),
      lock_(lock_path(job_output_), ranks.own),
      setup_{{"ranks", ranks.count},
             {"input_files", key_of_files(inputs)},
             {"number_of_events", job.max_events},
             {"ignore_checksums", job.ignores_checksums},
             {"configuration", trigger.key()},
             {"geometry", trigger.geometry_key},
             {"compress", job.output_codec},
             {"report", job.wants_digests()}},
      interval_(job.checkpoint_seconds.value_or(usual_interval_s)) {
  if (!exists(progress_path(job_output_, ranks.own))) return;
  const std::string partial = partial_path(job_output_, ranks.own);
  if (!job.resumes) {
    if (!exists(partial)) return;
    throw UsageError(fmt::format(
        "{} is of a job that has not finished; add --resume, or delete the .partial files to start again", partial));
  }
  read(trigger.sequence, counts);
  const std::string output = exists(partial) ? partial : rank_path(job_output_, ranks.own);
  if (output_bytes_ > (exists(output) ? fs::file_size(output) : 0))
    throw std::runtime_error(fmt::format("cannot resume: {} is missing, or shorter than it was", output));
}

std::vector<std::string> ResumePoint::paths(const std::string& job_output, int rank) {
  return {manifest_path(job_output), lock_path(job_output), progress_path(job_output, rank),
          partial_path(job_output, rank)};
}

void ResumePoint::read(const Sequence& sequence, RunCounts& counts) {
  const std::string path = progress_path(job_output_, ranks_.own);
  try {
    const nlohmann::json progress = read_json(path, max_progress_bytes);
    if (const nlohmann::json& version = progress.at("format_version"); version != format_version)
      throw std::runtime_error(
          fmt::format("{} has format_version {}; winnow reads {}", path, version.dump(), format_version));
    for (const auto& [name, value] : setup_.items()) {
      if (progress.at("setup").at(name) != value)
        throw UsageError(fmt::format("cannot resume: {} is of a job that differs in its {}", path, name));
    }
    progress.at("next_record").get_to(next_record_);
    progress.at("output_bytes").get_to(output_bytes_);
    counts.merge(progress.at("counts"), sequence);
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(fmt::format("{} is not a rank's progress: {}", path, cause_of(error)));
  }
}

void ResumePoint::write(const RunCounts& counts) {
  write_durably(progress_path(job_output_, ranks_.own),
                {{"format_version", format_version},
                 {"setup", setup_},
                 {"next_record", next_record_},
                 {"output_bytes", output_bytes_},
                 {"counts", counts.json()}},
                /*indent=*/-1);
  last_written_ = std::chrono::steady_clock::now();
}

File ResumePoint::open_output(const RunCounts& counts) {
  const std::string path = rank_path(job_output_, ranks_.own);
  std::vector<std::string> small_files = MdfWriter::paths_beside(path);
  small_files.push_back(progress_path(job_output_, ranks_.own));
  if (ranks_.own == 0) small_files.push_back(manifest_path(job_output_));
  // Nothing of an earlier try is touched until every rank has been able to start.
  wait_for_all_ranks();
  remove_leftovers_of(small_files);
  // These come first, so that neither ever claims more than the output holds.
  if (ranks_.own == 0) write_manifest();
  write(counts);
  return File::resume(path, output_bytes_);
}

void ResumePoint::advance(std::int64_t next_record, MdfWriter& output, const RunCounts& counts) {
  next_record_ = next_record;
  if (std::chrono::steady_clock::now() - last_written_ < interval_) return;
  output_bytes_ = output.sync();
  write(counts);
}

void ResumePoint::finish(bool is_complete, MdfWriter& output, const RunCounts& counts) {
  output_bytes_ = output.sync();
  write(counts);
  is_complete_ = is_complete;
  if (is_complete) output.close(File::IfStopped::replace);
}

nlohmann::json ResumePoint::entry(const RunCounts& counts) const {
  return {{"complete", is_complete_},
          {"events_read", counts.tally.events},
          {"events_written", counts.tally.accepted},
          {"bytes", output_bytes_}};
}

void ResumePoint::write_manifest(std::vector<nlohmann::json> entries) const {
  entries.resize(ranks_.count, {{"complete", false}});
  for (int rank = 0; rank < ranks_.count; ++rank) {
    entries[rank]["file"] = fs::path(rank_path(job_output_, rank)).filename().string();
    entries[rank]["progress"] = fs::path(progress_path(job_output_, rank)).filename().string();
  }
  const bool is_complete =
      std::ranges::all_of(entries, [](const nlohmann::json& entry) { return entry.at("complete") == true; });
  write_durably(manifest_path(job_output_),
                {{"format_version", format_version}, {"complete", is_complete}, {"ranks", entries}}, /*indent=*/2);
}

}  // namespace winnow
