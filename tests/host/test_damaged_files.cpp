#include <sys/mman.h>
#include <unistd.h>

#include <random>

#include "host/mdf/record_batch.h"
#include "tests/support/catch.h"

namespace winnow {
namespace {

using Bytes = std::vector<std::byte>;

/// Its first bank's source is its number. Sizes are from a small set, so that they often add up to each other.
Bytes record_numbered(int number, bool has_checksum, std::mt19937& random) {
  const Bytes filler(64 * (1 + random() % 6), static_cast<std::byte>(random() % 2 == 0 ? 0 : random()));
  const Bytes header_copy(sizeof(mdf::RecordHeader));
  // The start of a packet of 3 GB, as three floats of -1 and the header of a bank spell it.
  const std::array<std::uint32_t, 5> lookalike{0xBF800000, 0xBF800000, 0xBF800000, 0xAECBCB09, 0x020220B0};
  std::vector<Bank> banks{{250, 0, number, filler}, {251, 0, 0, std::as_bytes(std::span(lookalike))}};
  const bool repeats_header = random() % 3 == 0;
  if (repeats_header) banks.insert(banks.begin(), {bank_type::daq, mdf::header_copy_version, 0, header_copy});

  Bytes record(mdf::record_bytes(banks));
  mdf::write_record(record, {.checksum = has_checksum ? mdf::unsealed : 0}, banks);
  if (repeats_header) std::copy_n(record.begin(), header_copy.size(), &record[header_copy.size() + sizeof(BankHeader)]);
  mdf::seal_records(record);
  return record;
}

struct DamagedFile {
  DamagedFile(int seed, bool has_checksums) : random(seed) {
    constexpr int count = 30;
    for (int number = 0; number < count; ++number) records.push_back(record_numbered(number, has_checksums, random));
    for (std::size_t next = 0; next < records.size(); ++next) {
      const Bytes& record = records[next];
      const std::size_t length = awkward_length(next) % record.size();
      switch (next == 0 || next + 2 >= records.size() || length == 0 ? 0 : random() % 8) {
        case 1:  // cut at its end
          append(std::span(record).first(record.size() - length));
          break;
        case 2:  // cut at its start
          append(std::span(record).subspan(length));
          break;
        case 3:  // padded
          append_sound(next);
          bytes.resize(bytes.size() + length, static_cast<std::byte>(random() % 2 == 0 ? 0 : random()));
          break;
        case 4:  // the next is spliced into it
          append(std::span(record).first(length));
          append_sound(++next);
          append(std::span(record).subspan(std::min(length + random() % 2 * records[next].size(), record.size())));
          break;
        default:
          append_sound(next);
      }
    }
  }

  /// Any, or that of the records behind it, or that which leads to the copy of a header.
  std::size_t awkward_length(std::size_t place) {
    const auto size_of = [&](std::size_t ahead) { return records[(place + ahead) % records.size()].size(); };
    const std::size_t to_copy = sizeof(mdf::RecordHeader) + sizeof(BankHeader);
    const std::array<std::size_t, 6> lengths{random(), size_of(1), size_of(1) + size_of(2), size_of(1) + 4, to_copy, 1};
    return lengths[random() % lengths.size()];
  }

  void append(std::span<const std::byte> more) { bytes.insert(bytes.end(), more.begin(), more.end()); }
  void append_sound(std::size_t place) {
    append(records[place]);
    sound.push_back(static_cast<int>(place));
  }

  std::mt19937 random;
  std::vector<Bytes> records;
  Bytes bytes;
  std::vector<int> sound;
};

TEST_CASE("No sound record is lost, wherever others are cut, padded or spliced") {
  const bool has_checksums = GENERATE(true, false);
  const bool is_piped = GENERATE(true, false);
  for (int seed = 0; seed < 300; ++seed) {
    const DamagedFile file(seed, has_checksums);
    std::array<int, 2> ends{};
    if (is_piped) {
      REQUIRE(pipe(ends.data()) == 0);
    } else {
      ends[1] = dup(ends[0] = memfd_create("damaged", 0));
    }
    REQUIRE(write(ends[1], file.bytes.data(), file.bytes.size()) == std::ssize(file.bytes));
    close(ends[1]);

    std::uint64_t accounted_bytes = 0;
    MdfReader reader({"/proc/self/fd/" + std::to_string(ends[0])},
                     [&](const Damage& damage) { accounted_bytes += damage.bytes(); });
    std::vector<int> read;
    for (RecordBatch batch; batch.find(reader, 7) > 0;) {
      while (const IndexedEvent* const event = batch.next_event()) {
        const MdfRecord& record = batch.record_of(*event);
        accounted_bytes += record.stored_bytes();
        read.push_back((*event)[0].source);
        CHECK(event->is_verified == has_checksums);
        if (has_checksums) CHECK(std::ranges::equal(record.stored(), file.records.at(read.back())));
      }
      for (const Damage& damage : batch.damage()) accounted_bytes += damage.bytes();
    }
    close(ends[0]);

    CAPTURE(seed, has_checksums, is_piped, read, file.sound);
    std::erase_if(read, [&](int number) { return std::ranges::count(file.sound, number) == 0; });
    REQUIRE(read == file.sound);
    REQUIRE(accounted_bytes == file.bytes.size());
  }
}

TEST_CASE("An event that has passed through the window is read again, unless its file has changed") {
  std::mt19937 random(1);
  const int descriptor = memfd_create("events", 0);
  const std::string path = "/proc/self/fd/" + std::to_string(descriptor);
  for (int number = 0; number < 100; ++number) {
    const Bytes record = record_numbered(number, true, random);
    REQUIRE(write(descriptor, record.data(), record.size()) == std::ssize(record));
  }
  MdfReader reader({path}, [](const Damage& damage) { FAIL(damage.message()); });
  RecordBatch batch;
  REQUIRE(batch.find(reader, 100, RecordBatch::Lifetime::brief) == 100);
  std::vector<RecordBatch::Place> places;
  while (batch.next_event() != nullptr) places.push_back(batch.place());
  for (const int number : {99, 1, 50}) CHECK(batch.recall(places.at(number))[0].source == number);

  REQUIRE(pwrite(descriptor, "flip", 4, 40) == 4);
  CHECK_THROWS_AS(batch.recall(places[0]), DamagedRecord);
  close(descriptor);
}

}  // namespace
}  // namespace winnow
