#include "integration/trigger/sequence_library.h"

#include <fmt/format.h>

#include <mutex>

#include "host/system/text.h"
#include "host/system/usage_error.h"
#include "integration/trigger/sequence_file.h"
#include "stream/sequence/loading.h"

namespace winnow {
namespace {

std::mutex files_mutex;
std::map<std::string, CompiledSequence> from_files;

}  // namespace

std::string sequence_name_of(const std::string& name_or_file) {
  if (!name_or_file.ends_with(".py")) return name_or_file;
  CompiledSequence compiled = compile_sequence_file(name_or_file);
  std::string name = compiled.name;
  const std::scoped_lock lock(files_mutex);
  from_files[name] = std::move(compiled);
  return name;
}

std::vector<CompiledSequence> all_sequences() {
  std::vector<CompiledSequence> sequences = compiled_sequences();
  const std::scoped_lock lock(files_mutex);
  std::erase_if(sequences, [](const CompiledSequence& one) { return from_files.contains(one.name); });
  for (const auto& entry : from_files) sequences.push_back(entry.second);
  return sequences;
}

Sequence sequence_named(const std::string& name) {
  // A file's sequence may use the lines that another was compiled with.
  std::vector<Implementation> shared = built_in_algorithms();
  for (const CompiledSequence& one : compiled_sequences())
    std::ranges::copy(one.implementations, std::back_inserter(shared));
  std::vector<std::string> names;
  for (const CompiledSequence& one : all_sequences()) {
    if (one.name == name) return load_sequence(one, shared);
    names.push_back(one.name);
  }
  throw UsageError(fmt::format("there is no sequence '{}'{}; choose from {}, or give the .py file of your own", name,
                               suggestion(name, names), joined(names)));
}

}  // namespace winnow
