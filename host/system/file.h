// A file whose every failure is a std::runtime_error of one line, with the path and the system's reason.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace winnow {

class File {
 public:
  /// In place of a path to read.
  static constexpr std::string_view standard_input = "-";

  /// What `close` does with a created file after SIGINT or SIGTERM.
  enum class IfStopped {
    stay_partial,
    /// For one whose content says that it is of a stopped run: it takes its name if no earlier file has that.
    spare_earlier,
    replace,
  };

  static File open(const std::string& path);
  /// A plain file is written as PATH.partial-NUMBER, and takes the place of any earlier one when it is closed. So no
  /// file under its own name is ever half written.
  static File create(const std::string& path);
  /// The same, as PATH.partial, of which the first `kept_bytes` stay from an earlier try. It is never removed.
  static File resume(const std::string& path, std::uint64_t kept_bytes);
  static File standard_output() { return {stdout, "standard output"}; }

  /// Fills `bytes`, unless the file ends first. Returns how many were read.
  std::size_t read(std::span<std::byte> bytes);
  /// Waits only until there is something, and gives 0 at the end or after a request to stop.
  std::size_t read_some(std::span<std::byte> bytes);
  /// For a plain file: fills `bytes` unless it ends first, and leaves the current place alone. Any thread may call it.
  std::size_t read_at(std::uint64_t offset, std::span<std::byte> bytes) const;
  /// Asks the system to fetch a stretch of a plain file into its cache, without waiting for that.
  void prefetch(std::uint64_t offset, std::size_t bytes) const;
  void write(std::span<const std::byte> bytes);
  /// Returns the bytes of the file, once they are all on the disk.
  std::uint64_t sync();
  /// A write may fail as late as this. A created file that is not closed is removed, unless it is to be kept. Returns
  /// its name, or the partial one if that stays.
  std::string close(IfStopped if_stopped = IfStopped::stay_partial);
  bool is_partial() const { return !stream_.get_deleter().partial_path.empty(); }
  void keep_if_unfinished() { stream_.get_deleter().keeps_partial = true; }

  const std::string& name() const { return name_; }
  /// Nothing for a pipe or a device.
  std::optional<std::uint64_t> size() const;

 private:
  struct Closer {
    std::string partial_path;
    std::string final_path;
    bool keeps_partial;

    void operator()(std::FILE* stream) const;
  };

  File(std::FILE* stream, std::string name, Closer closer = {});

  void write_to_pipe(std::span<const std::byte> bytes);

  std::unique_ptr<std::FILE, Closer> stream_;
  bool is_pipe_ = false;
  std::string name_;
};

enum class PathKind { missing, file, folder, pipe_or_device };

PathKind path_kind(const std::string& path);

/// Refuses a file of more than `max_bytes`.
std::string read_text(const std::string& path, std::size_t max_bytes);

void write_text(const std::string& path, std::string_view text);

/// With any parents that are missing. It may exist already.
void create_folder(const std::string& path);

}  // namespace winnow
