#include "host/geometry/geometry_files.h"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <set>
#include <stdexcept>
#include <system_error>

#include "host/system/file.h"
#include "host/system/text.h"

namespace winnow {
namespace {

constexpr std::string_view polarity_file = "polarity.bin";

/// All dumps of LHCb's folders.
std::vector<std::string> known_names() {
  std::vector<std::string> names{std::string(field_map_file), std::string(ut_tables_file), "hcal_geometry.bin",
                                 "rich_pdmdbmaps.bin",        "rich_tel40maps.bin",        "rich_1_geometry.bin",
                                 "rich_2_geometry.bin"};
  names.insert(names.end(), geometry_file_names.begin(), geometry_file_names.end());
  return names;
}

/// The limit exists because each run folder has its own copy of all conditions in memory.
constexpr std::size_t max_run_folders = 128;

/// The subfolders run-N, by N. A name that is nearly right is refused, so that a typo is not silently ignored.
std::map<std::uint32_t, std::filesystem::path> run_folders(const std::string& folder) {
  constexpr std::string_view prefix = "run-";
  std::map<std::uint32_t, std::filesystem::path> found;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    const std::size_t digits = name.find_first_of("0123456789");
    const bool could_mean_a_run =
        strncasecmp(name.c_str(), "run", 3) == 0 || name.find_first_not_of("0123456789") == std::string::npos;
    if (digits > prefix.size() || !could_mean_a_run || entry.is_regular_file()) continue;
    std::uint32_t run = 0;
    const auto [end, error] = std::from_chars(&name[digits], name.data() + name.size(), run);
    const auto refuse = [&](std::string_view cause) {
      throw std::runtime_error(fmt::format("the geometry folder {} {}", entry.path().string(), cause));
    };
    if (!name.starts_with(prefix) || error != std::errc{} || *end != '\0')
      refuse("should be named run-N, for run N on");
    if (!found.emplace(run, entry.path()).second) refuse("is the second for its run");
    if (found.size() > max_run_folders) refuse(fmt::format("is beyond the limit of {} such folders", max_run_folders));
  }
  return found;
}

}  // namespace

GeometryFiles::GeometryFiles(std::string folder) : folder_(std::move(folder)) {
  if (const PathKind kind = path_kind(folder_); kind != PathKind::folder) {
    const std::errc fault =
        kind == PathKind::missing ? std::errc::no_such_file_or_directory : std::errc::not_a_directory;
    throw std::system_error(std::make_error_code(fault), "cannot open the geometry folder " + folder_);
  }
}

void GeometryFiles::set(std::string_view name, std::string bytes) { in_memory_[std::string(name)] = std::move(bytes); }

void GeometryFiles::set_polarity(float polarity) {
  set(polarity_file, {reinterpret_cast<const char*>(&polarity), sizeof polarity});
}

bool GeometryFiles::has(std::string_view name) const {
  return in_memory_.contains(name) || (!folder_.empty() && path_kind(path_of(name)) != PathKind::missing);
}

GeometryFile GeometryFiles::open(std::string_view name) const {
  if (const auto found = in_memory_.find(name); found != in_memory_.end()) return {found->first, found->second};
  if (folder_.empty()) throw std::runtime_error(fmt::format("geometry file {}: missing", name));
  return GeometryFile(path_of(name));
}

float GeometryFiles::polarity() const {
  GeometryFile file = open(polarity_file);
  const auto polarity = file.read<float>();
  if (polarity != -1 && polarity != 1) file.fail("damaged or of another kind: the polarity is neither -1 nor +1");
  file.expect_end();
  return polarity;
}

std::set<std::string> GeometryFiles::names() const {
  std::set<std::string> all;
  const auto add_if_dump = [&](const std::string& name) {
    if (name.ends_with(".bin") && !name.starts_with('.') && path_kind(path_of(name)) == PathKind::file)
      all.insert(name);
  };
  if (!folder_.empty()) {
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) add_if_dump(entry.path().filename());
  }
  for (const auto& file : elsewhere_) add_if_dump(file.first);
  for (const auto& file : in_memory_) all.insert(file.first);
  return all;
}

std::string GeometryFiles::bytes(std::string_view name) const {
  constexpr std::size_t max_bytes = 1 << 30;
  const auto found = in_memory_.find(name);
  return found != in_memory_.end() ? found->second : read_text(path_of(name), max_bytes);
}

std::string GeometryFiles::path_of(std::string_view name) const {
  if (const auto found = elsewhere_.find(name); found != elsewhere_.end()) return found->second;
  return fmt::format("{}{}{}", folder_, folder_.ends_with('/') ? "" : "/", name);
}

std::map<std::uint32_t, GeometryFiles> geometry_by_run(const std::string& folder) {
  const std::vector<std::string> known = known_names();
  GeometryFiles files(folder);
  std::map<std::uint32_t, GeometryFiles> by_run{{0, files}};
  for (const auto& [run, path] : run_folders(folder)) {
    bool replaces_any = false;
    for (const auto& entry : std::filesystem::directory_iterator(path)) {
      const std::string name = entry.path().filename();
      const bool is_known = std::ranges::find(known, name) != known.end();
      if (const std::string hint = suggestion(name, known);
          !is_known && !hint.empty() && !name.ends_with('~') && !name.starts_with('.')) {
        throw std::runtime_error(fmt::format("geometry file {}: unknown{}", entry.path().string(), hint));
      }
      files.replace(name, entry.path());
      replaces_any |= is_known;
    }
    if (!replaces_any) {
      throw std::runtime_error(fmt::format("the geometry folder {} holds no file such as polarity.bin", path.string()));
    }
    by_run[run] = files;
  }
  return by_run;
}

std::vector<std::string> notes_on_geometry(const std::string& folder) {
  namespace fs = std::filesystem;
  constexpr int max_depth = 3;
  constexpr int max_entries = 20'000;
  if (path_kind(folder) != PathKind::folder) return {};
  std::set<fs::path> used;
  for (const auto& period : run_folders(folder)) used.insert(period.second);
  const std::vector<std::string> known = known_names();
  std::set<std::string> unused;
  std::error_code error;
  constexpr auto options =
      fs::directory_options::follow_directory_symlink | fs::directory_options::skip_permission_denied;
  int entries = 0;
  for (fs::recursive_directory_iterator entry(folder, options, error);
       !error && entry != end(entry) && ++entries < max_entries; entry.increment(error)) {
    if (entry.depth() == max_depth) entry.disable_recursion_pending();
    const fs::path& path = entry->path();
    if (entry.depth() > 0 && !used.contains(path.parent_path()) &&
        std::ranges::count(known, path.filename().string()) != 0)
      unused.insert(path.parent_path());
  }
  if (unused.empty()) return {};
  return {fmt::format("the dumps in {} are not used; a subfolder for run N on must be named run-N",
                      some_of(std::vector(unused.begin(), unused.end())))};
}

}  // namespace winnow
