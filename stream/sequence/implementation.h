// The compiled side of a sequence: the algorithms that its description names.
#pragma once

#include <memory>

#include "device/kernel/launch.h"
#include "stream/sequence/declarations.h"

namespace winnow {

/// One object of an algorithm, with its own values of the properties.
struct Instance {
  std::shared_ptr<void> object;
  void (*launch)(const void* object, const Launch& where);
  Declarations declared;
};

template <class Algorithm>
Instance instantiate() {
  auto* const algorithm = new Algorithm{};
  const auto destroy = [](void* object) { delete static_cast<Algorithm*>(object); };
  const auto launch = [](const void* object, const Launch& where) {
    static_cast<const Algorithm*>(object)->launch(where);
  };
  // With a plain pointer for the deleter, all algorithms share the code of the shared_ptr.
  return {std::shared_ptr<void>(static_cast<void*>(algorithm), +destroy), launch, Declarations::of(*algorithm)};
}

struct Implementation {
  /// The name of an algorithm, or a hash of the code of some lines.
  std::string key;
  Instance (*make)();
};

/// A sequence as the generator has left it.
struct CompiledSequence {
  std::string name;
  std::string help;
  /// The JSON of configuration/winnow_config/generate/description.py.
  std::string description;
  /// Its lines and a user's algorithms.
  std::vector<Implementation> implementations;
};

// The build generates these two.
std::vector<Implementation> built_in_algorithms();
std::vector<CompiledSequence> compiled_sequences();

}  // namespace winnow
