#include "device/velo/decode_velo.h"

#include "device/event_model/banks/velo_bank.h"
#include "device/event_model/lhcb_id.h"
#include "device/kernel/bank_checks.h"
#include "device/kernel/kernel.h"
#include "device/primitives/bins.h"
#include "device/primitives/serial_sort.h"
#include "device/primitives/shares.h"
#include "device/velo/dead_sensors.h"
#include "device/velo/pseudo_phi.h"
#include "device/velo/superpixel.h"

namespace winnow {
namespace {

using PseudoPhiAxis = VeloHits::PseudoPhiAxis;

constexpr int sensors_per_plane = DeadSensors::per_plane;
/// A fuller event is too busy, since tracking grows with the square of these. An ordinary one has 2200 hits, 80 in a
/// plane.
constexpr int max_hits = 32768;
constexpr int max_hits_in_plane = 3072;
/// What a damaged sensor gives in place of its number of clusters.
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

  /// The number of words in the sensor's bank, some of which may belong to the other sensor of a pair.
  WINNOW_DEVICE int word_count() const {
    return shares_bank() || bank.count<int>() == 0 ? bank.count<int>() : bank.word<int>(0);
  }
  WINNOW_DEVICE int word(int index) const { return bank.word<int>(shares_bank() ? index : index + 1); }
  WINNOW_DEVICE bool owns(int word) const {
    return !shares_bank() || (word >> velo_bank::sensor_bit(bank.type()) & 1) == (number & 1);
  }

  WINNOW_DEVICE int own_word_count() const {
    if (!shares_bank()) return word_count();
    int count = 0;
    for (int index = 0; index < word_count(); ++index) count += owns(word(index)) ? 1 : 0;
    return count;
  }
};

/// A Retina word is a centre in fixed point, with the row below the column. 0 is padding.
struct RetinaFormat {
  static constexpr int whole_row_bits = 8;
  static constexpr int whole_column_bits = 10;

  int fraction_bits;

  WINNOW_DEVICE explicit RetinaFormat(const RawBank& bank) : fraction_bits(bank.version() == 2 ? 3 : 2) {}

  template <class Word>
  WINNOW_DEVICE Word column(Word word) const {
    return word >> (whole_row_bits + fraction_bits) & ((1 << (whole_column_bits + fraction_bits)) - 1);
  }
  WINNOW_DEVICE Ints row(Ints word) const { return word & ((1 << (whole_row_bits + fraction_bits)) - 1); }
  /// The size of the lowest bit of a centre, in pixels.
  WINNOW_DEVICE float unit() const { return 1 / to_float(1 << fraction_bits); }
};

/// The centres of clusters on their sensor, in pixels.
struct Centres {
  Floats column;
  Floats row;
};

/// Copies of the geometry's tables, where a warp's look-ups would touch many cache lines.
struct VeloScratch {
  std::array<float, VeloGeometry::columns> column_u;
  std::array<float, VeloGeometry::columns> column_pitch;
};

struct VeloDecoder : Kernel<DecodeVelo, VeloScratch> {
  /// The banks of the kind that is decoded.
  struct Chosen {
    VeloBanks banks;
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
    const auto rows_for = [&](int i) {
      return chosen.is_retina ? chosen.sensor(i).word_count() : 2 * chosen.sensor(i).own_word_count();
    };
    if (!clusters.resize(team.scan(sensors, rows_for, clusters.first_row))) return Outcome::overflow;
    if (!(chosen.is_retina ? read_retina(chosen) : cluster_superpixels(chosen))) return Outcome::damaged_bank;

    const int hit_count = team.scan(
        sensors, [&](int i) { return clusters.first_hit[i]; }, clusters.first_hit);
    if (hit_count > max_hits) return Outcome::too_busy;
    if (!unsorted.resize(hit_count) || !velo_hits.resize(hit_count)) return Outcome::overflow;
    team.for_each_lanes(VeloGeometry::columns, [&](Lanes column) {
      column.store(scratch.column_u, column.load(velo_geometry->column_u));
      column.store(scratch.column_pitch, column.load(velo_geometry->column_pitch));
    });
    for_each_share(team, sensors, [&](Share share) { place_clusters(chosen, share); });
    find_dead_sensors(chosen);
    const bool is_too_busy = sort_hits() > max_hits_in_phi_bin ||
                             fullest(team, velo_hits.bin_begin, velo_planes, PseudoPhiAxis::bins) > max_hits_in_plane;
    return is_too_busy ? Outcome::too_busy : Outcome::done;
  }

  WINNOW_DEVICE Chosen choose_banks() const {
    // The banks are sorted by type, and the Retina's is the highest.
    const int retina = sum_of(team, banks.size(), [&](int i) { return banks[i].type() == bank_type::velo_retina; });
    const int superpixel = banks.size() - retina;
    if (retina > 0 && (prefer_retina || superpixel == 0)) return {banks, superpixel, retina, true};
    return {banks, 0, superpixel, false};
  }

  /// Reads the Retina clusters, and leaves each sensor's number of them in `first_hit`. Returns false for damage.
  WINNOW_DEVICE bool read_retina(const Chosen& chosen) const {
    fill(team, chosen.sensors(), clusters.first_hit, 0);
    const bool is_damaged = any_share(team, chosen.sensors(), [&](Share share) {
      const Sensor sensor = chosen.sensor(share.list);
      const RetinaFormat format(sensor.bank);
      const int first_row = clusters.first_row[share.list];
      int count = 0;
      int last_column = 0;
      share.for_each(sensor.word_count(), [&](int index) {
        const int word = sensor.word(index);
        const int own = sensor.owns(word) ? word : 0;
        clusters.word[first_row + index] = own;
        count += own != 0 ? 1 : 0;
        last_column = max(last_column, format.column(own));
      });
      atomic_add(clusters.first_hit[share.list], count);
      return last_column >> format.fraction_bits >= VeloGeometry::columns;
    });
    team.compact_lanes(
        clusters.size(), [&](Lanes row) { return row.load(clusters.word) != 0; }, clusters.piece);
    return !is_damaged;
  }

  WINNOW_DEVICE bool cluster_superpixels(const Chosen& chosen) const {
    const bool is_damaged = any_of(team, chosen.sensors(), [&](int i) {
      clusters.first_hit[i] = list_pieces(chosen.sensor(i), clusters.first_row[i]);
      return clusters.first_hit[i] == undecodable;
    });
    if (!is_damaged) cluster_pieces(chosen.sensors());
    return !is_damaged;
  }

  /// Most sensors have their super-pixels in order, with one piece in each. Copies them, and tells whether that is so.
  WINNOW_DEVICE bool copy_plain_pieces(const Sensor& sensor, int first_row) const {
    if (sensor.shares_bank()) return false;
    Mask is_plain = true;
    sweep(first_row, first_row + sensor.word_count(), [&](Lanes row) {
      const Ints index = min(row.index(), Ints{row.end - 1}) - first_row;
      const Ints word = gather(sensor.bank.words(), index + 1) & superpixel::word_mask;
      const Ints before = gather(sensor.bank.words(), index) & superpixel::word_mask;
      row.store(clusters.piece, word);
      is_plain = is_plain && superpixel::is_one_piece(word) && (index == 0 || before < superpixel::position(word)) &&
                 superpixel::column(word) < VeloGeometry::columns / 2;
    });
    return all(is_plain);
  }

  /// Cuts the super-pixels into connected pieces, and returns their number.
  WINNOW_DEVICE int list_pieces(const Sensor& sensor, int first_row) const {
    if (copy_plain_pieces(sensor, first_row)) return sensor.word_count();
    const int end_word = first_row + copy_in_order(sensor, first_row);
    if (end_word == first_row) return 0;
    if (2 * superpixel::column(clusters.word[end_word - 1]) >= VeloGeometry::columns) return undecodable;

    int end_piece = first_row;
    for (int index = first_row; index < end_word; ++index) {
      const int word = clusters.word[index];
      const int first_piece = superpixel::first_piece(word);
      clusters.piece[end_piece] = superpixel::position(word) | first_piece;
      end_piece += first_piece != 0 ? 1 : 0;
      if (first_piece != superpixel::pattern(word)) clusters.piece[end_piece++] = word ^ first_piece;
    }
    return end_piece - first_row;
  }

  /// Copies the super-pixels so that each comes once and in order, as they usually do already. Returns their number.
  WINNOW_DEVICE int copy_in_order(const Sensor& sensor, int first_row) const {
    int* const words = &clusters.word[first_row];
    int count = 0;
    int previous = -1;
    bool is_ordered = true;
    for (int index = 0, end = sensor.word_count(); index < end; ++index) {
      const int word = sensor.word(index);
      if (!sensor.owns(word)) continue;
      words[count] = word & superpixel::word_mask;
      is_ordered &= superpixel::position(words[count]) > previous;
      previous = superpixel::position(words[count++]);
    }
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
    for_each_share(team, sensor_count, [&](Share sensor) {
      sensor.sweep(clusters.first_row[sensor.list], end_of(sensor.list), [&](Lanes row) { link_pieces(row); });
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

  WINNOW_DEVICE Centres retina_centres(RetinaFormat format, Lanes hit) const {
    const Ints word = gather_nearby(clusters.word, hit.load_or_first(clusters.piece));
    return {to_float(format.column(word)) * format.unit(), to_float(format.row(word)) * format.unit()};
  }

  WINNOW_DEVICE Centres pixel_centres(Lanes cluster) const {
    const Floats weight = to_float(max(cluster.load(clusters.weight), 1));
    return {to_float(cluster.load(clusters.column_sum)) / weight, to_float(cluster.load(clusters.row_sum)) / weight};
  }

  /// Gives one sensor's clusters their IDs and positions.
  WINNOW_DEVICE void place_clusters(const Chosen& chosen, Share share) const {
    const int index = share.list;
    const Sensor read = chosen.sensor(index);
    const RetinaFormat format(read.bank);
    const VeloGeometry::Sensor sensor = velo_geometry->sensor[read.number];
    const Beamline beam = *beamline;
    const bool flags_fractions = read.bank.type() == bank_type::velo_retina && read.bank.version() > 2;
    const int shift = clusters.first_row[index] - clusters.first_hit[index];

    share.sweep(clusters.first_hit[index], clusters.first_hit[index + 1], [&](Lanes hit) {
      const auto [column, row] =
          chosen.is_retina ? retina_centres(format, hit) : pixel_centres({hit.first + shift, hit.end + shift});
      const Ints whole_column = to_int(column);
      const Ints whole_row = to_int(row);

      Ints id = lhcb_id::velo_tag | read.number << id_sensor_shift | whole_column << id_column_shift | whole_row;
      if (flags_fractions) {
        id = select(column != to_float(whole_column), id | id_column_fraction_flag, id);
        id = select(row != to_float(whole_row), id | id_row_fraction_flag, id);
      }

      const Floats u = fma(column - to_float(whole_column), gather(scratch.column_pitch, whole_column),
                           gather(scratch.column_u, whole_column));
      const Floats v = (row + 0.5F) * VeloGeometry::row_pitch;
      const auto global = [&](int axis) {
        return fma(u, sensor.along_u[axis], fma(v, sensor.along_v[axis], sensor.origin[axis]));
      };
      const Floats pseudo_phi = pseudo_phi_of(global(0) - beam.x, global(1) - beam.y);
      hit.store(unsorted.id, id);
      hit.store(unsorted.x, global(0));
      hit.store(unsorted.y, global(1));
      hit.store(unsorted.z, global(2));
      hit.store(unsorted.pseudo_phi, pseudo_phi);
      hit.store(unsorted.bin,
                read.number / sensors_per_plane * PseudoPhiAxis::bins + bin_of<PseudoPhiAxis>(pseudo_phi));
    });
  }

  /// A sensor sends a bank even when it has no hits, so one without a bank is dead. The geometry's mask does not say
  /// which module of a plane is out: it is the one without hits, or else both.
  WINNOW_DEVICE void find_dead_sensors(const Chosen& chosen) const {
    constexpr int whole_plane = (1 << sensors_per_plane) - 1;
    Column<int>& dead = velo_hits.dead_sensors;
    fill(team, velo_planes, dead, 0);
    if (chosen.sensors() == VeloGeometry::sensors && velo_geometry->masked_planes == 0) {
      team.once([&] { velo_hits.planes_with_dead_sensors[0] = 0; });
      return;
    }
    // Each plane first gets a bit for each sensor that sent a bank, and above those one for each that has hits.
    team.for_each(chosen.sensors(), [&](int index) {
      const int sensor = chosen.sensor(index).number;
      const bool has_hits = clusters.first_hit[index + 1] > clusters.first_hit[index];
      set_bits(dead[sensor / sensors_per_plane], (has_hits ? 1U | 1U << sensors_per_plane : 1U)
                                                     << sensor % sensors_per_plane);
    });
    const int planes = sum_of(team, velo_planes, [&](int plane) {
      const bool is_masked = (velo_geometry->masked_planes >> plane & 1) != 0;
      int without_hits = 0;
      for (int module = DeadSensors::whole_module; module < whole_plane; module <<= VeloGeometry::sensors_per_module)
        without_hits |= (dead[plane] >> sensors_per_plane & module) == 0 ? module : 0;
      const int masked = without_hits != 0 ? without_hits : whole_plane;
      dead[plane] = (~dead[plane] & whole_plane) | (is_masked ? masked : 0);
      return dead[plane] != 0 ? 1 << plane : 0;
    });
    team.once([&] { velo_hits.planes_with_dead_sensors[0] = planes; });
  }

  /// Sorts the hits by plane and azimuth, and returns the number in the fullest bin.
  WINNOW_DEVICE int sort_hits() const {
    const int fullest_bin = team.sort(unsorted.size(), unsorted.bin, velo_planes * PseudoPhiAxis::bins,
                                      velo_hits.bin_begin, unsorted.place, unsorted.spare);
    for_each_unrolled(team, unsorted.size(), [&](int hit) {
      const int place = unsorted.place[hit];
      velo_hits.id[place] = unsorted.id[hit];
      store_record(velo_hits.point[place],
                   {unsorted.x[hit], unsorted.y[hit], unsorted.z[hit], unsorted.pseudo_phi[hit]});
    });
    return fullest_bin;
  }
};

}  // namespace

void DecodeVelo::launch(const Launch& where) const { launch_kernel<VeloDecoder>(*this, where); }

}  // namespace winnow
