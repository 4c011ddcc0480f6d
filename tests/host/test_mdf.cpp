#include <lz4.h>
#include <lzma.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <random>

#include "device/event_model/banks/bank_types.h"
#include "host/banks/owned_bank.h"
#include "host/mdf/mdf_reader.h"
#include "host/mdf/record_batch.h"
#include "host/reports/decision_reports.h"
#include "host/reports/mdf_output.h"
#include "host/system/input_files.h"
#include "host/system/usage_error.h"
#include "tests/support/catch.h"

namespace winnow {
namespace {

using Bytes = std::vector<std::byte>;
using Strings = std::vector<std::string>;

constexpr std::size_t header_bytes = sizeof(mdf::RecordHeader);

Bytes bytes_of(std::initializer_list<int> values) {
  Bytes bytes;
  for (const int value : values) bytes.push_back(static_cast<std::byte>(value));
  return bytes;
}

Bytes operator+(Bytes first, const Bytes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Bytes body_of(const Bank& bank) { return {bank.body.begin(), bank.body.end()}; }

/// A bank of five bytes, which needs padding, and an empty one.
Bytes payload() {
  return bytes_of({0xCB, 0xCB, 13, 0, 66, 3, 0x02, 0x01, 1, 2, 3, 4, 5, 0, 0, 0, 0xCB, 0xCB, 8, 0, 200, 1, 7, 0});
}

/// Sets the size, unless `header` has one, and leaves the checksum.
Bytes record_of(const Bytes& content, mdf::RecordHeader header = {}) {
  if (header.bytes[0] == 0) header.bytes.fill(static_cast<std::uint32_t>(header_bytes + content.size()));
  const auto bytes = std::as_bytes(std::span(&header, 1));
  return Bytes(bytes.begin(), bytes.end()) + content;
}

/// Of a short content.
Bytes frame_of(std::string_view tag, const Bytes& content) {
  if (tag == "ZL" || tag == "ZS") {
    Bytes frame = compress(tag == "ZL" ? Codec::zlib : Codec::zstd, content);
    REQUIRE_FALSE(frame.empty());
    return frame;
  }
  Bytes stream(250);
  std::size_t size = 0;
  if (tag == "XZ") {
    REQUIRE(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, nullptr, reinterpret_cast<const std::uint8_t*>(content.data()),
                                    content.size(), reinterpret_cast<std::uint8_t*>(stream.data()), &size,
                                    stream.size()) == LZMA_OK);
  } else {
    size = 8 + LZ4_compress_default(reinterpret_cast<const char*>(content.data()), reinterpret_cast<char*>(&stream[8]),
                                    static_cast<int>(content.size()), 200);
  }
  stream.resize(size);
  return bytes_of({tag[0], tag[1], 0, static_cast<int>(size), 0, 0, static_cast<int>(content.size()), 0, 0}) + stream;
}

/// Long enough to be worth compressing.
Bytes ten_payloads() {
  Bytes bytes;
  for (int copy = 0; copy < 10; ++copy) bytes = bytes + payload();
  return bytes;
}

MdfRecord unpacked(const Bytes& stored) {
  MdfRecord record;
  std::copy(stored.begin(), stored.end(), record.reset(std::make_shared<std::string>("f"), 96, stored.size()).begin());
  record.unpack();
  return record;
}

class Folder {
 public:
  Folder() : path_((std::filesystem::temp_directory_path() / "winnow-XXXXXX").string()) {
    REQUIRE(mkdtemp(path_.data()) != nullptr);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

  std::string write(const std::string& name, std::string_view text) const {
    write_text(*this / name, text);
    return *this / name;
  }
  std::string write(const std::string& name, const Bytes& bytes) const {
    return write(name, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }

 private:
  std::string path_;
};

struct Reading {
  Strings origins;
  Strings damage;
};

Reading read_all(const Strings& paths) {
  Reading reading;
  MdfReader reader(paths, [&](const Damage& damage) { reading.damage.push_back(damage.message()); });
  MdfRecord record;
  while (reader.next(record)) reading.origins.push_back(record.origin());
  CHECK_FALSE(reader.next(record));
  return reading;
}

TEST_CASE("The checksum takes bytes as signed") {
  CHECK(mdf::hash(bytes_of({0x61})) == 0xCA2E9442);
  CHECK(mdf::hash(bytes_of({0x80, 0xFF, 0x01})) == 0x495CDB7E);
  CHECK(mdf::hash(bytes_of({0xCB, 0xCB, 0x08, 0x00})) == 0x56AFD853);
}

TEST_CASE("hashes side by side equal those made one by one") {
  std::mt19937 random{1};
  std::vector<std::byte> bytes(3000);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
  for (const int count : {0, 1, 2, 16, 17, 50}) {
    std::vector<std::span<const std::byte>> texts(count);
    for (auto& text : texts)
      text = std::span(bytes).subspan(random() % 1000, random() % 3 == 0 ? random() % 6 : random() % 2000);
    std::vector<std::uint32_t> expected(count);
    std::ranges::transform(texts, expected.begin(), mdf::hash);
    CHECK(mdf::hashes(texts) == expected);
  }
}

TEST_CASE("A record, plain or compressed, splits into its banks") {
  const std::string tag = GENERATE("", "ZL", "ZS", "XZ", "L4");
  const Bytes content = tag.empty() ? ten_payloads() : frame_of(tag, ten_payloads());
  const MdfRecord record =
      unpacked(record_of(content + content, {.compression = static_cast<std::uint8_t>(tag.size())}));
  REQUIRE(record.events().size() == 1);
  const std::vector<Bank> banks = record.events()[0].banks();
  REQUIRE(banks.size() == 40);
  const Bank first = banks[0];
  CHECK(std::array{first.type, first.version, first.source} == std::array{66, 3, 0x102});
  CHECK(body_of(first) == bytes_of({1, 2, 3, 4, 5}));
  CHECK(banks[39].type == 200);
  CHECK(banks[39].body.empty());
}

TEST_CASE("A damaged record says where it is and what is wrong") {
  const auto changed = [](Bytes bytes, int offset, int value) {
    bytes[offset] = static_cast<std::byte>(value);
    return bytes;
  };
  const auto check = [](const Bytes& content, mdf::RecordHeader header, const std::string& cause) {
    CHECK_THROWS_AS(unpacked(record_of(content, header)), DamagedRecord);
    CHECK_THROWS_WITH(unpacked(record_of(content, header)),
                      "f, bytes 96 to " + std::to_string(144 + content.size()) + " skipped: " + cause);
  };
  check(payload(), {.checksum = 1}, "wrong checksum");
  check(changed(payload(), 16, 0), {}, "bank 2 has a bad header");
  check(changed(payload(), 2, 7), {}, "bank 1 has a bad header");
  check(changed(payload(), 18, 9), {}, "bank 2 is cut short");
  check(payload() + bytes_of({0xCB, 0xCB}), {}, "bank 3 is cut short");
  check(changed(payload(), 4, 48), {}, "its list of crossings (TAE) does not match its banks");

  const Bytes frame = frame_of("ZL", ten_payloads());
  check(bytes_of({'Z', 'L'}), {.compression = 1}, "too short to be compressed");
  check(changed(frame, 1, 'S'), {.compression = 1}, "broken Zstandard data");
  check(frame, {.compression = 10}, "unknown level of compression");
  check(changed(frame, 1, '?'), {.compression = 1}, "compressed with an unknown codec");
  check(changed(frame, 4, 1), {.compression = 1}, "the compressed data do not fill the record");
  for (const auto& [tag, name] : {std::pair{"ZL", "zlib"}, {"ZS", "Zstandard"}, {"XZ", "xz"}, {"L4", "LZ4"}}) {
    for (const int size : {239, 241})
      check(changed(frame_of(tag, ten_payloads()), 6, size), {.compression = 1},
            "broken " + std::string(name) + " data");
  }
  const Bytes huge = changed(frame, 8, 0xFF);
  check(huge + huge + huge + huge + huge, {.compression = 1}, "it expands to 83559600 bytes; the limit is 67108864");
}

TEST_CASE("Whatever a record holds, its banks lie within it") {
  std::mt19937 random(1);
  int survivors = 0;
  for (int trial = 0; trial < 500; ++trial) {
    Bytes content = payload() + payload();
    content[random() % content.size()] = static_cast<std::byte>(random());
    if (trial % 2 == 0) content.resize(random() % content.size());
    try {
      const MdfRecord record = unpacked(record_of(content));
      for (const Bank& bank : record.events()[0].banks()) {
        REQUIRE(bank.body.data() + bank.body.size() <= record.stored().data() + record.stored_bytes());
      }
      ++survivors;
    } catch (const DamagedRecord&) {
      continue;
    }
  }
  CHECK(survivors > 100);
  CHECK(survivors < 400);
}

TEST_CASE("A file that cannot be read at all is refused before any event, wherever it is in the list") {
  const Folder folder;
  const std::string good = folder.write("good", record_of(payload()));
  const auto check = [&](const std::string& path, const std::string& message) {
    CHECK_THROWS_WITH(MdfReader({good, path}, {}), message);
  };
  const auto check_content = [&](const Bytes& content, const std::string& cause) {
    check(folder.write("bad", content), folder / "bad " + cause);
  };
  check(folder / "absent", "cannot open " + folder / "absent: No such file or directory");
  check(folder / ".", folder / ". is a folder, not a file");
  check_content({}, "is empty");
  check_content(Bytes(100), "is not an MDF file");
  check_content(bytes_of({72, 0, 0, 0}), "is not an MDF file");
  check_content(record_of(payload(), {.layout = 0x47}),
                "starts with MDF header version 4; winnow reads versions 0 to 3");
  check_content(record_of(payload(), {.payload = 3}), "starts with unknown kind of payload 3");
  check_content(record_of(payload(), {.bytes = {~0U, ~0U, ~0U}}),
                "starts with a record of 4294967295 bytes; the limit is 67108864");
}

TEST_CASE("Damage costs its own bytes, and is reported") {
  const Folder folder;
  const Bytes record = record_of(payload());
  const auto check = [&](const Bytes& damage, const std::string& cause) {
    for (const std::size_t begin : {0, 72}) {
      const std::string path =
          folder.write("bad", Bytes(record.begin(), record.begin() + static_cast<int>(begin)) + damage + record);
      const Reading reading = read_all({path});
      const std::string place = ", record at byte " + std::to_string(begin + damage.size());
      REQUIRE(reading.origins.size() == (begin == 0 ? 1 : 2));
      CHECK(reading.origins.back() == path + place);
      CHECK(reading.damage == Strings{Damage{path, begin, begin + damage.size(), cause}.message()});
    }
  };
  check({record.begin(), record.begin() + 1}, "broken record header");
  check({record.begin(), record.begin() + 50}, "truncated after 50 of the record's 72 bytes");
  check({record.begin(), record.end() - 1}, "truncated after 71 of the record's 72 bytes");
  check(record_of(payload(), {.bytes = {72, 72, 73}}), "broken record header");
  check(record_of(payload(), {.bytes = {40, 40, 40}}), "broken record header");
  check(record_of(payload(), {.bytes = {9000, 9000, 9000}}), "truncated after 72 of the record's 9000 bytes");
  check(record_of(payload(), {.layout = 0x57}), "MDF header version 5; winnow reads versions 0 to 3");
  for (const std::size_t bytes : {65'527, 65'535, 65'536, 2'000'000}) check(Bytes(bytes), "broken record header");
  // The copy of a header in a DAQ bank starts no record.
  const Bytes copy_and_banks = record_of(payload(), {.bytes = {128, 128, 128}});
  check(record_of(bytes_of({0xCB, 0xCB, 56, 0, 15, 16, 0, 0}) + copy_and_banks, {.bytes = {1, 2, 3}}),
        "broken record header");

  const Reading whole = read_all({folder.write("two", record + record)});
  CHECK(whole.origins.back() == folder / "two, record at byte 72");
  CHECK(whole.damage.empty());
}

TEST_CASE("A long file gives the same records and damage as if each were found by reading it") {
  std::mt19937 random(1);
  Bytes file;
  std::vector<int> expected;
  std::vector<std::uint64_t> damaged_at;
  for (int number = 0; file.size() < 80 << 20; ++number) {
    // Bodies full of what looks like a header mislead whoever starts in the middle.
    const OwnedBank bank(1, 0, number, std::vector<std::uint32_t>(random() % 16'000, number % 3 == 0 ? 400 : number));
    Bytes record;
    mdf::append_unsealed_record(record, {}, std::vector{bank.view()}, Codec::plain);
    if (number % 500 == 499) {
      damaged_at.push_back(file.size());
      record = Bytes(number % 7 + 1);
    } else {
      expected.push_back(number);
    }
    file.insert(file.end(), record.begin(), record.end());
  }

  const Folder folder;
  std::vector<int> found;
  std::vector<std::uint64_t> skipped_at;
  MdfReader reader({folder.write("long", file)}, [&](const Damage& damage) { skipped_at.push_back(damage.begin); });
  for (RecordBatch batch; batch.find(reader, 100) > 0;) {
    while (const IndexedEvent* const event = batch.next_event()) found.push_back((*event)[0].source);
    CHECK(batch.damage().empty());
  }
  CHECK(found == expected);
  CHECK(skipped_at == damaged_at);
}

TEST_CASE("A file that shrinks between finding and reading its records loses only those that are gone") {
  const Folder folder;
  const Bytes record = record_of(payload());
  const std::string path = folder.write("f", record + record + record);
  MdfReader reader({path}, {});
  RecordBatch batch;
  REQUIRE(batch.find(reader, 2) == 2);
  std::filesystem::resize_file(path, 100);
  CHECK(batch.next_event() != nullptr);
  CHECK(batch.next_event() == nullptr);
  REQUIRE(batch.damage().size() == 1);
  CHECK(batch.damage()[0].message() == path + ", bytes 72 to 144 skipped: the file was cut short while it was read");
}

TEST_CASE("A batch from many small files keeps few of them open") {
  const Folder folder;
  const Bytes record = record_of(payload());
  MdfReader reader(Strings(500, folder.write("f", record + record)), {});
  RecordBatch batch;
  REQUIRE(batch.find(reader, 2000) == 1000);
  CHECK(std::distance(std::filesystem::directory_iterator("/proc/self/fd"), std::filesystem::directory_iterator()) <
        100);
  int events = 0;
  while (batch.next_event() != nullptr) ++events;
  CHECK(events == 1000);
}

TEST_CASE("--mdf takes paths, a list or standard input") {
  const Folder folder;
  const std::string a = folder.write("a", record_of(payload()));
  const std::string b = folder.write("b, c", record_of(payload()));
  CHECK(input_files("x,-,y") == Strings{"x", "-", "y"});
  CHECK(input_files("-") == Strings{"-"});
  CHECK(input_files(b) == Strings{b});
  CHECK(input_files(folder.write("list", "\xEF\xBB\xBF# files\r\n\r\n  b, c \r\n" + a)) == Strings{b, a});
  CHECK_THROWS_WITH(input_files(folder.write("list", "a\nd\n")),
                    folder / "list is not an MDF file, and as a list its line 2 names no file: " + folder / "d");
  CHECK_THROWS_WITH(input_files(folder.write("list", "# none\n")),
                    folder / "list is not an MDF file, and as a list it names no file");
  CHECK_THROWS_AS(input_files(GENERATE("", "x,", "-,-")), UsageError);
}

TEST_CASE("An accepted event keeps its banks and gains the trigger's, once") {
  const Strings names{"Hlt1A", "Hlt1ODINLumi", "Hlt1C"};
  const OutputFormat format{names, {names, Conventions::of_2023}, {1, 2, 0x4008}, 77, Conventions::of_2023};
  Bytes first_pass;
  std::array<std::uint32_t, BitLayout{}.words()> bit_words{};
  const EventBits bits{bit_words.data(), {}};
  *bits.decisions() = 0b011;
  append_accepted_record(first_pass, {unpacked(record_of(payload())).events()[0].banks(), {}, bits}, format);
  mdf::seal_records(first_pass);
  CHECK(mdf::common_header(first_pass).checksum == 0);  // nothing has verified its banks
  Bytes output;
  *bits.decisions() = 0b100;
  append_accepted_record(
      output, {unpacked(first_pass).events()[0].banks(), {.id = {.run = 7}}, bits, {{{3}}}, {}, true}, format);
  mdf::seal_records(output);

  const auto header = mdf::load<mdf::RecordHeader>(output);
  CHECK(header.run == 7);
  CHECK(header.trigger_mask == std::array{0x4008U, 0U, 0U, ~0U});
  CHECK(header.checksum == mdf::hash(std::span(output).subspan(16)));
  const auto words = [](const std::vector<std::uint32_t>& list) { return OwnedBank(0, 0, 0, list).body; };
  // The second bank is a bare one of ours, so it gets a carrier.
  const Bytes kept = bytes_of({0xCB, 0xCB, 13, 0, 66, 3, 0x02, 0x01, 1, 2, 3, 4, 5, 0, 0, 0}) +
                     bytes_of({0xCB, 0xCB, 16, 0, 51, 1, 0x08, 0x78, 'w', 'i', 'n', 'n', 'o', 'w', 200, 1});
  CHECK(Bytes(output.begin() + header_bytes, output.end()) ==
        kept + bytes_of({0xCB, 0xCB, 32, 0, 17, 3, 0x00, 0x01}) +
            words({format.ids.key, 77, 1, 0x00010110, 0x00020110, 0x00030111}) +
            bytes_of({0xCB, 0xCB, 20, 0, 53, 0, 0x00, 0x01}) + words({0x4008, 0, 0}) +
            bytes_of({0xCB, 0xCB, 88, 0, 54, 11, 0x00, 0x20}) + words(encode_selection_report({{{3}}})));
  CHECK(decode_decisions(unpacked(output).events()[0][2]).fired_ids == std::vector{3});
  CHECK(decode_decisions({17, 2, 0, words({5, 1, 0x00020111})}).fired_ids == std::vector{2});
  CHECK(format.ids.key != LineIds(Strings{"Hlt1ODINLumi", "Hlt1A", "Hlt1C"}, Conventions::of_2023).key);
}

TEST_CASE("The writer puts the names of the lines beside the file, and checks its writes") {
  const Folder folder;
  const Strings names{"Hlt1B", "Hlt1A"};
  const OutputFormat format{names, {names, Conventions::from_2024}};
  MdfWriter writer(File::create(folder / "out"), format, "{}");
  writer.write(record_of(payload()));
  CHECK(path_kind(folder / "out") == PathKind::missing);
  writer.close();
  CHECK(read_all({folder / "out"}).origins.size() == 1);
  const LineTable table = read_line_table(folder / "out").value_or(LineTable{});
  CHECK(table.key == format.ids.key);
  CHECK(table.names == std::map<int, std::string>{{1, "Hlt1A"}, {2, "Hlt1B"}});

  MdfWriter full(File::create("/dev/full"), format, "{}");
  CHECK_THROWS_WITH(full.write(record_of(payload())), "cannot write /dev/full: No space left on device");
}

}  // namespace
}  // namespace winnow
