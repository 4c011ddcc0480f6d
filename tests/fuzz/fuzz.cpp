// The targets of libFuzzer. WINNOW_FUZZ_TARGET chooses one, and scripts/fuzz.py runs them.
//
// Those that take banks read a byte of settings, and then for each bank its type, version, source ID, size and body.
// Unlike in MDF, no change of that is a broken record.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <map>

#include "checker/truth/event_truth.h"
#include "checker/validators/signal_tally.h"
#include "device/calo/decode_ecal.h"
#include "device/event_model/banks/bank_types.h"
#include "device/muon/decode_muon.h"
#include "device/odin/decode_odin.h"
#include "device/scifi/decode_scifi.h"
#include "device/ut/decode_ut.h"
#include "device/velo/decode_velo.h"
#include "host/geometry/read_geometry.h"
#include "host/mdf/record_batch.h"
#include "host/reports/decision_reports.h"
#include "host/reports/luminosity_summary.h"
#include "host/reports/selection_reports.h"
#include "host/system/compression.h"
#include "host/truth/particle_tree.h"
#include "input/detector/built_in_detector.h"
#include "input/detector/geometry_record.h"
#include "stream/feeder.h"
#include "stream/objects/object_file.h"

namespace winnow {
namespace {

using Bytes = std::span<const std::byte>;

void require(bool promise) {
  if (!promise) std::abort();
}

/// A clear error is a right answer to bad input.
void allow_refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    require(*error.what() != '\0');
  }
}

struct Event {
  explicit Event(Bytes input) : settings(input.empty() ? 0 : std::to_integer<int>(input[0])) {
    constexpr std::size_t header_bytes = 6;
    for (Bytes rest = input.subspan(input.empty() ? 0 : 1); rest.size() >= header_bytes;) {
      const std::size_t size = std::min(
          {std::size_t{mdf::load<std::uint16_t>(rest.subspan(4))}, rest.size() - header_bytes, mdf::max_bank_bytes});
      // A copy is aligned, and the sanitizer knows its end.
      const Bytes body = bodies.emplace_back(rest.begin() + header_bytes,
                                             rest.begin() + static_cast<std::ptrdiff_t>(header_bytes + size));
      banks.push_back({std::to_integer<int>(rest[0]), std::to_integer<int>(rest[1]),
                       mdf::load<std::uint16_t>(rest.subspan(2)), body});
      rest = rest.subspan(header_bytes + size);
    }
  }

  int settings;
  std::vector<std::vector<std::byte>> bodies;
  std::vector<Bank> banks;
};

/// Every byte is either in a record that is given, or said to be skipped.
void read_records(Bytes input) {
  static const int descriptor = memfd_create("input", 0);
  require(ftruncate(descriptor, 0) == 0 && pwrite(descriptor, input.data(), input.size(), 0) == std::ssize(input));
  std::uint64_t skipped_up_to = 0;
  const auto on_damage = [&](const Damage& damage) {
    require(damage.begin >= skipped_up_to && damage.begin < damage.end && damage.end <= input.size());
    skipped_up_to = damage.end;
  };
  allow_refusal([&] {
    MdfReader reader({"/proc/self/fd/" + std::to_string(descriptor)}, on_damage,
                     input.size() % 8 == 1 ? Checksums::verify : Checksums::ignore);
    for (RecordBatch batch; batch.find(reader, 3, RecordBatch::Lifetime::brief) > 0;) {
      std::vector<std::byte> copy;
      while (const IndexedEvent* const event = batch.next_event()) mdf::append_record(copy, {}, event->banks());
    }
    require(reader.bytes_read() == input.size());
  });
}

void read_packets(Bytes input) {
  for (const auto open : {mep::Packet::of_prototype, mep::Packet::of_run3}) {
    allow_refusal([&] {
      mep::Packet packet = open(input);
      std::vector<std::byte> copy;
      for (std::vector<Bank> banks; packet.next_event(banks); copy.clear()) mdf::append_record(copy, {}, banks);
    });
  }
  read_records(input);
}

int current_period = 0;

/// Both readouts of the built-in detector, the second with backward UT sectors and shifted SciFi cells.
RunConditions conditions_for(const Sequence& sequence) {
  open_device(0);
  std::vector<Conditions> periods(2);
  read_geometry(built_in_detector(-1), DetectorSet{}.set(), periods[0]);
  read_geometry(built_in_detector(-1, Readout::run3), DetectorSet{}.set(), periods[1]);
  periods[1].ut.backward_inputs.fill(0b10101);
  periods[1].scifi.has_cell_shifts = true;
  return {sequence, std::move(periods), {}, [](const IndexedEvent& /*event*/) { return current_period; }};
}

Sequence sequence_of(const Instance& decoder) {
  Sequence sequence{.lines = {"Hlt1ErrorEvent"}};
  Step step{.number = 0, .name = "decoder", .properties = decoder.declared.properties};
  for (const auto& [name, role, relations, type] : decoder.declared.tables) {
    const Buffer::Kind kind = role == Role::output ? Buffer::Kind::output : Buffer::Kind::workspace;
    step.buffers.push_back(static_cast<int>(sequence.buffers.size()));
    sequence.buffers.push_back(
        {std::string(name), type->detector ? Buffer::Kind::banks : kind, 0, 0, type, type->capacity});
  }
  for (const auto& [name, bytes, index] : decoder.declared.conditions) {
    *index = static_cast<int>(sequence.conditions.size());
    sequence.conditions.push_back({std::string(name), bytes});
  }
  for (Property& property : step.properties) property.name.insert(0, "decoder.");
  step.detectors = sequence.detectors();
  step.parts = {{decoder, step.buffers}};
  sequence.steps = {step};
  return sequence;
}

/// An event is either decoded or flagged, and no table is left too small.
template <class Decoder>
void decode(Bytes input) {
  static Sequence sequence = sequence_of(instantiate<Decoder>());
  static const RunConditions conditions = conditions_for(sequence);
  static Stream stream(sequence, conditions, {}, 0);
  static Feeder feeder(stream);

  const Event event(input);
  current_period = event.settings & 1;
  for (Property& property : sequence.steps[0].properties) {
    if (bool* const* flag = std::get_if<bool*>(&property.value)) **flag = (event.settings & 2) != 0;
  }
  Tally tally(sequence);
  const OwnedEvent copy(event.banks);
  feeder.process({&copy.indexed(), 1}, &tally, [&](const EventResult& result) {
    require(result.bits.is_done(0) == (result.state.faults == 0) && !result.state.has_fault(Outcome::overflow));
  });
  require(tally.events == 1);
}

/// ODIN, the ECAL, PLUME and the trigger's own banks.
void decode_other_banks(Bytes input) {
  decode<DecodeOdin>(input);
  decode<DecodeEcal>(input);
  const Event event(input);
  if (std::ranges::count(event.banks, bank_type::plume, &Bank::type) > 0)
    encode_luminosity(luminosity_layout(LuminosityForm::long_form, Conventions::from_2024), event.banks, std::nullopt);
  allow_refusal([&] { decode_selection_report(event.banks); });
  allow_refusal([&] { find_geometry_record(event.banks); });
  for (const Bank& bank : event.banks) {
    if (bank.type == bank_type::decision_reports) allow_refusal([&] { decode_decisions(bank); });
    if (bank.type == bank_type::luminosity_summary) allow_refusal([&] { decode_luminosity(bank); });
  }
}

/// The files are too large to mutate whole. So the input chooses one and its new length, and is then a list of patches.
void read_patched_geometry(Bytes input) {
  struct Patch {
    std::uint32_t place;
    std::uint32_t value;
  };
  static const std::array originals{built_in_detector(-1), built_in_detector(-1, Readout::run3)};
  constexpr std::array<Detector, geometry_file_names.size()> readers{Detector::velo, Detector::velo,  Detector::ut,
                                                                     Detector::ut,   Detector::scifi, Detector::muon,
                                                                     Detector::muon, Detector::ecal,  Detector::ut};
  static const auto result = std::make_unique<Conditions>();
  if (input.size() < sizeof(Patch)) return;
  const auto [choice, length] = mdf::load<Patch>(input);
  GeometryFiles files = originals[choice & 1];
  const std::size_t file = (choice & 0xFF) / 2 % geometry_file_names.size();

  constexpr std::size_t longest = 4 << 20;
  std::string bytes = files.open(geometry_file_names[file]).bytes();
  if ((choice & 0x100) != 0) bytes.resize(length % longest);
  for (Bytes rest = input.subspan(sizeof(Patch)); rest.size() >= sizeof(Patch) && bytes.size() >= 4;
       rest = rest.subspan(sizeof(Patch))) {
    const auto [place, value] = mdf::load<Patch>(rest);
    std::memcpy(&bytes[place % (bytes.size() / 4) * 4], &value, sizeof value);
  }
  files.set(geometry_file_names[file], bytes);
  allow_refusal([&] { read_geometry(files, DetectorSet{}.set(static_cast<int>(readers[file])), *result); });
}

void append_checked(std::vector<std::byte>& out, Bytes part) {
  const std::uint32_t checksum = crc32_of(part);
  out.insert(out.end(), part.begin(), part.end());
  std::ranges::copy(std::as_bytes(std::span{&checksum, 1}), std::back_inserter(out));
}

/// The input gets its checksum, which would stop all else. It is also compressed, as floats.
void read_compressed(Bytes input) {
  static ArrayCodec codec;
  std::vector<std::byte> checked;
  append_checked(checked, input);
  allow_refusal([&] { codec.decompress(checked); });

  std::vector<std::uint32_t> bits(std::min<std::size_t>(input.size() / 4, 64));
  for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = mdf::load<std::uint32_t>(input.subspan(4 * i));
  require(codec.decompress(codec.compress(bits, {bits.size()}, absolute_bound(0), codec::Books::built)).bits == bits);
}

/// The input is the parts of a file of objects, each as its length in words and then those, and each gets its checksum.
void read_objects(Bytes input) {
  static const int descriptor = memfd_create("objects", 0);
  std::vector<std::byte> file;
  while (input.size() >= 4) {
    const std::size_t bytes = std::min<std::size_t>(mdf::load<std::uint32_t>(input), input.size() / 4 - 1) * 4;
    append_checked(file, input.subspan(4, bytes));
    input = input.subspan(4 + bytes);
  }
  require(ftruncate(descriptor, 0) == 0 && pwrite(descriptor, file.data(), file.size(), 0) == std::ssize(file));
  allow_refusal([&] {
    ObjectFile objects("/proc/self/fd/" + std::to_string(descriptor));
    for (const ObjectFile::Block& block : objects.blocks())
      objects.read(block).for_each_event([](const Objects& event) { event.id_of(0); });
  });
}

void read_truth(Bytes input) {
  static const RunConditions conditions = conditions_for({});
  const Event event(input);
  allow_refusal([&] { const checker::EventTruth truth(event.banks, &conditions[event.settings & 1].scifi); });
  allow_refusal([&] { checker::read_true_vertices(event.banks); });
  allow_refusal([&] { read_particle_tree(event.banks); });
  allow_refusal([&] { checker::read_signal(event.banks); });
}

}  // namespace
}  // namespace winnow

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace winnow;
  static const auto target = [] {
    const std::map<std::string, void (*)(Bytes)> targets{{"records", read_records},
                                                         {"packets", read_packets},
                                                         {"velo", decode<DecodeVelo>},
                                                         {"ut", decode<DecodeUt>},
                                                         {"scifi", decode<DecodeScifi>},
                                                         {"muon", decode<DecodeMuon>},
                                                         {"other_banks", decode_other_banks},
                                                         {"geometry", read_patched_geometry},
                                                         {"truth", read_truth},
                                                         {"codec", read_compressed},
                                                         {"objects", read_objects}};
    const char* const name = std::getenv("WINNOW_FUZZ_TARGET");
    return targets.at(name != nullptr ? name : "");
  }();
  target(std::as_bytes(std::span(data, size)));
  return 0;
}
