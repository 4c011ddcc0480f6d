#include "main/python_command.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "host/system/usage_error.h"

namespace winnow {
namespace {

/// The current folder is taken off the path, since a user's module could hide another.
constexpr const char* python_program =
    "import sys; sys.path = list(filter(None, sys.path)); from winnow._python_commands import main; sys.exit(main())";

}  // namespace

void PythonCommand::become() const {
  const char* const python = std::getenv("WINNOW_PYTHON");
  if (python == nullptr)
    throw UsageError(words_.front() + " is part of the Python package; `pip install .` gives a winnow that has it");
  Arguments words = words_;
  words.insert(words.begin(), {python, "-c", python_program});
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  execvp(python, pointers.data());
  throw std::system_error(errno, std::generic_category(), fmt::format("cannot start {}", python));
}

}  // namespace winnow
