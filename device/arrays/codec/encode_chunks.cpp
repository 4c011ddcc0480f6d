#include "device/arrays/codec/chunks.h"
#include "device/backend/team.h"
#include "device/primitives/claim.h"
#include "device/primitives/loops.h"

namespace winnow::codec {
namespace {

/// Predictors are compared on so many short stretches of a chunk.
constexpr int samples = 64;
constexpr int sample_values = 32;

struct Scratch {
  std::array<int, token_count> counts;
  std::array<int, token_count> weights;
  CodeLengths lengths;
  /// Each token's code, with room for its raw bits, and the length of both.
  std::array<std::uint64_t, token_count> codes;
  std::array<int, token_count> bits;
  std::array<int, max_chunk_runs + 1> run_begin;
  std::array<std::uint32_t, samples> sample;
  std::uint32_t centre;
};

struct ChunkEncoder {
  const Team& team;
  Scratch& scratch;
  Chunk chunk;
  std::uint32_t* values;
  std::uint32_t* spare;
  std::uint32_t* coded;
  ChunkHeader header{};

  /// Lorenzo's predictor is the difference along each axis in turn. Each is taken as often as it helps.
  WINNOW_DEVICE void predict() {
    find_centre();
    std::uint32_t centre = scratch.centre;
    int cost = sampled_cost([&](int i) { return values[i] - centre; });
    for (int round = 0; round < highest_order; ++round) {
      for (int axis = 2; axis >= 0; --axis) {
        if (chunk.shape[axis] == 1) continue;
        const int stride = chunk.stride(axis);
        const int line = stride * chunk.shape[axis];
        const int trial =
            sampled_cost([&](int i) { return values[i] - (i % line >= stride ? values[i - stride] : centre); });
        if (trial >= cost) continue;
        take_differences(stride, line, centre);
        centre = 0;
        cost = trial;
        ++header.orders[axis];
      }
    }
    team.for_each(chunk.size(), [out = values, centre](int i) { out[i] = folded(out[i] - centre); });
  }

  /// Sets the centre to the median of a few values.
  WINNOW_DEVICE void find_centre() const {
    team.for_each(samples, [&](int i) { scratch.sample[i] = values[i * chunk.size() / samples]; });
    team.for_each(samples, [&](int i) {
      const auto own = static_cast<int>(scratch.sample[i]);
      int rank = 0;
      for (int other = 0; other < samples; ++other) {
        const auto value = static_cast<int>(scratch.sample[other]);
        rank += value < own || (value == own && other < i) ? 1 : 0;
      }
      if (rank == samples / 2) scratch.centre = scratch.sample[i];
    });
  }

  /// Estimates the cost of coding the differences from a sample of them, in about quarters of a bit.
  template <class Difference>
  WINNOW_DEVICE int sampled_cost(Difference&& difference) const {
    const bool takes_all = chunk.size() <= samples * sample_values;
    return sum_of(team, min(chunk.size(), samples * sample_values), [&](int i) {
      const int place =
          takes_all ? i : i / sample_values * (chunk.size() - sample_values) / (samples - 1) + i % sample_values;
      return bits_of(to_float(static_cast<int>(folded(difference(place)) >> 1)) + 1.F) >> 21;
    });
  }

  WINNOW_DEVICE void take_differences(int stride, int line, std::uint32_t centre) {
    const std::uint32_t* const in = values;
    std::uint32_t* const out = spare;
    team.for_each(chunk.size() - stride, [=](int i) { out[i + stride] = in[i + stride] - in[i]; });
    team.for_each(chunk.size() / line * stride, [=](int i) {
      const int first = i / stride * line + i % stride;
      out[first] = in[first] - centre;
    });
    spare = values;
    values = out;
  }

  WINNOW_DEVICE int cost_of(const CodeLengths& lengths) const {
    int bits = 0;
    for (int token = 0; token < token_count; ++token) bits += scratch.counts[token] * lengths[token];
    return bits;
  }

  WINNOW_DEVICE void choose_book(const CodeBooks& prebuilt, Books books) {
    team.for_each(chunk.size(), [in = values, out = spare](int i) { out[i] = token_of(in[i]); });
    fill(team, token_count, scratch.counts, 0);
    team.for_each(chunk.size(), [&, tokens = spare](int i) { atomic_add(scratch.counts[tokens[i]], 1); });

    header.book = argmin(team, book_count, [&](int book) { return to_float(cost_of(prebuilt[book])); });
    if (books != Books::prebuilt) {
      team.once([&] { build_code(scratch.weights = scratch.counts, scratch.lengths); });
      const int words = team.reduce(
          token_count, 0, [&](int token) { return scratch.counts[token] != 0 ? token / 8 + 1 : 0; },
          [](int a, int b) { return max(a, b); });
      if (books == Books::built || cost_of(scratch.lengths) + 32 * words < cost_of(prebuilt[header.book])) {
        header.book = ChunkHeader::built_book;
        header.book_words = words;
      }
    }
    team.once([&] {
      if (header.book != ChunkHeader::built_book) scratch.lengths = prebuilt[header.book];
      for_each_code(scratch.lengths, [&](int token, int length, int code) {
        // Adding a size to this replaces its leading bits by the code.
        scratch.codes[token] = (static_cast<std::uint64_t>(code) << raw_bits_of(token)) - min_size_of(token);
        scratch.bits[token] = length + raw_bits_of(token);
      });
    });
  }

  WINNOW_DEVICE int run_end(int run) const { return min((run + 1) * run_values, chunk.size()); }

  /// Writes the coded chunk, and returns its length in words.
  WINNOW_DEVICE int write() const {
    const auto words_of = [&](int run) {
      int bits = 0;
      for (int i = run * run_values; i < run_end(run); ++i) bits += scratch.bits[spare[i]];
      return (bits + 31) / 32;
    };
    const int first = header.first_run_word(chunk.runs());
    const int words = first + team.scan(chunk.runs(), words_of, scratch.run_begin);
    team.once([&] { write_header(); });
    team.for_each(chunk.runs(), [&](int run) { write_run(run, coded + first + scratch.run_begin[run]); });
    return words;
  }

  WINNOW_DEVICE void write_header() const {
    for (int word = 0; word < header.first_run_word(chunk.runs()); ++word) coded[word] = 0;
    coded[0] = header.packed();
    coded[1] = scratch.centre;
    for (int token = 0; token < 8 * header.book_words; ++token) {
      coded[2 + token / 8] |= std::uint32_t{scratch.lengths[token]} << 4 * (token % 8);
    }
    for (int run = 0; run + 1 < chunk.runs(); ++run) {
      coded[header.first_length_word() + run / 2] |= (scratch.run_begin[run + 1] - scratch.run_begin[run])
                                                     << 16 * (run % 2);
    }
  }

  /// Writes the codes of one run, filling each word from the top.
  WINNOW_DEVICE void write_run(int run, std::uint32_t* out) const {
    std::uint64_t pending = 0;
    int pending_bits = 0;
    const auto append = [&](std::uint64_t code, int bits) {
      pending = pending << bits | code;
      pending_bits += bits;
      if (pending_bits < 32) return;
      pending_bits -= 32;
      *out++ = static_cast<std::uint32_t>(pending >> pending_bits);
    };
    for (int i = run * run_values, end = run_end(run); i < end; ++i) {
      const std::uint64_t code = scratch.codes[spare[i]] + values[i];
      const int bits = scratch.bits[spare[i]];
      if (bits > 32) append(code >> 32, bits - 32);
      append(static_cast<std::uint32_t>(code), min(bits, 32));
    }
    if (pending_bits > 0) append(0, 32 - pending_bits);
  }
};

struct EncodeChunk {
  ChunkBatch batch;
  Quantiser quantiser;
  Books books;

  WINNOW_DEVICE void operator()(const Team& team, int index, Scratch& scratch) const {
    const std::ptrdiff_t place = index;
    ChunkEncoder encoder{team,
                         scratch,
                         batch.chunks[index],
                         batch.values + place * max_chunk_values,
                         batch.spare + place * max_chunk_values,
                         batch.coded + place * max_chunk_words};
    team.for_each(encoder.chunk.size(),
                  [out = encoder.values, own = quantiser](int i) { out[i] = own.number_of(out[i]); });
    encoder.predict();
    encoder.choose_book(*batch.books, books);
    const int words = encoder.write();
    team.once([&] { batch.chunks[index].words = words; });
  }
};

}  // namespace

void encode_chunks(Queue& queue, const ChunkBatch& batch, Quantiser quantiser, Books books) {
  launch_teams<Scratch>(queue, batch.count, max_chunk_runs, EncodeChunk{batch, quantiser, books});
}

}  // namespace winnow::codec
