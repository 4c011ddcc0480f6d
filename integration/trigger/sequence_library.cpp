#include "integration/trigger/sequence_library.h"

#include <dlfcn.h>

#include <cstdlib>
#include <mutex>
#include <stdexcept>

namespace winnow {
namespace {

using Maker = void (*)(Sequence&);

std::mutex makers_mutex;
std::vector<Maker> makers;

Maker maker_in(const std::string& path) {
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const function = library != nullptr ? dlsym(library, "winnow_make_sequence") : nullptr;
  if (function == nullptr) throw std::runtime_error(std::string("cannot load a sequence: ") + dlerror());
  return reinterpret_cast<Maker>(function);
}

}  // namespace

void load_sequence_library(const std::string& path) {
  const std::scoped_lock lock(makers_mutex);
  const Maker maker = maker_in(path);
  std::erase(makers, maker);
  makers.push_back(maker);
}

std::vector<Sequence> all_sequences() {
  std::vector<Sequence> sequences = compiled_sequences();
  const auto add = [&](Maker make) {
    Sequence sequence{};
    make(sequence);
    std::erase_if(sequences, [&](const Sequence& other) { return other.name == sequence.name; });
    sequences.push_back(std::move(sequence));
  };
  if (const char* const path = std::getenv("WINNOW_SEQUENCE_LIBRARY")) add(maker_in(path));
  const std::scoped_lock lock(makers_mutex);
  for (const Maker maker : makers) add(maker);
  return sequences;
}

}  // namespace winnow
