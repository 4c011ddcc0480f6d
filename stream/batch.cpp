#include "stream/batch.h"

#include <algorithm>

#include "device/kernel/digest.h"

namespace winnow {
namespace {

/// Few events overflow, and their plans are large.
constexpr int max_retries_together = 16;

/// The sums of a group hold every histogram, so a batch of many small requests ends early rather than have more.
constexpr int max_groups = 128;

/// The staging memory for raw banks: for each event 1.5 times the average with all detectors, and in all at least the
/// largest event that is decoded.
constexpr std::size_t bank_bytes_per_event = 64 << 10;
constexpr std::size_t largest_bank_bytes = 2 << 20;

/// The limit on pinned memory for results. When all tables come back, a batch ends sooner rather than exceed it.
constexpr std::size_t max_return_bytes = 256 << 20;

std::size_t return_bytes_for(const Stream& stream, int events) {
  const Sequence& sequence = stream.sequence();
  const std::vector<std::size_t> bytes = typical_table_bytes(sequence);
  std::size_t per_event = blocks_of_slots(static_cast<int>(bytes.size())) * memory_alignment;
  for (std::size_t index = 0; index < bytes.size(); ++index)
    per_event += is_returned(sequence.buffers[index], stream.settings().download) ? bytes[index] * 3 / 2 : 0;
  return std::min(events * per_event, max_return_bytes);
}

}  // namespace

void BatchCounts::merge(const BatchCounts& other) {
  batches += other.batches;
  split += other.split;
  retried_events += other.retried_events;
  waits += other.waits;
  bytes_up += other.bytes_up;
  bytes_down += other.bytes_down;
  planned_bytes += other.planned_bytes;
  step_seconds.resize(std::max(step_seconds.size(), other.step_seconds.size()));
  for (std::size_t step = 0; step < other.step_seconds.size(); ++step) step_seconds[step] += other.step_seconds[step];
}

Batch::Batch(Stream& stream, Kind kind, BatchCounts& counts)
    : stream_(stream),
      settings_(stream.settings()),
      kind_(kind),
      counts_(counts),
      capacity_(kind == Kind::retry ? std::min(settings_.events_per_batch, max_retries_together)
                                    : settings_.events_per_batch),
      events_per_pass_(settings_.runs_events_side_by_side ? capacity_ : 1),
      buffer_count_(static_cast<int>(stream.sequence().buffers.size())),
      bit_layout_(stream.sequence().bit_layout()),
      plans_(capacity_),
      buffer_plans_(std::size_t{1} * capacity_ * buffer_count_),
      banks_(std::max(capacity_ * bank_bytes_per_event, largest_bank_bytes)),
      slots_(allocate_on_device(sizeof(Slot) * events_per_pass_ * buffer_count_)),
      return_blocks_(allocate_on_device(sizeof(int) * events_per_pass_)),
      states_(capacity_),
      bits_(std::size_t{1} * capacity_ * bit_layout_.words()),
      sums_(std::size_t{1} * std::min(capacity_, max_groups) * stream.frame().sums_layout.size()),
      return_begin_(capacity_ + 1),
      returned_(return_bytes_for(stream, capacity_)) {
  clear();
  if (!settings_.skips_device) return;
  std::ranges::fill(states_.host(), EventState{});
  std::ranges::fill(bits_.host(), 0);
  std::ranges::fill(sums_.host(), 0);
  std::ranges::fill(return_begin_.host(), 0);
}

void Batch::clear() {
  event_count_.host()[0] = group_count_ = 0;
  used_ = {};
  planned_bytes_ = 0;
}

bool Batch::make_room(const MemoryNeed& need) {
  if (size() == 0) {
    for (auto [array, bytes] : {std::pair{&banks_, need.bank_bytes}, {&returned_, need.return_bytes}}) {
      if (bytes <= array->size()) continue;
      use_device(stream_.device());
      *array = MirroredArray<std::byte>(bytes + bytes / 2);
      ++generation_;
    }
    return true;
  }
  if (size() == capacity_ || used_.bank_bytes + need.bank_bytes > banks_.size() ||
      used_.return_bytes + need.return_bytes > returned_.size()) {
    return false;
  }
  if (events_per_pass_ == 1) return std::max(used_.pool_bytes, need.pool_bytes) <= stream_.pool().bytes;
  const Stream::Pool& pool = kind_ == Kind::retry ? stream_.retry_pool() : stream_.pool();
  const bool fits = used_.pool_bytes + need.pool_bytes <= pool.bytes;
  counts_.split += !fits && kind_ == Kind::first_try ? 1 : 0;
  return fits;
}

bool Batch::add(const EventPlanner& planner, int group) {
  const MemoryNeed& need = planner.need();
  if (group == max_groups || !make_room(need)) return false;
  const std::size_t event = event_count_.host()[0]++;
  const std::size_t pool_offset = events_per_pass_ == 1 ? 0 : used_.pool_bytes;
  plans_.host()[event] = {.state = planner.state(), .group = group, .counts_with_overflow = kind_ == Kind::retry};
  planner.write(buffer_plans_.host().subspan(event * buffer_count_, buffer_count_), pool_offset, banks_.host().data(),
                used_.bank_bytes);
  used_ = {.bank_bytes = used_.bank_bytes + need.bank_bytes,
           .pool_bytes = std::max(used_.pool_bytes, pool_offset + need.pool_bytes),
           .return_bytes = used_.return_bytes + need.return_bytes};
  planned_bytes_ += need.pool_bytes + need.bank_bytes + buffer_count_ * sizeof(Slot);
  group_count_ = group + 1;
  return true;
}

void Batch::run(int repetitions, bool makes_digests) {
  if (size() == 0 || settings_.skips_device) return;
  use_device(stream_.device());
  for (int repetition = 1; repetition <= repetitions; ++repetition)
    run_once(makes_digests && repetition == repetitions);
}

Stream::Pool& Batch::choose_pool() {
  if (kind_ == Kind::retry && used_.pool_bytes <= stream_.retry_pool().bytes) return stream_.retry_pool();
  return used_.pool_bytes <= stream_.pool().bytes ? stream_.pool() : own_pool_.emplace(used_.pool_bytes, true);
}

template <class T>
void Batch::upload(const MirroredArray<T>& array, std::size_t count) {
  queue_.upload(array.device(), array.host().data(), count * sizeof(T));
  counts_.bytes_up += count * sizeof(T);
}

template <class T>
void Batch::download(const MirroredArray<T>& array, std::size_t first, std::size_t end) {
  if (first == end) return;
  queue_.download(&array.host()[first], array.device() + first, (end - first) * sizeof(T));
  counts_.bytes_down += (end - first) * sizeof(T);
}

void Batch::run_once(bool makes_digests) {
  const std::size_t events = size();
  const std::size_t sums = std::size_t{1} * group_count_ * stream_.frame().sums_layout.size();
  upload(event_count_, 1);
  upload(plans_, events);
  upload(buffer_plans_, events * buffer_count_);
  upload(banks_, used_.bank_bytes);
  queue_.zero(sums_.device(), sums * sizeof(std::uint64_t));

  Stream::Pool& pool = choose_pool();
  queue_.in_turn(pool.turns, [&] {
    queue_.discard(pool.memory.get(), used_.pool_bytes);
    const auto launch = [&] { launch_passes(pool.memory.get(), makes_digests); };
    if (events_per_pass_ < capacity_ || settings_.time_steps || settings_.download == Download::tables) return launch();
    // Kernels find their events and tables through memory, and the properties are fixed, so no argument changes.
    queue_.replay(4 * generation_ + (&pool == &stream_.pool() ? 2 : 0) + (makes_digests ? 1 : 0), launch);
  });

  download(states_, 0, events);
  download(bits_, 0, events * bit_layout_.words());
  download(sums_, 0, sums);
  download(return_begin_, 0, events + 1);
  download(returned_, 0, std::min(expected_return_bytes_, used_.return_bytes));
  queue_.wait();
  ++counts_.waits;
  download_rest();
  own_pool_.reset();

  counts_.batches += kind_ == Kind::first_try ? 1 : 0;
  counts_.planned_bytes += kind_ == Kind::first_try ? planned_bytes_ : 0;
  if (settings_.time_steps) add_step_times();
}

/// Only a batch that returns much more than those before it needs a second copy.
void Batch::download_rest() {
  const std::size_t bytes = return_begin_.host()[size()] * memory_alignment;
  if (bytes > expected_return_bytes_) {
    download(returned_, expected_return_bytes_, bytes);
    queue_.wait();
    ++counts_.waits;
  }
  expected_return_bytes_ = std::max(bytes + bytes / 2, expected_return_bytes_ - expected_return_bytes_ / 16);
}

void Batch::launch_passes(std::byte* pool, bool makes_digests) {
  BatchFrame frame = stream_.frame();
  frame.makes_digests = makes_digests;
  frame.event_count = event_count_.device();
  frame.plans = plans_.device();
  frame.buffer_plans = buffer_plans_.device();
  frame.sums = sums_.device();
  frame.return_blocks = reinterpret_cast<int*>(return_blocks_.get());
  frame.return_begin = return_begin_.device();
  frame.returned = returned_.device();
  Pass pass{.pool = pool,
            .banks = banks_.device(),
            .slots = reinterpret_cast<Slot*>(slots_.get()),
            .event_count = events_per_pass_,
            .buffer_count = buffer_count_,
            .bit_layout = bit_layout_};
  stream_.conditions().add_to(pass, stream_.device());
  for (int number = 0; frame.first_event < size(); ++number, frame.first_event += events_per_pass_) {
    pass.events = states_.device() + frame.first_event;
    pass.bits = bits_.device() + std::ptrdiff_t{frame.first_event} * bit_layout_.words();
    launch_opening(queue_, pass, frame);
    launch_steps(pass, number * 2 * static_cast<int>(stream_.sequence().steps.size()), makes_digests);
    launch_closing(queue_, pass, frame);
  }
}

void Batch::launch_steps(const Pass& pass, int first_mark, bool makes_digests) {
  const Sequence& sequence = stream_.sequence();
  for (const Step& step : sequence.steps) {
    const int number = step.number;
    if (settings_.time_steps) queue_.mark(first_mark + 2 * number);
    step.launch(queue_, pass, stream_.gates() + std::ptrdiff_t{number} * bit_layout_.step_words);
    if (settings_.time_steps) queue_.mark(first_mark + 2 * number + 1);

    // Outputs are hashed at once, since later steps may reuse their memory.
    if (!makes_digests) continue;
    for (const int index : step.buffers) {
      const Buffer& buffer = sequence.buffers[index];
      if (buffer.kind == Buffer::Kind::output && buffer.first_step == number)
        launch_digest(queue_, pass, index, number, buffer.layout());
    }
  }
}

void Batch::add_step_times() {
  const int steps = static_cast<int>(stream_.sequence().steps.size());
  const int passes = (size() + events_per_pass_ - 1) / events_per_pass_;
  counts_.step_seconds.resize(steps);
  for (int mark = 0; mark < 2 * steps * passes; mark += 2)
    counts_.step_seconds[mark / 2 % steps] += queue_.seconds_between(mark, mark + 1);
}

std::span<std::byte> Batch::returned(int event) const {
  const std::span<const int> begin = return_begin_.host();
  return returned_.host().first(begin[event + 1] * memory_alignment).subspan(begin[event] * memory_alignment);
}

std::span<const std::uint64_t> Batch::sums(int group) const {
  const std::size_t size = stream_.frame().sums_layout.size();
  return sums_.host().subspan(group * size, size);
}

}  // namespace winnow
