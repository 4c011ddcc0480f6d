#pragma once

#include <string>

namespace winnow {

/// Holds one of a file's numbered locks. The system frees it when the process ends, however that happens.
class FileLock {
 public:
  /// Creates the file if it is missing. Throws if another process holds this lock.
  FileLock(const std::string& path, int number);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  int descriptor_;
};

}  // namespace winnow
