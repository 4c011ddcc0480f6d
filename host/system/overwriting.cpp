#include "host/system/overwriting.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "host/system/file.h"
#include "host/system/usage_error.h"

namespace winnow {

namespace {

bool is_same_file(const std::string& read_path, const std::string& written_path) {
  struct stat read {};
  struct stat written {};
  const int failure = read_path == File::standard_input ? fstat(STDIN_FILENO, &read) : stat(read_path.c_str(), &read);
  return failure == 0 && stat(written_path.c_str(), &written) == 0 && S_ISREG(written.st_mode) &&
         read.st_dev == written.st_dev && read.st_ino == written.st_ino;
}

}  // namespace

bool is_standard_output(const std::string& path) {
  struct stat ours {};
  struct stat named {};
  return fstat(STDOUT_FILENO, &ours) == 0 && stat(path.c_str(), &named) == 0 && !S_ISCHR(named.st_mode) &&
         ours.st_dev == named.st_dev && ours.st_ino == named.st_ino;
}

std::vector<std::string> files_in(const std::string& folder, const std::string& extension) {
  std::vector<std::string> paths;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == extension) paths.push_back(entry.path());
    for (const auto& inner : std::filesystem::directory_iterator(entry.path(), ignored)) {
      if (inner.path().extension() == extension) paths.push_back(inner.path());
    }
  }
  return paths;
}

void refuse_clashes(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs) {
  std::set<std::filesystem::path> taken;
  for (const std::string& output : outputs) {
    if (output.empty() || path_kind(output) == PathKind::pipe_or_device) continue;
    if (std::ranges::any_of(inputs, [&](const std::string& input) { return is_same_file(input, output); }))
      throw UsageError(output + " is an input, and would be overwritten");
    std::error_code error;
    const std::filesystem::path place = std::filesystem::weakly_canonical(std::filesystem::absolute(output), error);
    if (!error && !taken.insert(place).second) throw UsageError("two outputs name the same file, " + output);
  }
}

}  // namespace winnow
