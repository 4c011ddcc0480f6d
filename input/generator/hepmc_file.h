// A generator's events, from any of the text formats that HepMC3 knows, plain or packed.
#pragma once

#include <HepMC3/GenEvent.h>

#include <memory>
#include <string>

namespace winnow {

/// The statuses of real particles. A generator's own record of partons and strings has others.
enum HepMcStatus { undecayed = 1, decayed = 2, beam = 4 };

class HepMcFile {
 public:
  /// Throws if the file cannot be opened, or is of no known format.
  explicit HepMcFile(const std::string& path);
  HepMcFile(const HepMcFile&) = delete;
  HepMcFile& operator=(const HepMcFile&) = delete;
  ~HepMcFile();

  /// Fills an empty event. Returns false at the end of a sound file, and throws at damage.
  bool read(HepMC3::GenEvent& event);

 private:
  struct Streams;
  std::unique_ptr<Streams> streams_;
};

}  // namespace winnow
