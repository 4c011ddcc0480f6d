#include "device/scifi/decode_scifi.h"

#include "device/event_model/banks/scifi_bank.h"
#include "device/event_model/lhcb_id.h"
#include "device/kernel/bank_checks.h"
#include "device/kernel/kernel.h"
#include "device/primitives/bits.h"
#include "device/primitives/shares.h"
#include "device/tracking/dead_map.h"
#include "device/tracking/scifi_key.h"

namespace winnow {
namespace {

using namespace scifi_bank;
using XAxis = ScifiHits::XAxis;

constexpr int cells_per_piece = 4;
constexpr int piece_step = cells_per_piece << cell_shift;
constexpr int half_cell = 1 << half_cell_shift;
constexpr int no_hit = none;
/// From version 6 on, this marks the first word of a cluster that still has to be cut into pieces.
constexpr int long_cluster_flag = 1 << 30;
/// An event with a fuller bin is too busy, since searches go through whole bins. A bin spans 32 cells.
constexpr int max_hits_in_bin = 64;

template <class Word>
WINNOW_DEVICE Word cells_between(Word first, Word second) {
  return (second >> cell_shift) - (first >> cell_shift);
}

/// Whether two words could be the first and last pieces of one cluster. Those are never closer than two cells, which
/// also bounds a chain of possible pairs.
WINNOW_DEVICE Mask could_be_pair(Ints first, Ints second) {
  return (first & second & wide_flag) == wide_flag && (first >> link_shift) == (second >> link_shift) &&
         cells_between(first, second) > 1;
}

struct ScifiScratch {
  std::array<int, ScifiGeometry::max_boards + 1> bank_begin;
  /// A copy of the geometry's table, where a warp's look-ups would touch twenty cache lines.
  std::array<float, ScifiGeometry::half_cells_per_mat> half_cell_u;
};

struct ScifiDecoder : Kernel<DecodeScifi, ScifiScratch> {
  WINNOW_DEVICE Outcome run() const {
    const Outcome outcome =
        check_banks(team, banks, ScifiGeometry::max_boards, [&](int bank) { return check(banks[bank]); });
    if (outcome != Outcome::done) return outcome;
    const auto is_listed = [&](int bank) { return Cabling(banks[bank], *scifi_geometry).has_board(); };
    if (scifi_geometry->has_link_map && banks.size() > 0 && !any_of(team, banks.size(), is_listed)) {
      return Outcome::unfit_geometry;
    }

    const int unpacked = team.scan(
        banks.size(), [&](int bank) { return word_count(banks[bank]); }, scratch.bank_begin);
    if (!words.resize(unpacked)) return Outcome::overflow;
    if (any_share(team, banks.size(), [&](Share bank) { return !unpack(bank); })) return Outcome::damaged_bank;
    if (has_edges()) {
      team.for_each(banks.size(), [&, version = rules_of(banks[0].version())](int bank) {
        read_edges(scratch.bank_begin[bank], scratch.bank_begin[bank + 1], version);
      });
    }
    if ((merge_clusters || has_edges()) && !merge_pairs()) return Outcome::overflow;

    const int count = team.compact_lanes(
        words.size(), [&](Lanes lanes) { return lanes.load(words.word) != no_hit; }, words.listed);
    if (!clusters.resize(count) || !scifi_hits.resize(count + scifi_key::padding)) return Outcome::overflow;
    static_cast<void>(scifi_hits.resize(count));
    team.for_each_lanes(ScifiGeometry::half_cells_per_mat,
                        [&](Lanes cell) { cell.store(scratch.half_cell_u, cell.load(scifi_geometry->half_cell_u)); });
    if (!sort_words()) return Outcome::too_busy;
    team.for_each_lanes(count, [&](Lanes hit) { write_hits(hit); });
    team.for_each(scifi_key::padding, [&](int row) { scifi_hits.key[count + row] = scifi_key::beyond_all; });
    map_dead_boards(
        team, scifi_hits, banks.size(), [&](int bank) { return Cabling(banks[bank], *scifi_geometry).board; },
        scifi_geometry->board_count, [](int /*board*/) { return true; }, [&](int board) { mark_links_dead(board); });
    return Outcome::done;
  }

  WINNOW_DEVICE void mark_links_dead(int board) const {
    using namespace scifi_channel;
    constexpr int half_cells = 2 << sipm_shift;
    const ScifiGeometry& scifi = *scifi_geometry;
    for (int link = 0; link < (scifi.has_link_map ? ScifiGeometry::max_links : scifi.board[board].links); ++link) {
      const int number = scifi.has_link_map ? scifi.link_channel[board][link]
                                            : scifi.board[board].first_channel + (link << sipm_shift);
      if (number == 0) continue;
      const int channel = number - first;
      const ScifiGeometry::Mat& mat = scifi.mat[channel >> mat_shift];
      const auto x0_of = [&](int place) {
        return fma(scifi.half_cell_u[2 * channel % ScifiGeometry::half_cells_per_mat + place], mat.x0_per_u, mat.x0);
      };
      const int zone = channel >> zone_shift;
      mark_dead(scifi_hits, zone / 2, {x0_of(0), x0_of(half_cells - 1)}, {to_float(zone % 2), to_float(zone % 2)});
    }
  }

  WINNOW_DEVICE Outcome check(const RawBank& bank) const {
    if (bank.version() < version_with_pieces || bank.version() > newest_version) return Outcome::unknown_bank_version;
    if ((bank.version() >= first_version_with_link_map) != scifi_geometry->has_link_map) return Outcome::unfit_geometry;
    const bool ends_within_word = bank.count<std::uint16_t>() >= header_words && bank.bytes() % 2 != 0;
    return ends_within_word ? Outcome::damaged_bank : Outcome::done;
  }

  WINNOW_DEVICE int rules_of(int version) const {
    return read_8_as_7 && version == newest_version ? first_version_with_link_map : version;
  }

  WINNOW_DEVICE void lose(Loss loss) const { atomic_or(event.losses, bit_of(loss)); }

  WINNOW_DEVICE bool has_edges() const { return banks.size() > 0 && banks[0].version() >= version_with_edges; }

  /// Lists a bank's words with their whole channels, and tells whether its links can hold them.
  WINNOW_DEVICE bool unpack(Share share) const {
    const RawBank bank = banks[share.list];
    const int begin = scratch.bank_begin[share.list];
    const int count = scratch.bank_begin[share.list + 1] - begin;
    const Cabling cabling(bank, *scifi_geometry);
    if (scifi_geometry->has_link_map) {
      // The real detector has boards and links that read nothing.
      bool has_stray_word = false;
      share.for_each(count, [&](int i) {
        const int word = cabling.has_board() ? cabling.place(bank.word<std::uint16_t>(header_words + i)) : no_hit;
        words.word[begin + i] = word;
        has_stray_word |= word == no_hit;
      });
      // The host counts the boards that are not listed.
      if (has_stray_word && cabling.has_board()) lose(Loss::unconnected_scifi_link);
      return true;
    }
    if (count == 0) return true;
    if (!cabling.has_board()) return false;

    const ScifiGeometry::Board board = scifi_geometry->board[cabling.board];
    if (count > board.links << scifi_channel::sipm_shift) return false;
    const int first_word = board.first_channel << cell_shift;
    const int kept_bits = bank.version() == version_with_pieces ? ~wide_flag : ~0;
    int highest_word = 0;
    share.for_each(count, [&](int i) {
      const int word = bank.word<std::uint16_t>(header_words + i);
      highest_word = max(highest_word, word);
      words.word[begin + i] = first_word + (word & kept_bits);
    });
    return highest_word >> link_shift < board.links;
  }

  /// Turns each pair of edges into one hit, or into the first and last pieces of a long cluster. Words that make no
  /// sense as a pair give no hit.
  WINNOW_DEVICE void read_edges(int begin, int end, int version) const {
    const int opening_half = version == first_version_with_link_map ? 0 : half_cell;
    for (int row = begin; row + 1 < end; ++row) {
      const int first = words.word[row];
      const int last = words.word[row + 1];
      if ((first & wide_flag) == 0 || first == no_hit || first >> link_shift != last >> link_shift) continue;

      words.word[row] = no_hit;
      const int width = cells_between(first, last) + 2;
      const bool opens = (first & half_cell) == opening_half;
      if (opens || width <= 2) words.word[++row] = no_hit;
      if (!opens || width <= 2 || (last & wide_flag) == 0 || (last & opening_half) != 0) {
        lose(Loss::unpaired_scifi_word);
        continue;
      }

      const int whole_pieces = width > 2 * cells_per_piece ? (width - 1) / cells_per_piece : 0;
      words.word[row] = (first & ~half_cell) + (whole_pieces * cells_per_piece + width - 3) * half_cell;
      if (whole_pieces > 0) words.word[row - 1] = first | half_cell | long_cluster_flag;
    }
  }

  /// Replaces each pair of words with one word for each of its hits, and tells whether they fit.
  WINNOW_DEVICE bool merge_pairs() const {
    const int unpacked = words.size();
    const int pairs = find_pairs();
    const int first_kept = has_edges() ? 0 : 1;
    const int added = team.scan(
        pairs, [&](int pair) { return max(middle_pieces(first_of(pair)) - first_kept, 0); }, words.added_begin);
    if (!words.resize(unpacked + added)) return false;

    team.for_each(pairs, [&](int pair) { merge(first_of(pair), first_kept, unpacked + words.added_begin[pair]); });
    return true;
  }

  WINNOW_DEVICE int find_pairs() const {
    const auto could_start_pair = [&, is_flagged = has_edges()](Lanes lanes) {
      const Lanes next{lanes.first + 1, lanes.end + 1};
      const Ints word = lanes.load(words.word);
      return is_flagged ? word >= long_cluster_flag : could_be_pair(word, next.load(words.word));
    };
    const int possible = team.compact_lanes(max(words.size() - 1, 0), could_start_pair, words.listed);

    // Where wide clusters follow one another, every second possibility is the end of one and the start of the next.
    const auto starts_pair = [&](int possibility) {
      int first = possibility;
      while (first > 0 && words.listed[first - 1] + 1 == words.listed[first]) --first;
      return (possibility - first) % 2 == 0;
    };
    return team.compact(possible, starts_pair, words.pair);
  }

  WINNOW_DEVICE int first_of(int pair) const { return words.listed[words.pair[pair]]; }

  WINNOW_DEVICE int middle_pieces(int first) const {
    return (cells_between(words.word[first] & ~long_cluster_flag, words.word[first + 1]) - 1) / cells_per_piece;
  }

  /// Two pieces are one hit at their common centre, which lies half a piece before the second. A longer cluster has
  /// a hit for each piece, in version 5 without the first. Those that the pair has no room for go to `added`.
  WINNOW_DEVICE void merge(int first, int first_kept, int added) const {
    const int first_piece = words.word[first] & ~long_cluster_flag;
    const int middle = middle_pieces(first);
    words.word[first] = middle == 0 ? no_hit : first_piece + first_kept * piece_step;
    words.word[first + 1] -= middle == 0 ? piece_step / 2 : 0;
    for (int piece = first_kept + 1; piece <= middle; ++piece) words.word[added++] = first_piece + piece * piece_step;
  }

  struct Place {
    Floats x0;
    Floats z0;
    Ints key;
  };

  WINNOW_DEVICE Place locate(Ints word) const {
    using namespace scifi_channel;
    const ScifiGeometry& scifi = *scifi_geometry;
    const Ints channel = (word >> cell_shift) - first;
    const Floats u = gather(scratch.half_cell_u, (word >> half_cell_shift) & (ScifiGeometry::half_cells_per_mat - 1));
    const auto [x0, x0_per_u, z0, z0_per_u] = gather_records(scifi.mat, channel >> mat_shift);
    Floats x = fma(u, x0_per_u, x0);
    if (scifi.has_cell_shifts) {
      const Ints both = gather(scifi.cell_shifts, channel >> 1);
      const Ints shift = select((channel & 1) == 0, (both & 0x7FFF) - (both & 0x8000), both >> 16);
      x = fma(to_float(shift) * ScifiGeometry::shift_unit, x0_per_u, x);
    }
    const Ints is_wide = select((word & wide_flag) != 0, Ints{1}, Ints{0});
    return {x, fma(u, z0_per_u, z0), scifi_key::of_hit(channel >> zone_shift, x, is_wide)};
  }

  /// Leaves the words in `clusters.word`, in the order of their keys. Returns false if a bin is too full.
  WINNOW_DEVICE bool sort_words() const {
    const int count = clusters.size();
    team.for_each_lanes(count, [&](Lanes cluster) {
      const Ints word = gather(words.word, cluster.load_or_first(words.listed));
      const Ints key = locate(word).key;
      cluster.store(clusters.word, word);
      cluster.store(clusters.key, key);
      cluster.store(clusters.bin, key >> scifi_key::bin_shift);
    });
    const int fullest_bin =
        team.sort(count, clusters.bin, scifi_zones * XAxis::bins, scifi_hits.bin_begin, clusters.place, words.listed);
    if (fullest_bin > max_hits_in_bin) return false;
    for_each_unrolled(team, count, [&](int cluster) {
      const int place = clusters.place[cluster];
      clusters.binned_word[place] = clusters.word[cluster];
      clusters.binned_key[place] = clusters.key[cluster];
    });
    team.for_each_lanes(count, [&](Lanes row) { row.store(clusters.place, place_within_bin(row)); });
    for_each_unrolled(team, count, [&](int row) { clusters.word[clusters.place[row]] = clusters.binned_word[row]; });
    return true;
  }

  /// A row's place in the order of the keys: it moves past those of its bin that are on its wrong side.
  WINNOW_DEVICE Ints place_within_bin(Lanes row) const {
    const Ints key = row.load(clusters.binned_key);
    const Ints below_bin = (key & -(1 << scifi_key::bin_shift)) - 1;
    const Ints above_bin = below_bin + ((1 << scifi_key::bin_shift) + 1);
    Ints place = row.index();
    for (int step = 1;; ++step) {
      const auto key_at = [&](int shift) {
        const bool is_whole = row.first + shift >= 0 && row.first + shift + lane_count <= row.end;
        if (is_whole) return load_lanes(&clusters.binned_key[row.first + shift]);
        const Ints other = row.index() + shift;
        return select(other >= 0 && other < row.end, gather(clusters.binned_key, clamp(other, 0, row.end - 1)),
                      Ints{shift < 0 ? -1 : scifi_key::beyond_all});
      };
      const Ints before = key_at(-step);
      const Ints after = key_at(step);
      place += one_if(after < key) - one_if(before > key);
      if (!any(row.active() && (before > below_bin || after < above_bin))) return place;
    }
  }

  WINNOW_DEVICE void write_hits(Lanes hit) const {
    const Ints word = hit.load_or_first(clusters.word);
    const Place place = locate(word);
    hit.store(scifi_hits.id, word >> cell_shift | lhcb_id::scifi_tag);
    hit.store(scifi_hits.x0, place.x0);
    hit.store(scifi_hits.z0, place.z0);
    hit.store(scifi_hits.key, place.key);
  }
};

}  // namespace

void DecodeScifi::launch(const Launch& where) const { launch_kernel<ScifiDecoder>(*this, where); }

}  // namespace winnow
