// The trigger, for use inside another program. docs/embedding.md has an example.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace winnow {

/// The body is without the bank's header and padding.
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

/// As the options of `winnow run`. What is empty or 0 has its default.
struct EngineSettings {
  std::string sequence;
  std::string geometry_folder;
  std::string configuration_file;
  std::string parameter_folder;
  /// Each is ALGORITHM.PROPERTY=VALUE.
  std::vector<std::string> properties;
  /// Of the built-in detector: "simulation" or "run3".
  std::string readout;
  int device = 0;
  int pool_megabytes = 0;
};

struct Decision {
  std::uint32_t run;
  std::uint64_t event;
  bool is_accepted;
  /// Empty unless the event is flagged. It is then accepted too.
  std::string flag_cause;
  /// For each of `Engine::lines`.
  std::vector<bool> fired;
  /// The decision and selection reports, the routing bits, and any luminosity summary.
  std::vector<OutputBank> banks;
};

/// One thread may use it at a time. Engines are independent of each other, so give each thread its own.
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

  /// A damaged event is flagged, and throws nothing. A result does not depend on the batch, but a GPU needs large ones.
  Decision process(std::span<const InputBank> event);
  std::vector<Decision> process_batch(std::span<const std::vector<InputBank>> events);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace winnow
