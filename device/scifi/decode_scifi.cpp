#include "device/scifi/decode_scifi.h"

#include "device/event_model/lhcb_id.h"
#include "device/event_model/scifi_bank.h"
#include "device/kernel/bank_checks.h"
#include "device/kernel/kernel.h"
#include "device/primitives/bins.h"
#include "device/primitives/loops.h"

namespace winnow {
namespace {

using namespace scifi_bank;
using XAxis = ScifiHits::XAxis;

constexpr int cells_per_piece = 4;
constexpr int piece_step = cells_per_piece << cell_shift;
constexpr int no_hit = -1;

WINNOW_DEVICE Outcome check(const RawBank& bank) {
  if (bank.version() != version_with_pieces && bank.version() != version_with_pairs) {
    return Outcome::unknown_bank_version;
  }
  const bool ends_within_word = bank.count<std::uint16_t>() >= header_words && bank.bytes() % 2 != 0;
  return ends_within_word ? Outcome::damaged_bank : Outcome::done;
}

template <class Word>
WINNOW_DEVICE Word cells_between(Word first, Word second) {
  return (second >> cell_shift) - (first >> cell_shift);
}

/// The first and last pieces are never closer than two cells. That also bounds a chain of possible pairs.
WINNOW_DEVICE Mask could_be_pair(Ints first, Ints second) {
  return (first & second & wide_flag) == wide_flag && (first >> link_shift) == (second >> link_shift) &&
         cells_between(first, second) > 1;
}

struct ScifiScratch {
  std::array<int, ScifiGeometry::max_boards + 1> bank_begin;
};

struct ScifiDecoder : Kernel<DecodeScifi, ScifiScratch> {
  static constexpr int team_size = 256;

  WINNOW_DEVICE Outcome run() const {
    const Outcome outcome =
        check_banks(team, banks, ScifiGeometry::max_boards, [&](int bank) { return check(banks[bank]); });
    if (outcome != Outcome::done) return outcome;

    const int unpacked = team.scan(
        banks.size(), [&](int bank) { return word_count(banks[bank]); }, scratch.bank_begin);
    if (!words.resize(unpacked)) return Outcome::overflow;
    if (any_of(team, banks.size(), [&](int bank) { return !unpack(bank); })) return Outcome::damaged_bank;
    if (merge_clusters && !merge_pairs()) return Outcome::overflow;

    const int count = team.compact_lanes(
        words.size(), [&](Lanes lanes) { return lanes.load(words.word) != no_hit; }, words.listed);
    if (!clusters.resize(count) || !scifi_hits.resize(count)) return Outcome::overflow;

    team.for_each(count, [&](int cluster) { locate(cluster); });
    team.for_each_lanes(count, [&](Lanes lanes) { name_and_bin(lanes); });
    team.sort(count, clusters.bin, scifi_zones * XAxis::bins, scifi_hits.bin_begin, clusters.place, words.listed);
    team.for_each(count, [&](int cluster) { write_hit(cluster); });
    return Outcome::done;
  }

  /// Lists a bank's words, and tells whether all their links exist. It adds the board's first channel, so that a word
  /// holds a whole channel above the half cell and the flag.
  WINNOW_DEVICE bool unpack(int index) const {
    const RawBank bank = banks[index];
    const int begin = scratch.bank_begin[index];
    const int count = scratch.bank_begin[index + 1] - begin;
    if (count == 0) return true;
    if (bank.source() >= ScifiGeometry::max_boards) return false;

    const ScifiGeometry::Board board = conditions.scifi.board[bank.source()];
    const int first_word = board.first_channel << cell_shift;
    const int kept_bits = bank.version() == version_with_pairs ? ~0 : ~wide_flag;
    int highest_word = 0;
    for (int i = 0; i < count; ++i) {
      const int word = bank.word<std::uint16_t>(header_words + i);
      highest_word = max(highest_word, word);
      words.word[begin + i] = first_word + (word & kept_bits);
    }
    return highest_word >> link_shift < board.links;
  }

  /// Replaces each pair of words with one word for each of its hits, and tells whether they fit.
  WINNOW_DEVICE bool merge_pairs() const {
    const int unpacked = words.size();
    const int pairs = find_pairs();
    const int added = team.scan(
        pairs, [&](int pair) { return max(middle_pieces(first_of(pair)) - 1, 0); }, words.added_begin);
    if (!words.resize(unpacked + added)) return false;

    team.for_each(pairs, [&](int pair) { merge(first_of(pair), unpacked + words.added_begin[pair]); });
    return true;
  }

  WINNOW_DEVICE int find_pairs() const {
    const auto could_start_pair = [&](Lanes lanes) {
      const Lanes next{lanes.first + 1, lanes.end + 1};
      return could_be_pair(lanes.load(words.word), next.load(words.word));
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
    return (cells_between(words.word[first], words.word[first + 1]) - 1) / cells_per_piece;
  }

  /// Two pieces are one hit at their common centre, which lies half a piece before the second. A longer cluster has
  /// a hit for each piece but the first; those that the pair has no room for go to `added`.
  WINNOW_DEVICE void merge(int first, int added) const {
    const int first_piece = words.word[first];
    const int middle = middle_pieces(first);
    words.word[first] = middle == 0 ? no_hit : first_piece + piece_step;
    words.word[first + 1] -= middle == 0 ? piece_step / 2 : 0;
    for (int piece = 2; piece <= middle; ++piece) words.word[added++] = first_piece + piece * piece_step;
  }

  /// Leaves the word in place of the ID.
  WINNOW_DEVICE void locate(int cluster) const {
    using namespace scifi_channel;
    const int word = words.word[words.listed[cluster]];
    const std::size_t half_cell = static_cast<std::size_t>(word) >> half_cell_shift;
    const ScifiGeometry::Mat& mat =
        conditions.scifi.mat[half_cell / ScifiGeometry::half_cells_per_mat - (first >> mat_shift)];
    const float u = conditions.scifi.half_cell_u[half_cell % ScifiGeometry::half_cells_per_mat];
    clusters.id[cluster] = word;
    clusters.x0[cluster] = fma(u, mat.x0_per_u, mat.x0);
    clusters.z0[cluster] = fma(u, mat.z0_per_u, mat.z0);
  }

  WINNOW_DEVICE void name_and_bin(Lanes lanes) const {
    const Ints channel = lanes.load(clusters.id) >> cell_shift;
    const Ints zone = (channel - scifi_channel::first) >> scifi_channel::zone_shift;
    const Mask is_wide = (lanes.load(clusters.id) & wide_flag) != 0;
    lanes.store(clusters.excess_variance, select(is_wide, Floats{ScifiHits::wide_variance}, Floats{0.F}));
    lanes.store(clusters.id, channel | lhcb_id::scifi_tag);
    lanes.store(clusters.bin, zone * XAxis::bins + bin_of<XAxis>(lanes.load(clusters.x0)));
  }

  WINNOW_DEVICE void write_hit(int cluster) const {
    const int hit = clusters.place[cluster];
    scifi_hits.id[hit] = clusters.id[cluster];
    scifi_hits.x0[hit] = clusters.x0[cluster];
    scifi_hits.z0[hit] = clusters.z0[cluster];
    scifi_hits.excess_variance[hit] = clusters.excess_variance[cluster];
  }
};

}  // namespace

void DecodeScifi::launch(const Launch& where) const { launch_kernel<ScifiDecoder>(*this, where); }

}  // namespace winnow
