#include "integration/trigger/sequence_file.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <system_error>

#include "host/system/usage_error.h"

namespace winnow {
namespace {

namespace fs = std::filesystem;

/// The shared library that holds this code, or nothing if the program does.
std::string own_library() {
  Dl_info info{};
  link_map* map = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_library), &info, reinterpret_cast<void**>(&map), RTLD_DL_LINKMAP);
  return map == nullptr || *map->l_name == '\0' ? "" : fs::canonical(map->l_name).string();
}

fs::path find_kit(const fs::path& binary) {
  for (fs::path folder = binary.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / WINNOW_KIT / "commands.json")) return folder / WINNOW_KIT;
  }
  throw std::runtime_error(
      fmt::format("a sequence file needs the folder {}, which is missing above {}", WINNOW_KIT, binary.string()));
}

/// Returns what the command has written to its file descriptor 3. Its standard output goes to our standard error, since
/// events may be flowing through ours.
std::string answer_of(std::vector<std::string> command) {
  constexpr int answer_descriptor = 3;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> answer(std::tmpfile(), std::fclose);
  if (!answer) throw std::system_error(errno, std::generic_category(), "cannot make a temporary file");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(answer.get()), answer_descriptor);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw std::system_error(error, std::generic_category(),
                            "a sequence file needs " + command[0] + " or WINNOW_PYTHON");
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;

  std::string text(fs::file_size(fmt::format("/proc/self/fd/{}", fileno(answer.get()))), '\0');
  std::fseek(answer.get(), 0, SEEK_SET);
  text.resize(std::fread(text.data(), 1, text.size(), answer.get()));
  return text;
}

void* checked(void* handle) {
  if (handle == nullptr) throw std::runtime_error(std::string("cannot load a sequence: ") + dlerror());
  return handle;
}

}  // namespace

CompiledSequence compile_sequence_file(const std::string& path) {
  const std::string host = own_library();
  const fs::path kit = find_kit(host.empty() ? fs::canonical("/proc/self/exe") : fs::path(host));
  const char* const python = std::getenv("WINNOW_PYTHON");
  const std::string text =
      answer_of({python != nullptr ? python : "python3", "-B", (kit / "generate.py").string(), "--kit", kit.string(),
                 "--library", "--host=" + host, "--output", "/dev/fd/3", "--", path});
  if (text.empty()) throw UsageError("cannot use the sequence file " + path);
  const nlohmann::json answer = nlohmann::json::parse(text);
  if (answer.contains("error")) throw UsageError(answer["error"].get<std::string>());

  CompiledSequence compiled{answer.at("name"), answer.at("help"), answer.at("description")};
  for (const std::string key : answer.at("algorithms")) {
    void* const library = checked(dlopen(answer.at("library").get<std::string>().c_str(), RTLD_NOW | RTLD_LOCAL));
    void* const maker = checked(dlsym(library, ("winnow_maker_of_" + key).c_str()));
    compiled.implementations.push_back({key, *static_cast<decltype(Implementation::make)*>(maker)});
  }
  return compiled;
}

}  // namespace winnow
