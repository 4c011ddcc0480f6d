// Runs the command that follows it if there is a GPU, and otherwise tells ctest to skip it.
#include <unistd.h>

#include <cstdio>
#include <stdexcept>

#include "device/backend/runtime.h"

int main(int /*argc*/, char** argv) {
  constexpr int skipped = 77;
  try {
    winnow::open_device(0);
  } catch (const std::runtime_error& error) {
    std::printf("skipped: %s\n", error.what());
    return skipped;
  }
  execv(argv[1], argv + 1);
  std::perror(argv[1]);
  return 1;
}
