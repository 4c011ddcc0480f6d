#include <libdeflate.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <random>

#include "device/event_model/bank_types.h"
#include "host/decision_reports.h"
#include "host/input_files.h"
#include "host/mdf_output.h"
#include "host/mdf_reader.h"
#include "host/usage_error.h"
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

Bytes zlib_frame(const Bytes& content) {
  Bytes stream(200);
  libdeflate_compressor* compressor = libdeflate_alloc_compressor(1);
  stream.resize(libdeflate_zlib_compress(compressor, content.data(), content.size(), stream.data(), stream.size()));
  libdeflate_free_compressor(compressor);
  return bytes_of({'Z', 'L', 8, static_cast<int>(stream.size()), 0, 0, static_cast<int>(content.size()), 0, 0}) +
         stream;
}

MdfRecord unpacked(const Bytes& stored) {
  MdfRecord record;
  std::copy(stored.begin(), stored.end(), record.reset("f", 96, stored.size()).begin());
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
  MdfReader reader(paths, [&](const std::string& line) { reading.damage.push_back(line); });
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
  const MdfRecord record =
      unpacked(GENERATE(record_of(payload()), record_of(zlib_frame(payload()), {.compression = 1})));
  REQUIRE(record.banks().size() == 2);
  const Bank first = record.banks()[0];
  CHECK(std::array{first.type, first.version, first.source} == std::array{66, 3, 0x102});
  CHECK(body_of(first) == bytes_of({1, 2, 3, 4, 5}));
  CHECK(record.banks()[1].type == 200);
  CHECK(record.banks()[1].body.empty());
}

TEST_CASE("A damaged record says where it is and what is wrong") {
  const auto changed = [](Bytes bytes, int offset, int value) {
    bytes[offset] = static_cast<std::byte>(value);
    return bytes;
  };
  const auto check = [](const Bytes& content, mdf::RecordHeader header, const std::string& cause) {
    CHECK_THROWS_AS(unpacked(record_of(content, header)), DamagedRecord);
    CHECK_THROWS_WITH(unpacked(record_of(content, header)), "f, record at byte 96: " + cause);
  };
  check(payload(), {.checksum = 1}, "wrong checksum");
  check(changed(payload(), 16, 0), {}, "bank 2 has a bad header");
  check(changed(payload(), 2, 7), {}, "bank 1 has a bad header");
  check(changed(payload(), 18, 9), {}, "bank 2 is cut short");
  check(payload() + bytes_of({0xCB, 0xCB}), {}, "bank 3 is cut short");
  check(changed(payload(), 4, 48), {}, "it holds several crossings (TAE), which winnow does not read");

  const Bytes frame = zlib_frame(payload());
  check(bytes_of({'Z', 'L'}), {.compression = 1}, "too short to be compressed");
  check(changed(frame, 1, 'S'), {.compression = 1}, "compressed with Zstandard; winnow reads zlib only");
  check(changed(frame, 1, '?'), {.compression = 1}, "compressed with an unknown codec");
  check(changed(frame, 4, 1), {.compression = 1}, "the compressed data do not fill the record");
  check(changed(frame, 6, 23), {.compression = 1}, "broken zlib data");
  check(changed(frame, 6, 25), {.compression = 1}, "broken zlib data");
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
      for (const Bank& bank : record.banks()) {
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
  check_content(record_of(payload(), {.layout = 0x17}), "starts with MDF header version 1; winnow reads version 3");
  check_content(record_of(bytes_of({'X', 'Z', 0}), {.compression = 1}),
                "is compressed with xz; winnow reads zlib only");
  check_content(record_of(payload(), {.payload = 2}),
                "starts with a multi-event packet (MEP); winnow reads single events");
  check_content(record_of(payload(), {.bytes = {~0U, ~0U, ~0U}}),
                "starts with a record of 4294967295 bytes; the limit is 67108864");
}

TEST_CASE("Damage costs the rest of one file, and is reported") {
  const Folder folder;
  const Bytes record = record_of(payload());
  const std::string good = folder.write("good", record);
  const auto check = [&](const Bytes& tail, const std::string& message) {
    const std::string bad = folder.write("bad", record + tail);
    const Reading reading = read_all({bad, good});
    CHECK(reading.origins == Strings{bad + ", record at byte 0", good + ", record at byte 0"});
    CHECK(reading.damage == Strings{bad + ", bytes 72 to " + message});
  };
  check({record.begin(), record.begin() + 1}, "73 skipped: truncated within a record header");
  check({record.begin(), record.end() - 1}, "143 skipped: truncated after 71 of the record's 72 bytes");
  check(record_of(payload(), {.bytes = {72, 72, 73}}) + record, "216 skipped: broken record header");
  check(record_of(payload(), {.bytes = {40, 40, 40}}), "144 skipped: broken record header");

  const Reading whole = read_all({folder.write("two", record + record)});
  CHECK(whole.origins.back() == folder / "two, record at byte 72");
  CHECK(whole.damage.empty());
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

TEST_CASE("An accepted event keeps its banks and gains its decisions, once") {
  const Strings names{"Hlt1A", "Hlt1B", "Hlt1C"};
  Bytes first_pass;
  append_accepted_record(first_pass, unpacked(record_of(payload())), {.decisions = {0b001}}, names);
  Bytes output;
  append_accepted_record(output, unpacked(first_pass), {.id = {.run = 7}, .decisions = {0b100}}, names);

  const auto header = mdf::load<mdf::RecordHeader>(output);
  CHECK(header.run == 7);
  CHECK(header.checksum == mdf::hash(std::span(output).subspan(16)));
  const std::array<std::uint32_t, 6> words{line_key(names), 0, 1, 0x00010110, 0x00020110, 0x00030111};
  const auto body = std::as_bytes(std::span(words));
  CHECK(Bytes(output.begin() + header_bytes, output.end()) ==
        payload() + bytes_of({0xCB, 0xCB, 32, 0, 17, 3, 0x00, 0x01}) + Bytes(body.begin(), body.end()));
  CHECK(decode_decisions(unpacked(output).banks().back()).fired_ids == std::vector{3});
  CHECK(line_key(names) != line_key(Strings{"Hlt1B", "Hlt1A", "Hlt1C"}));
}

TEST_CASE("The writer puts the names of the lines beside the file, and checks its writes") {
  const Folder folder;
  const Strings names{"Hlt1A", "Hlt1B"};
  MdfWriter writer(folder / "out", names);
  writer.write(record_of(payload()));
  writer.close();
  CHECK(read_all({folder / "out"}).origins.size() == 1);
  const LineTable table = read_line_table(folder / "out").value_or(LineTable{});
  CHECK(table.key == line_key(names));
  CHECK(table.names == std::map<int, std::string>{{1, "Hlt1A"}, {2, "Hlt1B"}});

  MdfWriter full("/dev/full", names);
  full.write(record_of(payload()));
  CHECK_THROWS_WITH(full.close(), "cannot write /dev/full: No space left on device");
}

}  // namespace
}  // namespace winnow
