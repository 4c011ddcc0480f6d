#include "device/ut/decode_ut.h"

#include "device/event_model/ut_bank.h"
#include "device/kernel/bank_checks.h"
#include "device/kernel/kernel.h"
#include "device/primitives/bins.h"
#include "device/primitives/loops.h"

namespace winnow {
namespace {

using XAxis = UtHits::XAxis;

constexpr int strip_bits = 9;
static_assert(UtGeometry::strips_per_sector == 1 << strip_bits);
/// Searches go through whole bins. An ordinary event has at most 15 hits in one.
constexpr int most_hits_in_bin = 128;

WINNOW_DEVICE int slot_of(int address) { return address >> strip_bits; }
WINNOW_DEVICE int strip_of(int address) { return address & ((1 << strip_bits) - 1); }

struct UtScratch {
  std::array<int, UtGeometry::max_boards + 1> bank_begin;
};

struct UtDecoder : Kernel<DecodeUt, UtScratch> {
  WINNOW_DEVICE Outcome run() const {
    const Outcome outcome =
        check_banks(team, banks, UtGeometry::max_boards, [&](int bank) { return UtBank{banks[bank]}.check(); });
    if (outcome != Outcome::done) return outcome;

    const int count = team.scan(
        banks.size(), [&](int bank) { return hit_count(UtBank{banks[bank]}); }, scratch.bank_begin);
    if (!clusters.resize(count) || !ut_hits.resize(count)) return Outcome::overflow;
    if (any_of(team, banks.size(), [&](int bank) { return !unpack(bank); })) return Outcome::damaged_bank;

    find_bins();
    team.sort(count, clusters.bin, ut_layers * XAxis::bins, ut_hits.bin_begin, clusters.place, clusters.spare);
    if (fullest(team, ut_hits.bin_begin, ut_layers * XAxis::bins) > most_hits_in_bin) return Outcome::too_busy;
    team.for_each(count, [&](int cluster) { write_hit(cluster); });
    return Outcome::done;
  }

  WINNOW_DEVICE int hit_count(const UtBank& bank) const {
    if (!bank.has_strips() || !merge_strips) return bank.word_count();
    int count = 0;
    for_strip_hits(bank, [&](int /*input*/, int /*strip*/, float /*mean*/) { ++count; });
    return count;
  }

  /// Calls `visit(input, strip, mean)` for each strip, or for each run of them with its mean by charge.
  template <class Visit>
  WINNOW_DEVICE void for_strip_hits(const UtBank& bank, Visit&& visit) const {
    for (int input = 0; input < UtBank::inputs; ++input) {
      for (int index = 0, end = bank.strip_count(input); index < end;) {
        const int first = bank.strip(input, index);
        if (!merge_strips) {
          visit(input, first, to_float(first));
          ++index;
          continue;
        }
        int charge = 0;
        int moment = 0;
        for (int width = 0; index < end && bank.strip(input, index) == first + width; ++width, ++index) {
          const int adc = width < max_merged_strips ? bank.adc(input, index) : 0;
          charge += adc;
          moment += adc * (first + width);
        }
        if (charge > 0) visit(input, (2 * moment + charge) / (2 * charge), to_float(moment) / to_float(charge));
      }
    }
  }

  /// Lists a bank's hits, and tells whether all their sectors exist.
  WINNOW_DEVICE bool unpack(int index) const {
    const UtBank bank{banks[index]};
    const int board = UtBank::board_of(bank.raw.source());
    int next = scratch.bank_begin[index];
    if (board < 0 || board >= UtGeometry::max_boards) return next == scratch.bank_begin[index + 1];

    int inputs = 0;
    const auto add = [&](int input, int strip, float position) {
      inputs |= 1 << input;
      clusters.address[next] = (board * UtBank::inputs + input) << strip_bits | strip;
      clusters.position[next++] = position;
    };
    if (bank.has_strips()) {
      for_strip_hits(bank, [&](int input, int strip, float mean) {
        const bool is_backward = (conditions.ut.backward_inputs[board] >> input & 1) != 0;
        add(input, strip, is_backward ? to_float(mirror_strip) - mean : mean);
      });
    }
    // A cluster's word holds the input above a position in quarter strips.
    for (int i = 0, count = bank.has_strips() ? 0 : bank.word_count(); i < count; ++i) {
      const int quarters = bank.cluster(i) & ((4 << strip_bits) - 1);
      add(bank.cluster(i) >> (strip_bits + 2) & 7, quarters / 4, to_float(quarters) / 4);
    }
    return (inputs & ~conditions.ut.connected_inputs[board]) == 0;
  }

  WINNOW_DEVICE void find_bins() const {
    team.for_each(clusters.size(), [&](int cluster) {
      const int slot = slot_of(clusters.address[cluster]);
      const UtGeometry::Sector& sector = conditions.ut.sector[slot];
      clusters.x0[cluster] = fma(clusters.position[cluster], sector.x0_per_strip, sector.x0);
      clusters.bin[cluster] = conditions.ut.layer_of_slot[slot];
    });
    team.for_each_lanes(clusters.size(), [&](Lanes lanes) {
      const Ints layer = lanes.load(clusters.bin);
      lanes.store(clusters.bin, layer * XAxis::bins + bin_of<XAxis>(lanes.load(clusters.x0)));
    });
  }

  WINNOW_DEVICE void write_hit(int cluster) const {
    const int address = clusters.address[cluster];
    const UtGeometry::Sector& sector = conditions.ut.sector[slot_of(address)];
    const float position = clusters.position[cluster];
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
