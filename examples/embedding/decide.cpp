// Prints the lines that fire in each event of a plain, sound MDF file. A framework would have the banks in memory.
//
//     decide events.mdf [GEOMETRY]
#include <winnow/engine.h>

#include <cstring>
#include <fstream>
#include <iostream>

namespace {

constexpr std::size_t record_header_bytes = 48;

struct BankHeader {
  std::uint16_t magic;
  std::uint16_t bytes;
  std::uint8_t type;
  std::uint8_t version;
  std::uint16_t source;
};

bool read_record(std::istream& file, std::vector<std::byte>& record) {
  std::uint32_t bytes = 0;
  if (!file.read(reinterpret_cast<char*>(&bytes), sizeof bytes)) return false;
  record.resize(bytes);
  return static_cast<bool>(
      file.read(reinterpret_cast<char*>(&record.at(sizeof bytes)), static_cast<std::streamsize>(bytes - sizeof bytes)));
}

std::vector<winnow::InputBank> banks_of(std::span<const std::byte> record) {
  std::vector<winnow::InputBank> banks;
  for (std::size_t place = record_header_bytes; place < record.size();) {
    BankHeader header{};
    std::memcpy(&header, &record[place], sizeof header);
    banks.push_back(
        {header.type, header.version, header.source, record.subspan(place, header.bytes).subspan(sizeof header)});
    place += (header.bytes + std::size_t{3}) / 4 * 4;
  }
  return banks;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 2) throw std::runtime_error("usage: decide events.mdf [GEOMETRY]");
    std::ifstream file(argv[1], std::ios::binary);
    if (!file) throw std::runtime_error(std::string("cannot open ") + argv[1]);
    winnow::Engine engine({.sequence = "hlt1_pp", .geometry_folder = argc > 2 ? argv[2] : ""});
    for (std::vector<std::byte> record; read_record(file, record);) {
      const winnow::Decision decision = engine.process(banks_of(record));
      for (std::size_t line = 0; line < decision.fired.size(); ++line) {
        if (decision.fired[line])
          std::cout << decision.run << ',' << decision.event << ',' << engine.lines()[line] << '\n';
      }
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
