#include "device/ut/decode_ut.h"

#include "device/event_model/ut_bank.h"
#include "device/kernel/bank_checks.h"
#include "device/kernel/kernel.h"
#include "device/primitives/bins.h"
#include "device/primitives/loops.h"

namespace winnow {
namespace {

using XAxis = UtHits::XAxis;

// A cluster's word holds the board's input above a position in quarter strips. An address has the slot in its place.
constexpr int quarter_bits = 2;
constexpr int position_bits = 11;
constexpr int position_mask = (1 << position_bits) - 1;
constexpr int input_and_position_mask = (8 << position_bits) - 1;

WINNOW_DEVICE int slot_of(int address) { return address >> position_bits; }
WINNOW_DEVICE int strip_of(int address) { return (address & position_mask) >> quarter_bits; }
WINNOW_DEVICE float position_of(int address) { return to_float(address & position_mask) / (1 << quarter_bits); }

struct UtScratch {
  std::array<int, UtGeometry::max_boards + 1> bank_begin;
};

struct UtDecoder : Kernel<DecodeUt, UtScratch> {
  WINNOW_DEVICE Outcome run() const {
    const Outcome outcome =
        check_banks(team, banks, UtGeometry::max_boards, [&](int bank) { return UtBank{banks[bank]}.check(); });
    if (outcome != Outcome::done) return outcome;

    const int count = team.scan(
        banks.size(), [&](int bank) { return UtBank{banks[bank]}.clusters(); }, scratch.bank_begin);
    if (!clusters.resize(count) || !ut_hits.resize(count)) return Outcome::overflow;
    if (any_of(team, banks.size(), [&](int bank) { return !unpack(bank); })) return Outcome::damaged_bank;

    find_bins();
    team.sort(count, clusters.bin, ut_layers * XAxis::bins, ut_hits.bin_begin, clusters.place, clusters.spare);
    team.for_each(count, [&](int cluster) { write_hit(cluster); });
    return Outcome::done;
  }

  /// Lists the addresses of a bank's clusters, and tells whether they all exist.
  WINNOW_DEVICE bool unpack(int index) const {
    const UtBank bank{banks[index]};
    const int count = bank.clusters();
    const int board = bank.board();
    if (board < 0 || board >= UtGeometry::max_boards) return count == 0;

    const int begin = scratch.bank_begin[index];
    const int first_address = board * UtGeometry::sectors_per_board << position_bits;
    int inputs = 0;
    for (int i = 0; i < count; ++i) {
      const int word = bank.cluster(i) & input_and_position_mask;
      inputs |= 1 << (word >> position_bits);
      clusters.address[begin + i] = first_address + word;
    }
    return (inputs & ~conditions.ut.connected_inputs[board]) == 0;
  }

  WINNOW_DEVICE void find_bins() const {
    team.for_each(clusters.size(), [&](int cluster) {
      const int address = clusters.address[cluster];
      const UtGeometry::Sector& sector = conditions.ut.sector[slot_of(address)];
      clusters.x0[cluster] = fma(position_of(address), sector.x0_per_strip, sector.x0);
      clusters.bin[cluster] = conditions.ut.layer_of_slot[slot_of(address)];
    });
    team.for_each_lanes(clusters.size(), [&](Lanes lanes) {
      const Ints layer = lanes.load(clusters.bin);
      lanes.store(clusters.bin, layer * XAxis::bins + bin_of<XAxis>(lanes.load(clusters.x0)));
    });
  }

  WINNOW_DEVICE void write_hit(int cluster) const {
    const int address = clusters.address[cluster];
    const UtGeometry::Sector& sector = conditions.ut.sector[slot_of(address)];
    const float position = position_of(address);
    const float y_begin = fma(position, sector.y_per_strip, sector.y_begin);
    const float y_end = y_begin + sector.length;
    const float x0 = clusters.x0[cluster];
    const float z0 = fma(position, sector.z0_per_strip, sector.z0);

    const int hit = clusters.place[cluster];
    ut_hits.id[hit] = sector.id + strip_of(address);
    ut_hits.x0[hit] = x0;
    ut_hits.z0[hit] = z0;
    ut_hits.y_begin[hit] = y_begin;
    ut_hits.y_end[hit] = y_end;
    ut_hits.strip[hit] = {x0, z0, min(y_begin, y_end), max(y_begin, y_end)};
  }
};

}  // namespace

void DecodeUt::launch(const Launch& where) const { launch_kernel<UtDecoder>(*this, where); }

}  // namespace winnow
