// The HltSelReports bank: the lines that fired, with their candidates down to the hits.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "host/banks/bank.h"

namespace winnow {

struct SelectionReport {
  /// Limits that keep every count in the bank within its 16 bits.
  static constexpr std::size_t max_candidates_per_line = 250;
  static constexpr std::size_t max_vertices = 5000;
  static constexpr std::size_t max_tracks = 1500;

  /// A reference to an entry of `vertices` or of `tracks`.
  struct Part {
    bool is_vertex;
    int index;

    bool operator==(const Part&) const = default;
  };

  struct Line {
    int id;
    std::vector<Part> candidates;

    bool operator==(const Line&) const = default;
  };

  struct Vertex {
    std::array<float, 4> values;  // x, y, z and χ², or zeros for a combination without a fit
    std::vector<Part> parts;

    bool operator==(const Vertex&) const = default;
  };

  struct Track {
    std::array<float, 8> values;  // z, x, y, tx, ty, q/p, χ²/ndf and ndf
    std::vector<std::uint32_t> lhcb_ids;

    bool operator==(const Track&) const = default;
  };

  std::vector<Line> lines;
  std::vector<Vertex> vertices;
  std::vector<Track> tracks;

  bool operator==(const SelectionReport&) const = default;
};

/// The encoded words, which may be too many for one bank.
std::vector<std::uint32_t> encode_selection_report(const SelectionReport& report);

/// Decodes the event's HltSelReports banks. Objects other than lines, vertices and tracks are left out. Throws
/// std::runtime_error.
SelectionReport decode_selection_report(RawEvent event);

}  // namespace winnow
