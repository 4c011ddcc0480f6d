#include "device/arrays/codec/chunks.h"
#include "device/backend/team.h"
#include "device/primitives/loops.h"

namespace winnow::codec {
namespace {

struct Scratch {
  CodeLengths lengths;
  /// The tokens in the canonical order of their codes.
  std::array<std::uint8_t, token_count> tokens;
  /// By length: the first code that is longer, pushed to the top of 15 bits, and what turns a code into its place.
  std::array<int, longest_code + 1> limit;
  std::array<int, longest_code + 1> place_less_code;
  std::array<int, max_chunk_runs + 1> run_begin;
};

struct ChunkDecoder {
  const Team& team;
  Scratch& scratch;
  Chunk chunk;
  std::uint32_t* values;
  const std::uint32_t* coded;
  ChunkHeader header = ChunkHeader::unpacked(coded[0]);

  WINNOW_DEVICE bool has_sound_header() const {
    const bool has_book = header.book == ChunkHeader::built_book ? header.book_words <= token_count / 8
                                                                 : header.book < book_count && header.book_words == 0;
    return has_book && header.packed() == coded[0] && header.first_run_word(chunk.runs()) <= chunk.words &&
           max(header.orders[0], max(header.orders[1], header.orders[2])) <= highest_order;
  }

  /// Sets up the decoding tables. Returns false if there are more codes than their bits can tell apart.
  WINNOW_DEVICE bool read_book(const CodeBooks& prebuilt) const {
    team.for_each(token_count, [&](int token) {
      const std::uint32_t built = token / 8 < header.book_words ? coded[2 + token / 8] >> 4 * (token % 8) & 15 : 0;
      scratch.lengths[token] = header.book < book_count ? prebuilt[header.book][token] : built;
    });
    team.once([&] {
      for (int& limit : scratch.limit) limit = 0;
      int place = 0;
      for_each_code(scratch.lengths, [&](int token, int length, int code) {
        scratch.place_less_code[length] = place - code;
        scratch.tokens[place++] = static_cast<std::uint8_t>(token);
        for (int longer = length; longer <= longest_code; ++longer)
          scratch.limit[longer] = (code + 1) << (longest_code - length);
      });
    });
    return scratch.limit[longest_code] <= 1 << longest_code;
  }

  WINNOW_DEVICE bool read_runs() const {
    const auto words_of = [&](int run) {
      return static_cast<int>(coded[header.first_length_word() + run / 2] >> 16 * (run % 2) & 0xFFFF);
    };
    const int first = header.first_run_word(chunk.runs());
    if (first + team.scan(chunk.runs() - 1, words_of, scratch.run_begin) > chunk.words) return false;
    return !any_of(team, chunk.runs(), [&](int run) {
      return !read_run(run, first + scratch.run_begin[run],
                       run + 1 < chunk.runs() ? first + scratch.run_begin[run + 1] : chunk.words);
    });
  }

  /// Decodes one run. Returns false unless its values take exactly the words from `begin` to `end`.
  WINNOW_DEVICE bool read_run(int run, int begin, int end) const {
    int bit = 32 * begin;
    const auto peek = [&](int bits) {
      const auto word = [&](int place) { return std::uint64_t{place < end ? coded[place] : 0}; };
      return static_cast<std::uint32_t>((word(bit / 32) << 32 | word(bit / 32 + 1)) << bit % 32 >> 32 >> (32 - bits));
    };
    for (int i = run * run_values; i < min((run + 1) * run_values, chunk.size()); ++i) {
      const auto ahead = static_cast<int>(peek(longest_code));
      int length = 1;
      WINNOW_UNROLL
      for (int shorter = 1; shorter <= longest_code; ++shorter) length += ahead >= scratch.limit[shorter] ? 1 : 0;
      if (length > longest_code) return false;
      const int token = scratch.tokens[(ahead >> (longest_code - length)) + scratch.place_less_code[length]];
      bit += length;
      values[i] = unfolded(min_size_of(token) + peek(raw_bits_of(token)));
      bit += raw_bits_of(token);
    }
    return (bit + 31) / 32 == end;
  }

  WINNOW_DEVICE void add_up(int axis) const {
    const int stride = chunk.stride(axis);
    const int line = stride * chunk.shape[axis];
    team.for_each(chunk.size() / chunk.shape[axis], [&](int i) {
      const int first = i / stride * line + i % stride;
      for (int place = first + stride; place < first + line; place += stride) values[place] += values[place - stride];
    });
  }
};

struct DecodeChunk {
  ChunkBatch batch;
  Quantiser quantiser;

  WINNOW_DEVICE void operator()(const Team& team, int index, Scratch& scratch) const {
    const std::ptrdiff_t place = index;
    const ChunkDecoder decoder{team, scratch, batch.chunks[index], batch.values + place * max_chunk_values,
                               batch.coded + place * max_chunk_words};
    if (!decoder.has_sound_header() || !decoder.read_book(*batch.books) || !decoder.read_runs()) {
      team.once([&] { batch.chunks[index].words = 0; });
      return;
    }
    for (int axis = 0; axis < 3; ++axis) {
      for (int round = 0; round < decoder.header.orders[axis]; ++round) decoder.add_up(axis);
    }
    team.for_each(decoder.chunk.size(), [out = decoder.values, centre = decoder.coded[1], own = quantiser](int i) {
      out[i] = own.bits_of_number(out[i] + centre);
    });
  }
};

}  // namespace

void decode_chunks(Queue& queue, const ChunkBatch& batch, Quantiser quantiser) {
  launch_teams<Scratch>(queue, batch.count, max_chunk_runs, DecodeChunk{batch, quantiser});
}

}  // namespace winnow::codec
