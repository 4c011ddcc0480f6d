#include "device/ut/decode_ut.h"

#include "device/event_model/banks/ut_bank.h"
#include "device/kernel/bank_checks.h"
#include "device/kernel/kernel.h"
#include "device/primitives/bins.h"
#include "device/primitives/shares.h"
#include "device/tracking/dead_map.h"
#include "device/tracking/ut_key.h"

namespace winnow {
namespace {

using XAxis = UtHits::XAxis;

constexpr int strip_bits = 9;
static_assert(UtGeometry::strips_per_sector == 1 << strip_bits);
/// An event with a fuller bin is too busy, since searches go through whole bins. An ordinary one has at most 15 in a
/// bin.
constexpr int max_hits_in_bin = 128;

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
    if (!clusters.resize(count) || !ut_hits.resize(count + ut_key::padding)) return Outcome::overflow;
    static_cast<void>(ut_hits.resize(count));
    const bool is_damaged = banks.size() > 0 && merges(UtBank{banks[0]})
                                ? any_of(team, banks.size(), [&](int bank) { return !unpack_runs(bank); })
                                : any_share(team, banks.size(), [&](Share bank) { return !unpack_words(bank); });
    if (is_damaged) return Outcome::damaged_bank;

    find_bins();
    const int fullest_bin =
        team.sort(count, clusters.bin, ut_layers * XAxis::bins, ut_hits.bin_begin, clusters.place, clusters.spare);
    if (fullest_bin > max_hits_in_bin) return Outcome::too_busy;
    team.for_each(count, [&](int cluster) { write_hit(cluster); });
    team.for_each_lanes(count, [&](Lanes hit) { write_key(hit); });
    team.for_each(ut_key::padding, [&](int row) { ut_hits.key[count + row] = 0; });
    map_dead_sectors();
    return Outcome::done;
  }

  WINNOW_DEVICE void map_dead_sectors() const {
    const auto board_of = [&](int index) {
      const UtBank bank{banks[index]};
      // A bank that reports an error and has no hits may have lost them.
      const bool has_hits = scratch.bank_begin[index + 1] > scratch.bank_begin[index];
      return has_hits || (is_readable(bank) && !bank.reports_error()) ? UtBank::board_of(bank.raw.source()) : none;
    };
    const auto is_listed = [&](int board) { return ut_geometry->connected_inputs[board] != 0; };
    map_dead_boards(team, ut_hits, banks.size(), board_of, UtGeometry::max_boards, is_listed, [&](int board) {
      for (int input = 0; input < UtBank::inputs; ++input) {
        if ((ut_geometry->connected_inputs[board] >> input & 1) == 0) continue;
        const int slot = board * UtBank::inputs + input;
        const UtGeometry::Sector& sector = ut_geometry->sector[slot];
        constexpr float strips = UtGeometry::strips_per_sector;
        const float y = fma(strips / 2, sector.y_per_strip, sector.y_begin);
        mark_dead(ut_hits, ut_geometry->layer_of_slot[slot], {sector.x0, fma(strips, sector.x0_per_strip, sector.x0)},
                  {y, y + sector.length});
      }
    });
  }

  WINNOW_DEVICE bool merges(const UtBank& bank) const { return bank.has_strips() && merge_strips; }

  WINNOW_DEVICE void lose(Loss loss) const { atomic_or(event.losses, bit_of(loss)); }

  /// Whether all of a bank's strips lie on inputs that read a sector.
  WINNOW_DEVICE bool fits_cabling(const UtBank& bank) const {
    const int board = UtBank::board_of(bank.raw.source());
    const int connected = board >= 0 && board < UtGeometry::max_boards ? ut_geometry->connected_inputs[board] : 0;
    bool fits = true;
    for (int input = 0; input < UtBank::inputs; ++input)
      fits &= bank.strip_count(input) == 0 || (connected >> input & 1) != 0;
    return fits;
  }

  WINNOW_DEVICE bool is_readable(const UtBank& bank) const {
    return !bank.has_strips() || (bank.has_whole_strips() && (!bank.reports_error() || fits_cabling(bank)));
  }

  WINNOW_DEVICE int hit_count(const UtBank& bank) const {
    if (!is_readable(bank)) {
      lose(bank.has_overflowed() ? Loss::overflowed_ut_bank : Loss::unreadable_ut_error_bank);
      return 0;
    }
    if (!merges(bank)) return bank.word_count();
    int count = 0;
    for_runs(bank, [&](int /*input*/, int /*strip*/, float /*mean*/) { ++count; });
    return count;
  }

  /// Calls `visit(input, strip, mean)` for each run of neighbouring strips, with its mean by charge.
  template <class Visit>
  WINNOW_DEVICE void for_runs(const UtBank& bank, Visit&& visit) const {
    for (int input = 0; input < UtBank::inputs; ++input) {
      for (int index = 0, end = bank.strip_count(input); index < end;) {
        const int first = bank.strip(input, index);
        int charge = 0;
        int moment = 0;
        int width = 0;
        for (; index < end && bank.strip(input, index) == first + width; ++width, ++index) {
          const int adc = width < max_merged_strips ? bank.adc(input, index) : 0;
          charge += adc;
          moment += adc * (first + width);
        }
        if (width > max_cluster_strips || charge == 0) {
          lose(width > max_cluster_strips ? Loss::wide_ut_cluster : Loss::ut_cluster_without_charge);
        } else {
          visit(input, (2 * moment + charge) / (2 * charge), to_float(moment) / to_float(charge));
        }
      }
    }
  }

  /// Lists the hits that `read(bank, add)` finds in a bank, and tells whether all their sectors exist. `add` takes a
  /// hit's number within the bank, its input, its strip and its position.
  template <class Read>
  WINNOW_DEVICE bool unpack(int index, Read&& read) const {
    const UtBank bank{banks[index]};
    const int board = UtBank::board_of(bank.raw.source());
    const int first = scratch.bank_begin[index];
    if (first == scratch.bank_begin[index + 1]) return true;
    if (board < 0 || board >= UtGeometry::max_boards) return false;

    const int backward_inputs = bank.has_strips() ? ut_geometry->backward_inputs[board] : 0;
    int inputs = 0;
    read(bank, [&](int hit, int input, int strip, float position) {
      inputs |= 1 << input;
      clusters.address[first + hit] = (board * UtBank::inputs + input) << strip_bits | strip;
      const bool is_backward = bank.has_strips() && (backward_inputs >> input & 1) != 0;
      clusters.position[first + hit] = is_backward ? to_float(mirror_strip) - position : position;
    });
    return (inputs & ~ut_geometry->connected_inputs[board]) == 0;
  }

  WINNOW_DEVICE bool unpack_runs(int index) const {
    return unpack(index, [&](const UtBank& bank, auto add) {
      int hit = 0;
      for_runs(bank, [&](int input, int strip, float mean) { add(hit++, input, strip, mean); });
    });
  }

  WINNOW_DEVICE bool unpack_words(Share share) const {
    return unpack(share.list, [&](const UtBank& bank, auto add) {
      if (!bank.has_strips()) {
        // A cluster's word holds the input above a position in quarter strips.
        return share.for_each(bank.word_count(), [&](int i) {
          const int word = bank.cluster(i);
          const int quarters = word & ((4 << strip_bits) - 1);
          add(i, word >> (strip_bits + 2) & 7, quarters / 4, to_float(quarters) / 4);
        });
      }
      for (int input = 0, first = 0; input < UtBank::inputs; ++input) {
        const int count = bank.strip_count(input);
        share.for_each(count, [&](int i) {
          const int strip = bank.strip(input, i);
          add(first + i, input, strip, to_float(strip));
        });
        first += count;
      }
    });
  }

  WINNOW_DEVICE void find_bins() const {
    team.for_each(clusters.size(), [&](int cluster) {
      const int slot = slot_of(clusters.address[cluster]);
      const UtGeometry::Sector& sector = ut_geometry->sector[slot];
      clusters.x0[cluster] = fma(clusters.position[cluster], sector.x0_per_strip, sector.x0);
      clusters.bin[cluster] = ut_geometry->layer_of_slot[slot];
    });
    team.for_each_lanes(clusters.size(), [&](Lanes lanes) {
      const Ints layer = lanes.load(clusters.bin);
      lanes.store(clusters.bin, layer * XAxis::bins + bin_of<XAxis>(lanes.load(clusters.x0)));
    });
  }

  WINNOW_DEVICE void write_hit(int cluster) const {
    const int address = clusters.address[cluster];
    const UtGeometry::Sector& sector = ut_geometry->sector[slot_of(address)];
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
    store_record(ut_hits.strip[hit], {x0, z0, min(y_begin, y_end), max(y_begin, y_end)});
  }

  WINNOW_DEVICE void write_key(Lanes hit) const {
    const Floats y_begin = hit.load(ut_hits.y_begin);
    const Floats y_end = hit.load(ut_hits.y_end);
    hit.store(ut_hits.key, ut_key::of_hit<Ints>(hit.load(ut_hits.x0), hit.load_or_first(ut_hits.z0),
                                                min(y_begin, y_end), max(y_begin, y_end)));
  }
};

}  // namespace

void DecodeUt::launch(const Launch& where) const { launch_kernel<UtDecoder>(*this, where); }

}  // namespace winnow
