// A bank of version 2 is made of 16-bit words: a list of ready-made pads, which is not needed, and then four groups,
// each a count and as many digits.
#include "device/muon/decode_muon.h"

#include "device/kernel/bank_checks.h"
#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"

namespace winnow {
namespace {

constexpr int bank_version = 2;
constexpr int header_words = 2;
constexpr int groups_per_bank = 4;
constexpr int max_groups = MuonGeometry::boards * groups_per_bank;
constexpr int address_bits = 12;  // below the time
constexpr int all_regions = muon_stations * muon_regions;

WINNOW_DEVICE int count_strips(std::uint32_t bits) { return count_bits(static_cast<int>(bits)); }
WINNOW_DEVICE int lowest_bit(std::uint32_t bits) { return count_strips(~bits & (bits - 1)); }

struct MuonScratch {
  std::array<int, max_groups> first_word;
  std::array<int, max_groups + 1> group_begin;
  std::array<int, all_regions + 1> region_begin;
  std::array<std::uint32_t, MuonGeometry::max_sectors> fired;
};

struct MuonDecoder : Kernel<DecodeMuon, MuonScratch> {
  static constexpr int team_size = 64;

  WINNOW_DEVICE Outcome run() const {
    const Outcome outcome = check_banks(team, banks, MuonGeometry::boards, [&](int bank) { return find_groups(bank); });
    if (outcome != Outcome::done) return outcome;

    const int groups = banks.size() * groups_per_bank;
    const int count = team.scan(
        groups, [&](int group) { return scratch.group_begin[group]; }, scratch.group_begin);
    if (!digits.resize(count)) return Outcome::overflow;
    fill(team, MuonGeometry::max_sectors, scratch.fired, 0U);
    if (any_of(team, groups, [&](int group) { return !unpack(group); })) return Outcome::damaged_bank;

    team.sort(count, digits.region, all_regions, scratch.region_begin, digits.place, digits.hit_begin);
    team.for_each(count, [&](int digit) { digits.hit_begin[digits.place[digit]] = hit_count(digit); });
    const int hits = team.scan(
        count, [&](int place) { return digits.hit_begin[place]; }, digits.hit_begin);
    if (!muon_hits.resize(hits)) return Outcome::overflow;

    team.for_each(count, [&](int digit) { write_hits(digit); });
    team.for_each(all_regions + 1,
                  [&](int region) { muon_hits.region_begin[region] = digits.hit_begin[scratch.region_begin[region]]; });
    return Outcome::done;
  }

  /// Notes where each group of a bank starts, and leaves its size in `group_begin`.
  WINNOW_DEVICE Outcome find_groups(int index) const {
    const RawBank bank = banks[index];
    const int first_group = index * groups_per_bank;
    if (bank.version() != bank_version) return Outcome::unknown_bank_version;
    if (bank.bytes() == 0) {
      for (int group = first_group; group < first_group + groups_per_bank; ++group) scratch.group_begin[group] = 0;
      return Outcome::done;
    }

    const int end = bank.count<std::uint16_t>();
    if (bank.source() >= MuonGeometry::boards || end < header_words) return Outcome::damaged_bank;
    const int pads = bank.word<std::uint16_t>(0);
    int next = header_words + pads + pads % 2;
    int count = 0;
    for (int group = first_group; group < first_group + groups_per_bank; ++group) {
      if (next >= end) return Outcome::damaged_bank;
      const int size = bank.word<std::uint16_t>(next);
      scratch.first_word[group] = next + 1;
      scratch.group_begin[group] = size;
      next += 1 + size;
      count += size;
    }
    const bool fills_bank = next == end || next + 1 == end;
    return fills_bank && count <= channels_on(bank.source()) ? Outcome::done : Outcome::damaged_bank;
  }

  WINNOW_DEVICE int channels_on(int board) const {
    return conditions.muon.first_channel[board + 1] - conditions.muon.first_channel[board];
  }

  /// Lists a group's digits and marks them in their sectors. Tells whether all their addresses exist.
  WINNOW_DEVICE bool unpack(int group) const {
    const int begin = scratch.group_begin[group];
    const int end = scratch.group_begin[group + 1];
    if (begin == end) return true;

    const RawBank bank = banks[group / groups_per_bank];
    const int first_word = scratch.first_word[group];
    const int first_channel = conditions.muon.first_channel[bank.source()];
    const int addresses = channels_on(bank.source());
    for (int digit = begin; digit < end; ++digit) {
      const int word = bank.word<std::uint16_t>(first_word + digit - begin);
      const int address = word & ((1 << address_bits) - 1);
      if (address >= addresses) return false;

      const MuonGeometry::Channel channel = conditions.muon.channel[first_channel + address];
      digits.channel[digit] = first_channel + address;
      digits.time[digit] = word >> address_bits;
      digits.region[digit] = channel.region;
      atomic_or(scratch.fired[channel.sector], channel.own_bit);
    }
    return true;
  }

  WINNOW_DEVICE std::uint32_t crossed_by(const MuonGeometry::Channel& channel) const {
    return scratch.fired[channel.sector] & channel.crossing_bits;
  }

  /// A crossing is a hit of its vertical strip. Whatever crosses nothing is a hit by itself.
  WINNOW_DEVICE int hit_count(int digit) const {
    const MuonGeometry::Channel& channel = conditions.muon.channel[digits.channel[digit]];
    const std::uint32_t crossed = crossed_by(channel);
    const int alone = crossed == 0 ? static_cast<int>(channel.connected) : 0;
    return count_strips(crossed & MuonGeometry::horizontal_bits) + alone;
  }

  WINNOW_DEVICE void write_hits(int digit) const {
    const MuonGeometry& muon = conditions.muon;
    const MuonGeometry::Channel& channel = muon.channel[digits.channel[digit]];
    const std::uint32_t crossed = crossed_by(channel);
    const int time = digits.time[digit];
    int hit = digits.hit_begin[digits.place[digit]];
    if (crossed == 0 && channel.connected) write_hit(hit, muon.tile[digits.channel[digit]], time, true);
    for (std::uint32_t rows = crossed & MuonGeometry::horizontal_bits; rows != 0; rows &= rows - 1) {
      write_hit(hit++, muon.crossing[channel.first_crossing + lowest_bit(rows)], time, false);
    }
  }

  WINNOW_DEVICE void write_hit(int hit, const MuonGeometry::Tile& tile, int time, bool uncrossed) const {
    muon_hits.tile[hit] = tile.id;
    muon_hits.x[hit] = tile.x;
    muon_hits.dx[hit] = tile.dx;
    muon_hits.y[hit] = tile.y;
    muon_hits.dy[hit] = tile.dy;
    muon_hits.z[hit] = tile.z;
    muon_hits.time[hit] = time;
    muon_hits.uncrossed[hit] = uncrossed ? 1 : 0;
  }
};

}  // namespace

void DecodeMuon::launch(const Launch& where) const { launch_kernel<MuonDecoder>(*this, where); }

}  // namespace winnow
