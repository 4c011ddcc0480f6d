#include "host/system/file_lock.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace winnow {

FileLock::FileLock(const std::string& path, int number)
    : descriptor_(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE)) {
  if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "cannot create " + path);
  const struct flock byte = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = number, .l_len = 1};
  // Some cluster file systems have no locks at all, which is no reason to refuse the work.
  if (fcntl(descriptor_, F_SETLK, &byte) == 0 || (errno != EACCES && errno != EAGAIN)) return;
  close(descriptor_);
  throw std::runtime_error("another job that is still running holds " + path);
}

FileLock::~FileLock() { close(descriptor_); }

}  // namespace winnow
