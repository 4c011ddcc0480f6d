// The trigger, for use inside another program. docs/embedding.md has an example.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace winnow {

/// A raw bank that the caller owns. The body is without the bank's header and padding.
struct InputBank {
  int type;
  int version;
  int source;
  std::span<const std::byte> body;
};

struct OutputBank {
  int type;
  int version;
  int source;
  std::vector<std::byte> body;
};

/// These mean the same as the options of `winnow run`. What is empty or 0 has its default.
struct EngineSettings {
  std::string sequence;
  std::string geometry_folder;
  std::string configuration_file;
  std::string parameter_folder;
  /// Changes of properties, each as ALGORITHM.PROPERTY=VALUE.
  std::vector<std::string> properties;
  /// The readout of the built-in detector: "simulation" or "run3".
  std::string readout;
  int device = 0;
  int pool_megabytes = 0;
};

struct Decision {
  std::uint32_t run;
  std::uint64_t event;
  bool is_accepted;
  /// Why the event is flagged, or empty if it is not. A flagged event is always accepted.
  std::string flag_cause;
  /// Whether each of `Engine::lines` fired.
  std::vector<bool> fired;
  /// The decision and selection reports, the routing bits, and any luminosity summary.
  std::vector<OutputBank> banks;
};

/// The trigger. One thread may use an engine at a time. Engines are independent of each other, so give each thread its
/// own.
class [[gnu::visibility("default")]] Engine {
 public:
  /// Takes all the memory that it will need. Throws std::runtime_error with the cause.
  explicit Engine(const EngineSettings& settings = {});
  Engine(Engine && other) noexcept;
  Engine& operator=(Engine&& other) noexcept;
  ~Engine();

  const std::vector<std::string>& lines() const;
  std::uint32_t configuration_key() const;
  /// What `winnow run` would warn of, for the settings and the events so far.
  std::vector<std::string> warnings() const;

  /// Decides events. A damaged one is flagged, and throws nothing. A result does not depend on the batch, but a GPU
  /// needs large batches to be fast.
  Decision process(std::span<const InputBank> event);
  std::vector<Decision> process_batch(std::span<const std::vector<InputBank>> events);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace winnow
