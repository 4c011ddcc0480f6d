#pragma once

#include <memory>
#include <string>

#include "input/generator/particle.h"

namespace winnow {

/// Collisions from another generator, in a text format that HepMC3 reads. The file may be compressed.
class HepMcReader {
 public:
  /// Throws if the file is of no such format, or if winnow was built without the library.
  explicit HepMcReader(const std::string& path);
  ~HepMcReader();

  /// The hadrons, leptons and photons of the next collision, around the origin. What lives long enough to meet the
  /// detector comes undecayed. Throws if the file is damaged or has run out.
  SimulatedParticles next() {
    const RecordedParticles recorded = read(/*keeps_all_decays=*/false);
    return {recorded.begin(), recorded.end()};
  }

  /// The same with all the decays that the file has, for a signal.
  RecordedParticles next_signal() { return read(/*keeps_all_decays=*/true); }

 private:
  RecordedParticles read(bool keeps_all_decays);

  struct Source;
  std::unique_ptr<Source> source_;
};

}  // namespace winnow
