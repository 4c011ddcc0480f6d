#include "host/system/file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <filesystem>
#include <stdexcept>
#include <system_error>

#include "host/system/stop.h"

namespace winnow {
namespace {

[[noreturn]] void fail(const char* action, const std::string& name) {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), std::string("cannot ") + action + " " + name);
}

constexpr int milliseconds_between_polls = 100;

/// Whether the descriptor is ready for `events`, after waiting briefly for that.
bool is_ready(int descriptor, std::int16_t events) {
  pollfd wanted{.fd = descriptor, .events = events};
  return poll(&wanted, 1, milliseconds_between_polls) > 0;
}

/// Opening a named pipe would otherwise wait for its other end, deaf to signals. Null after a failure.
std::FILE* open_without_blocking(const std::string& path, int flags, const char* mode) {
  while (true) {
    const int descriptor = ::open(path.c_str(), flags | O_NONBLOCK | O_CLOEXEC);
    if (descriptor >= 0) return fdopen(descriptor, mode);
    const int cause = errno;
    const bool lacks_reader = cause == ENXIO && std::filesystem::is_fifo(path);
    errno = lacks_reader ? EINTR : cause;
    if (!lacks_reader || is_stop_requested()) return nullptr;
    is_ready(-1, 0);
  }
}

}  // namespace

File::File(std::FILE* stream, std::string name, Closer closer)
    : stream_(stream, std::move(closer)), name_(std::move(name)) {
  is_pipe_ = !size();
}

void File::Closer::operator()(std::FILE* stream) const {
  if (stream != stdin && stream != stdout) static_cast<void>(std::fclose(stream));
  if (!partial_path.empty() && !keeps_partial) unlink(partial_path.c_str());
}

File File::open(const std::string& path) {
  if (path == standard_input) return {stdin, "standard input"};
  if (path_kind(path) == PathKind::folder) throw std::runtime_error(path + " is a folder, not a file");
  std::FILE* stream = open_without_blocking(path, O_RDONLY, "rb");
  if (stream == nullptr) fail("open", path);
  return {stream, path};
}

File File::create(const std::string& path) {
  struct stat earlier = {};
  const bool exists = stat(path.c_str(), &earlier) == 0;
  const bool names_descriptor =
      path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/");
  if (names_descriptor || (exists && !S_ISREG(earlier.st_mode))) {
    std::FILE* stream = open_without_blocking(path, O_WRONLY | O_TRUNC, "wb");
    if (stream == nullptr) fail("create", path);
    return {stream, path};
  }

  if (exists && access(path.c_str(), W_OK) != 0) fail("create", path);
  Closer closer{.final_path = exists ? std::filesystem::canonical(path).string() : path};
  std::FILE* stream = nullptr;
  for (std::int64_t number = getpid(); stream == nullptr; ++number) {
    closer.partial_path = closer.final_path + ".partial-" + std::to_string(number);
    stream = std::fopen(closer.partial_path.c_str(), "wbx");
    if (stream == nullptr && errno != EEXIST) fail("create", path);
  }
  if (exists) fchmod(fileno(stream), earlier.st_mode & ACCESSPERMS);
  return {stream, path, std::move(closer)};
}

File File::resume(const std::string& path, std::uint64_t kept_bytes) {
  Closer closer{.partial_path = path + ".partial", .final_path = path, .keeps_partial = true};
  const char* const partial = closer.partial_path.c_str();
  if (kept_bytes > 0 && path_kind(partial) == PathKind::missing && std::rename(path.c_str(), partial) != 0)
    fail("continue", path);
  std::FILE* const stream = std::fopen(partial, "ab");
  if (stream == nullptr) fail("create", path);
  File file(stream, path, std::move(closer));
  if (file.size() < kept_bytes) throw std::runtime_error("cannot continue " + path + ": it is shorter than it was");
  if (ftruncate(fileno(stream), static_cast<off_t>(kept_bytes)) != 0) fail("continue", path);
  return file;
}

std::size_t File::read(std::span<std::byte> bytes) {
  std::size_t filled = 0;
  for (std::size_t count = 1; count > 0 && filled < bytes.size(); filled += count) {
    // A plain file is read whole even after a request to stop.
    count = is_pipe_ ? read_some(bytes.subspan(filled))
                     : std::fread(&bytes[filled], 1, bytes.size() - filled, stream_.get());
  }
  if (std::ferror(stream_.get()) != 0) fail("read", name_);
  return filled;
}

std::size_t File::read_some(std::span<std::byte> bytes) {
  const int descriptor = fileno(stream_.get());
  while (!is_stop_requested()) {
    if (!is_ready(descriptor, POLLIN)) continue;
    const ssize_t count = ::read(descriptor, bytes.data(), bytes.size());
    if (count >= 0) return count;
    if (errno != EINTR && errno != EAGAIN) fail("read", name_);
  }
  return 0;
}

std::size_t File::read_at(std::uint64_t offset, std::span<std::byte> bytes) const {
  std::size_t filled = 0;
  for (ssize_t count = 1; count > 0 && filled < bytes.size(); filled += count) {
    count = pread(fileno(stream_.get()), &bytes[filled], bytes.size() - filled, static_cast<off_t>(offset + filled));
    if (count < 0) fail("read", name_);
  }
  return filled;
}

void File::prefetch(std::uint64_t offset, std::size_t bytes) const {
  posix_fadvise(fileno(stream_.get()), static_cast<off_t>(offset), static_cast<off_t>(bytes), POSIX_FADV_WILLNEED);
}

void File::write(std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  if (is_pipe_) return write_to_pipe(bytes);
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size()) fail("write", name_);
}

/// After a request to stop, it gives up on a reader that takes nothing for a second.
void File::write_to_pipe(std::span<const std::byte> bytes) {
  constexpr int max_idle_polls = 1000 / milliseconds_between_polls;
  const int descriptor = fileno(stream_.get());
  // A blocking pipe that is ready takes only PIPE_BUF bytes without blocking.
  const std::size_t max_piece = (fcntl(descriptor, F_GETFL) & O_NONBLOCK) != 0 ? bytes.size() : PIPE_BUF;
  for (int idle_polls = 0; !bytes.empty();) {
    if (!is_ready(descriptor, POLLOUT)) {
      if (is_stop_requested() && ++idle_polls == max_idle_polls)
        throw std::runtime_error("stopped while nothing was reading " + name_);
      continue;
    }
    const ssize_t count = ::write(descriptor, bytes.data(), std::min(bytes.size(), max_piece));
    if (count < 0 && errno != EINTR && errno != EAGAIN) fail("write", name_);
    bytes = bytes.subspan(std::max<ssize_t>(count, 0));
    idle_polls = 0;
  }
}

std::uint64_t File::sync() {
  if (std::fflush(stream_.get()) != 0 || fdatasync(fileno(stream_.get())) != 0) fail("write", name_);
  return size().value_or(0);
}

std::string File::close(IfStopped if_stopped) {
  if (!stream_) return name_;
  if (std::fflush(stream_.get()) != 0) fail("write", name_);
  std::FILE* const stream = stream_.release();
  if (stream != stdout && std::fclose(stream) != 0) fail("write", name_);
  const Closer& closer = stream_.get_deleter();
  if (closer.partial_path.empty()) return name_;
  const bool stays_partial = if_stopped == IfStopped::stay_partial ||
                             (if_stopped == IfStopped::spare_earlier && path_kind(name_) != PathKind::missing);
  if (stopping_signal() != 0 && stays_partial) return closer.partial_path;
  if (std::rename(closer.partial_path.c_str(), closer.final_path.c_str()) != 0) fail("create", name_);
  return name_;
}

std::optional<std::uint64_t> File::size() const {
  struct stat status = {};
  if (fstat(fileno(stream_.get()), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return status.st_size;
}

PathKind path_kind(const std::string& path) {
  if (path == File::standard_input) return PathKind::pipe_or_device;
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return PathKind::missing;
  if (S_ISDIR(status.st_mode)) return PathKind::folder;
  return S_ISREG(status.st_mode) ? PathKind::file : PathKind::pipe_or_device;
}

std::string read_text(const std::string& path, std::size_t max_bytes) {
  File file = File::open(path);
  std::string text;
  std::array<char, BUFSIZ> piece{};
  while (const std::size_t count = file.read(std::as_writable_bytes(std::span(piece)))) {
    if (text.size() + count > max_bytes) {
      throw std::runtime_error(file.name() + " is larger than the limit of " + std::to_string(max_bytes) + " bytes");
    }
    text.append(piece.data(), count);
  }
  return text;
}

void write_text(const std::string& path, std::string_view text) {
  File file = File::create(path);
  file.write(std::as_bytes(std::span(text)));
  file.close(File::IfStopped::replace);
}

void create_folder(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw std::system_error(error, "cannot create the folder " + path);
}

}  // namespace winnow
