#include "device/velo/decode_velo.h"

#include "device/event_model/lhcb_id.h"
#include "device/event_model/velo_bank.h"
#include "device/kernel/bank_checks.h"
#include "device/kernel/kernel.h"
#include "device/primitives/bins.h"
#include "device/primitives/loops.h"
#include "device/primitives/serial_sort.h"
#include "device/velo/superpixel.h"
#include "device/velo/turn.h"

namespace winnow {
namespace {

using TurnAxis = VeloHits::TurnAxis;

constexpr int sensors_per_plane = VeloGeometry::sensors / velo_planes;
/// Tracking pairs the hits of a plane with each other. An ordinary plane has 80.
constexpr int most_hits_in_plane = 8192;
/// What a sensor gives in place of its number of clusters.
constexpr int undecodable = -1;

// The fields of a channel ID.
constexpr int id_column_shift = 8;
constexpr int id_sensor_shift = 18;
constexpr int id_row_fraction_flag = 1 << 26;
constexpr int id_column_fraction_flag = 1 << 27;

WINNOW_DEVICE Outcome check(const RawBank& bank) {
  using namespace velo_bank;
  if (bank.version() < oldest_version || bank.version() > version_with_pairs) return Outcome::unknown_bank_version;
  const bool is_whole = bank.version() == version_with_pairs
                            ? bank.bytes() % 4 == 0 && board(bank.source()) < VeloGeometry::sensors / 2
                            : source_id::board(bank.source()) < VeloGeometry::sensors &&
                                  (bank.bytes() == 0 || (bank.count<int>() > 0 && bank.word<int>(0) >= 0 &&
                                                         bank.word<int>(0) < bank.count<int>()));
  return is_whole ? Outcome::done : Outcome::damaged_bank;
}

/// The words of one sensor.
struct Sensor {
  RawBank bank;
  int number;

  WINNOW_DEVICE bool shares_bank() const { return bank.version() == velo_bank::version_with_pairs; }

  template <class Visit>
  WINNOW_DEVICE void for_words(Visit&& visit) const {
    if (!shares_bank()) {
      for (int index = 1, words = word_count(); index <= words; ++index) visit(bank.word<int>(index));
      return;
    }
    const int bit = velo_bank::sensor_bit(bank.type());
    for (int index = 0; index < bank.count<int>(); ++index) {
      if ((bank.word<int>(index) >> bit & 1) == (number & 1)) visit(bank.word<int>(index));
    }
  }

  WINNOW_DEVICE int word_count() const {
    if (!shares_bank()) return bank.count<int>() == 0 ? 0 : bank.word<int>(0);
    int count = 0;
    for (int index = 0, bit = velo_bank::sensor_bit(bank.type()); index < bank.count<int>(); ++index) {
      count += (bank.word<int>(index) >> bit ^ ~number) & 1;
    }
    return count;
  }
};

struct VeloDecoder : Kernel<DecodeVelo> {
  /// The banks of the kind that is decoded.
  struct Chosen {
    const VeloBanks& banks;
    int first;
    int count;
    bool is_retina;

    WINNOW_DEVICE int size() const { return count; }
    WINNOW_DEVICE RawBank operator[](int index) const { return banks[first + index]; }

    WINNOW_DEVICE bool has_pairs() const {
      return count > 0 && banks[first].version() == velo_bank::version_with_pairs;
    }
    WINNOW_DEVICE int sensors() const { return has_pairs() ? 2 * count : count; }
    WINNOW_DEVICE Sensor sensor(int index) const {
      const RawBank bank = banks[first + (has_pairs() ? index / 2 : index)];
      const int board = velo_bank::board(bank.source());
      return {bank, has_pairs() ? 2 * board + index % 2 : board};
    }
  };

  WINNOW_DEVICE Outcome run() const {
    const Chosen chosen = choose_banks();
    const Outcome framing = check_banks(team, chosen, VeloGeometry::sensors, [&](int i) { return check(chosen[i]); });
    if (framing != Outcome::done) return framing;

    const int sensors = chosen.sensors();
    if (!clusters.resize(sensors)) return Outcome::overflow;
    const int rows = team.scan(
        sensors, [&](int i) { return 2 * chosen.sensor(i).word_count(); }, clusters.first_row);
    if (!clusters.resize(rows)) return Outcome::overflow;

    const bool is_damaged = any_of(team, sensors, [&](int i) {
      const int row = clusters.first_row[i];
      clusters.first_hit[i] =
          chosen.is_retina ? read_retina(chosen.sensor(i), row) : list_pieces(chosen.sensor(i), row);
      return clusters.first_hit[i] == undecodable;
    });
    if (is_damaged) return Outcome::damaged_bank;
    if (!chosen.is_retina) cluster_pieces(sensors);

    const int hit_count = team.scan(
        sensors, [&](int i) { return clusters.first_hit[i]; }, clusters.first_hit);
    if (!unsorted.resize(hit_count) || !velo_hits.resize(hit_count)) return Outcome::overflow;
    team.for_each(sensors, [&](int i) { place_clusters(chosen.sensor(i), i); });
    sort_hits();
    const bool is_too_busy = fullest(team, velo_hits.bin_begin, velo_planes, TurnAxis::bins) > most_hits_in_plane;
    return is_too_busy ? Outcome::too_busy : Outcome::done;
  }

  WINNOW_DEVICE Chosen choose_banks() const {
    // The banks are sorted by type, and the Retina's is the highest.
    const int retina = sum_of(team, banks.size(), [&](int i) { return banks[i].type() == bank_type::velo_retina; });
    const int superpixel = banks.size() - retina;
    if (retina > 0 && (prefer_retina || superpixel == 0)) return {banks, superpixel, retina, true};
    return {banks, 0, superpixel, false};
  }

  /// Each word is a centre in fixed point, with the row below the column. Returns the number of clusters.
  WINNOW_DEVICE int read_retina(const Sensor& sensor, int first_row) const {
    constexpr int whole_row_bits = 8;
    constexpr int whole_column_bits = 10;
    const int fraction_bits = sensor.bank.version() == 2 ? 3 : 2;
    const int row_bits = whole_row_bits + fraction_bits;
    int row = first_row;
    int last_column = 0;
    sensor.for_words([&](int word) {
      const int column = word >> row_bits & ((1 << (whole_column_bits + fraction_bits)) - 1);
      last_column = max(last_column, column);
      clusters.column_sum[row] = column;
      clusters.row_sum[row] = word & ((1 << row_bits) - 1);
      clusters.weight[row] = 1 << fraction_bits;
      row += word != 0 ? 1 : 0;  // 0 is padding
    });
    return last_column >> fraction_bits < VeloGeometry::columns ? row - first_row : undecodable;
  }

  /// Cuts the super-pixels into connected pieces, and returns their number.
  WINNOW_DEVICE int list_pieces(const Sensor& sensor, int first_row) const {
    const int end_word = first_row + copy_in_order(sensor, first_row);
    if (end_word == first_row) return 0;
    if (2 * superpixel::column(clusters.superpixel[end_word - 1]) >= VeloGeometry::columns) return undecodable;

    int end_piece = first_row;
    for (int index = first_row; index < end_word; ++index) {
      const int word = clusters.superpixel[index];
      const int first_piece = superpixel::first_piece(word);
      clusters.piece[end_piece] = superpixel::position(word) | first_piece;
      end_piece += first_piece != 0 ? 1 : 0;
      if (first_piece != superpixel::pattern(word)) clusters.piece[end_piece++] = word ^ first_piece;
    }
    return end_piece - first_row;
  }

  /// Copies the super-pixels so that each comes once and in order, as they usually do already. Returns their number.
  WINNOW_DEVICE int copy_in_order(const Sensor& sensor, int first_row) const {
    int* const words = &clusters.superpixel[first_row];
    int count = 0;
    int previous = -1;
    bool is_ordered = true;
    sensor.for_words([&](int word) {
      words[count] = word & superpixel::word_mask;
      is_ordered &= superpixel::position(words[count]) > previous;
      previous = superpixel::position(words[count++]);
    });
    if (is_ordered) return count;

    serial_sort(words, count);
    int last = 0;
    for (int index = 1; index < count; ++index) {
      if (superpixel::position(words[index]) != superpixel::position(words[last])) words[++last] = words[index];
      words[last] |= words[index];
    }
    return last + 1;
  }

  /// Joins all pieces that touch. `first_hit` has each sensor's number of pieces before, and of clusters after.
  WINNOW_DEVICE void cluster_pieces(int sensor_count) const {
    const auto end_of = [&](int sensor) { return clusters.first_row[sensor] + clusters.first_hit[sensor]; };
    team.for_each(sensor_count, [&](int sensor) {
      sweep(clusters.first_row[sensor], end_of(sensor), [&](Lanes row) { link_pieces(row); });
    });
    team.for_each(sensor_count, [&](int sensor) {
      clusters.first_hit[sensor] = sum_clusters(clusters.first_row[sensor], end_of(sensor));
    });
  }

  WINNOW_DEVICE void link_pieces(Lanes row) const {
    const Ints piece = row.load(clusters.piece);
    Ints parent = row.index();
    Ints neighbours = 0;
    for (Lanes next{row.first + 1, row.end}; next.first < next.end; ++next.first) {
      const Ints later = next.load(clusters.piece);
      const Mask is_near = next.active() && later < superpixel::end_of_neighbours(piece);
      if (!any(is_near)) break;
      const Mask touches = is_near && superpixel::touch(piece, later);
      parent = select(touches, next.index(), parent);
      neighbours += select(touches, Ints{1}, Ints{0});
    }
    const superpixel::Sums sums = superpixel::sums(piece);
    row.store(clusters.parent, parent);
    row.store(clusters.neighbours, neighbours);
    row.store(clusters.weight, sums.pixels);
    row.store(clusters.column_sum, sums.columns);
    row.store(clusters.row_sum, sums.rows);
  }

  /// Each piece hands its sums on to its parent, and those without one move to the front. Returns their number.
  WINNOW_DEVICE int sum_clusters(int first_row, int end_row) const {
    int cluster = first_row;
    for (int row = first_row; row < end_row; ++row) {
      if (clusters.neighbours[row] > 1) join_neighbours(row, end_row);
      const int parent = clusters.parent[row];
      const auto hand_on = [&](Column<int>& sums) {
        const int sum = sums[row];
        sums[parent] += sum;
        sums[cluster] = sum;
      };
      hand_on(clusters.weight);
      hand_on(clusters.column_sum);
      hand_on(clusters.row_sum);
      cluster += parent == row ? 1 : 0;
    }
    return cluster - first_row;
  }

  WINNOW_DEVICE void join_neighbours(int row, int end_row) const {
    const int piece = clusters.piece[row];
    for (int later = row + 1; later < end_row && clusters.piece[later] < superpixel::end_of_neighbours(piece);
         ++later) {
      if (!superpixel::touch(piece, clusters.piece[later])) continue;
      const int ours = root_of(row);
      const int theirs = root_of(later);
      clusters.parent[min(ours, theirs)] = max(ours, theirs);
    }
  }

  WINNOW_DEVICE int root_of(int row) const {
    while (clusters.parent[row] != row) row = clusters.parent[row] = clusters.parent[clusters.parent[row]];
    return row;
  }

  /// Gives one sensor's clusters their IDs and positions.
  WINNOW_DEVICE void place_clusters(const Sensor& read, int index) const {
    const VeloGeometry& velo = conditions.velo;
    const VeloGeometry::Sensor& sensor = velo.sensor[read.number];
    const bool flags_fractions = read.bank.type() == bank_type::velo_retina && read.bank.version() > 2;
    const int shift = clusters.first_row[index] - clusters.first_hit[index];

    sweep(clusters.first_hit[index], clusters.first_hit[index + 1], [&](Lanes hit) {
      const Lanes cluster{hit.first + shift, hit.end + shift};
      const Floats weight = to_float(max(cluster.load(clusters.weight), 1));
      const Floats column = to_float(cluster.load(clusters.column_sum)) / weight;
      const Floats row = to_float(cluster.load(clusters.row_sum)) / weight;
      const Ints whole_column = to_int(column);
      const Ints whole_row = to_int(row);

      Ints id = lhcb_id::velo_tag | read.number << id_sensor_shift | whole_column << id_column_shift | whole_row;
      if (flags_fractions) {
        id = select(column != to_float(whole_column), id | id_column_fraction_flag, id);
        id = select(row != to_float(whole_row), id | id_row_fraction_flag, id);
      }

      const Floats u = fma(column - to_float(whole_column), gather(velo.column_pitch, whole_column),
                           gather(velo.column_u, whole_column));
      const Floats v = (row + 0.5F) * VeloGeometry::row_pitch;
      const auto global = [&](int axis) {
        return fma(u, sensor.along_u[axis], fma(v, sensor.along_v[axis], sensor.origin[axis]));
      };
      const Floats turn = turn_of(global(0) - conditions.beamline.x, global(1) - conditions.beamline.y);
      hit.store(unsorted.id, id);
      hit.store(unsorted.x, global(0));
      hit.store(unsorted.y, global(1));
      hit.store(unsorted.z, global(2));
      hit.store(unsorted.turn, turn);
      hit.store(unsorted.bin, read.number / sensors_per_plane * TurnAxis::bins + bin_of<TurnAxis>(turn));
    });
  }

  WINNOW_DEVICE void sort_hits() const {
    team.sort(unsorted.size(), unsorted.bin, velo_planes * TurnAxis::bins, velo_hits.bin_begin, unsorted.place,
              unsorted.spare);
    team.for_each(unsorted.size(), [&](int hit) {
      const int place = unsorted.place[hit];
      velo_hits.id[place] = unsorted.id[hit];
      velo_hits.point[place] = {unsorted.x[hit], unsorted.y[hit], unsorted.z[hit], unsorted.turn[hit]};
    });
  }
};

}  // namespace

void DecodeVelo::launch(const Launch& where) const { launch_kernel<VeloDecoder>(*this, where); }

}  // namespace winnow
