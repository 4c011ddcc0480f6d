#include "integration/benchmark/sample.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace winnow {
namespace {

/// The size up to which the sample is repeated in its file: larger than a processor's caches, and long enough that
/// opening it costs nothing.
constexpr std::uint64_t long_file_bytes = 256 << 20;

/// The limit on how far the input may expand. Real events compress by a factor of 2 or 3.
constexpr std::uint64_t max_expansion = 16;
constexpr std::uint64_t free_bytes = 32 << 20;

std::string path_of(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

}  // namespace

Sample::Sample() : descriptor_(memfd_create("winnow-sample", MFD_CLOEXEC)), file_(File::create(path_of(descriptor_))) {}

Sample::~Sample() { close(descriptor_); }

void Sample::add(const MdfRecord& record) {
  static const auto name = std::make_shared<const std::string>("the sample");
  held_bytes_ += record.memory_bytes();
  if (held_bytes_ > free_bytes + max_expansion * (bytes_ + record.stored_bytes())) {
    throw std::runtime_error("bench keeps its input in memory, and this one expands to over " +
                             std::to_string(max_expansion) + " times its size; take fewer events with -n");
  }
  MdfRecord& copy = records_.emplace_back();
  std::copy_n(record.stored().begin(), record.stored_bytes(), copy.reset(name, bytes_, record.stored_bytes()).begin());
  copy.set_trust(MdfRecord::Trust::assumed);
  copy.unpack();
  bytes_ += copy.stored_bytes();
  for (const IndexedEvent& event : copy.events()) events_.push_back(&event);
}

std::vector<std::string> Sample::files_with(std::int64_t records) {
  const std::int64_t wanted = (records + record_count() - 1) / record_count();
  for (; copies_ < wanted && copies_ * bytes_ < long_file_bytes; ++copies_) {
    for (const MdfRecord& record : records_) file_.write(record.stored());
  }
  file_.sync();
  return std::vector((wanted + copies_ - 1) / copies_, path_of(descriptor_));
}

}  // namespace winnow
