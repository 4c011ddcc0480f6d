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
  /// The path that makes `open` read standard input.
  static constexpr std::string_view standard_input = "-";

  /// What `close` does with a created file after SIGINT or SIGTERM.
  enum class IfStopped {
    stay_partial,
    /// The file takes its own name unless an earlier file has it. This suits one whose content says that the run was
    /// stopped.
    spare_earlier,
    replace,
  };

  static File open(const std::string& path);
  /// A plain file is written as PATH.partial-NUMBER, and takes the place of any earlier one when it is closed. So no
  /// file under its own name is ever half written.
  static File create(const std::string& path);
  /// Like `create`, but writes PATH.partial and keeps its first `kept_bytes` from an earlier try. That file is never
  /// removed.
  static File resume(const std::string& path, std::uint64_t kept_bytes);
  static File standard_output() { return {stdout, "standard output"}; }

  /// Fills `bytes`, unless the file ends first. Returns how many were read.
  std::size_t read(std::span<std::byte> bytes);
  /// Reads what is available, and waits only while there is nothing. Returns 0 at the end or after a request to stop.
  std::size_t read_some(std::span<std::byte> bytes);
  /// For a plain file: fills `bytes` unless it ends first, and leaves the current place alone. Any thread may call it.
  std::size_t read_at(std::uint64_t offset, std::span<std::byte> bytes) const;
  /// Asks the system to fetch a stretch of a plain file into its cache, without waiting for that.
  void prefetch(std::uint64_t offset, std::size_t bytes) const;
  void write(std::span<const std::byte> bytes);
  /// Flushes the file to the disk, and returns its size in bytes.
  std::uint64_t sync();
  /// Returns the file's name, or its partial name if it keeps that. A write may fail as late as this. A created file
  /// that is never closed is removed, unless `keep_if_unfinished` was called.
  std::string close(IfStopped if_stopped = IfStopped::stay_partial);
  bool is_partial() const { return !stream_.get_deleter().partial_path.empty(); }
  void keep_if_unfinished() { stream_.get_deleter().keeps_partial = true; }

  const std::string& name() const { return name_; }
  /// The size in bytes, or nothing for a pipe or a device.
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

/// Creates a folder and any missing parents. It may exist already.
void create_folder(const std::string& path);

}  // namespace winnow
