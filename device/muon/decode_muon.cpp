#include "device/muon/decode_muon.h"

#include "device/event_model/banks/muon_bank.h"
#include "device/event_model/banks/source_id.h"
#include "device/kernel/bank_checks.h"
#include "device/kernel/kernel.h"
#include "device/primitives/loops.h"
#include "device/tracking/dead_map.h"

namespace winnow {
namespace {

using namespace muon_bank;

/// Digits are unpacked in groups: those of a bank of version 2, or a whole bank of version 3.
constexpr int max_groups = MuonGeometry::max_boards * groups;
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
    const Outcome outcome =
        check_banks(team, banks, MuonGeometry::max_boards, [&](int bank) { return find_groups(bank); });
    if (outcome != Outcome::done) return outcome;

    const int group_count = banks.size() * groups;
    const int count = team.scan(
        group_count, [&](int group) { return scratch.group_begin[group]; }, scratch.group_begin);
    if (!digits.resize(count)) return Outcome::overflow;
    fill(team, MuonGeometry::max_sectors, scratch.fired, 0U);
    fill(team, all_regions, muon_hits.digit_count, 0);
    if (any_of(team, group_count, [&](int group) { return !unpack(group); })) return Outcome::damaged_bank;

    team.sort(count, digits.region, all_regions, scratch.region_begin, digits.place, digits.hit_begin);
    team.for_each(count, [&](int digit) { digits.hit_begin[digits.place[digit]] = hit_count(digit); });
    const int hits = team.scan(
        count, [&](int place) { return digits.hit_begin[place]; }, digits.hit_begin);
    if (!muon_hits.resize(hits)) return Outcome::overflow;

    team.for_each(count, [&](int digit) { write_hits(digit); });
    team.for_each(all_regions + 1,
                  [&](int region) { muon_hits.region_begin[region] = digits.hit_begin[scratch.region_begin[region]]; });
    map_dead_tiles();
    return Outcome::done;
  }

  WINNOW_DEVICE void map_dead_tiles() const {
    const MuonGeometry& muon = *muon_geometry;
    const auto board_with_data = [&](int index) {
      const RawBank bank = banks[index];
      const int board = board_of(bank);
      if (!muon.has_links || scratch.group_begin[(index + 1) * groups] > scratch.group_begin[index * groups])
        return board;
      const bool is_sound = board < MuonGeometry::max_boards && bank.type() != bank_type::muon_error &&
                            read_links(bank, muon.link_count[board], [](int /*address*/, int /*time*/) {});
      return is_sound ? board : none;
    };
    const auto is_listed = [&](int board) {
      return muon.has_links ? muon.link_count[board] != 0 : channels_on(board) != 0;
    };
    map_dead_boards(team, muon_hits, banks.size(), board_with_data, MuonGeometry::max_boards, is_listed,
                    [&](int board) {
                      for (int number = muon.first_channel[board]; number < muon.first_channel[board + 1]; ++number) {
                        if (!muon.channel[number].connected) continue;
                        const MuonGeometry::Tile& tile = muon.tile[number];
                        mark_dead(muon_hits, muon.channel[number].region / muon_regions,
                                  {tile.x - tile.dx, tile.x + tile.dx}, {tile.y - tile.dy, tile.y + tile.dy});
                      }
                    });
  }

  /// Notes where each group of a bank starts, and leaves its size in `group_begin`.
  WINNOW_DEVICE Outcome find_groups(int index) const {
    const RawBank bank = banks[index];
    const int first_group = index * groups;
    for (int group = first_group; group < first_group + groups; ++group) scratch.group_begin[group] = 0;
    if (bank.version() != version_with_groups && bank.version() != version_with_links)
      return Outcome::unknown_bank_version;
    if ((bank.version() == version_with_links) != muon_geometry->has_links) return Outcome::unfit_geometry;
    if (bank.bytes() == 0) return Outcome::done;
    if (muon_geometry->has_links) return count_digits_on_links(bank, scratch.group_begin[first_group]);

    const int end = bank.count<std::uint16_t>();
    if (board_of(bank) >= MuonGeometry::simulated_boards || end < header_words) return Outcome::damaged_bank;
    const int pads = bank.word<std::uint16_t>(0);
    int next = header_words + pads + pads % 2;
    int count = 0;
    for (int group = first_group; group < first_group + groups; ++group) {
      if (next >= end) return Outcome::damaged_bank;
      const int size = bank.word<std::uint16_t>(next);
      scratch.first_word[group] = next + 1;
      scratch.group_begin[group] = size;
      next += 1 + size;
      count += size;
    }
    const bool fills_bank = next == end || next + 1 == end;
    return fills_bank && count <= channels_on(board_of(bank)) ? Outcome::done : Outcome::damaged_bank;
  }

  WINNOW_DEVICE Outcome count_digits_on_links(const RawBank& bank, int& count) const {
    // A board that reports an error may have sent anything.
    if (board_of(bank) >= MuonGeometry::max_boards)
      return bank.type() == bank_type::muon_error ? Outcome::done : Outcome::damaged_bank;
    int found = 0;
    if (read_links(bank, muon_geometry->link_count[board_of(bank)], [&](int, int) { ++found; })) {
      count = found;
    } else {
      atomic_or(event.losses, bit_of(Loss::corrupt_muon_link));
    }
    return Outcome::done;
  }

  WINNOW_DEVICE int board_of(const RawBank& bank) const {
    return muon_geometry->has_links ? board_with_links(bank.source()) : source_id::board(bank.source());
  }

  WINNOW_DEVICE int channels_on(int board) const {
    return muon_geometry->first_channel[board + 1] - muon_geometry->first_channel[board];
  }

  /// Lists a group's digits and marks them in their sectors. Tells whether all their addresses exist.
  WINNOW_DEVICE bool unpack(int group) const {
    const int begin = scratch.group_begin[group];
    const int end = scratch.group_begin[group + 1];
    if (begin == end) return true;

    const RawBank bank = banks[group / groups];
    const int board = board_of(bank);
    int digit = begin;
    const auto add = [&](int address, int time) {
      const int number = muon_geometry->first_channel[board] + address;
      const MuonGeometry::Channel channel = muon_geometry->channel[number];
      digits.channel[digit] = number;
      digits.time[digit] = time;
      digits.region[digit++] = channel.region;
      atomic_or(scratch.fired[channel.sector], channel.own_bit);
      atomic_add(muon_hits.digit_count[channel.region], channel.connected ? 1 : 0);
    };
    if (muon_geometry->has_links) return read_links(bank, muon_geometry->link_count[board], add);

    while (digit < end) {
      const int word = bank.word<std::uint16_t>(scratch.first_word[group] + digit - begin);
      const int address = word & ((1 << address_bits) - 1);
      if (address >= channels_on(board)) return false;
      add(address, word >> address_bits);
    }
    return true;
  }

  WINNOW_DEVICE std::uint32_t crossed_by(const MuonGeometry::Channel& channel) const {
    return scratch.fired[channel.sector] & channel.crossing_bits;
  }

  /// The number of hits that a digit gives. A crossing counts for its vertical strip, and whatever crosses nothing is a
  /// hit by itself.
  WINNOW_DEVICE int hit_count(int digit) const {
    const MuonGeometry::Channel& channel = muon_geometry->channel[digits.channel[digit]];
    const std::uint32_t crossed = crossed_by(channel);
    const int alone = crossed == 0 ? static_cast<int>(channel.connected) : 0;
    return count_strips(crossed & MuonGeometry::horizontal_bits) + alone;
  }

  WINNOW_DEVICE void write_hits(int digit) const {
    const MuonGeometry& muon = *muon_geometry;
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
