// The HltSelReports bank: the lines that fired, with their candidates down to the hits.
#pragma once

#include <algorithm>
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
  static constexpr std::size_t max_photons = 1000;
  static constexpr std::size_t max_extras = 30'000;
  static constexpr std::size_t max_extras_per_object = 255;

  /// A reference to an entry of `vertices`, `tracks` or `photons`.
  struct Part {
    enum Kind { vertex, track, photon };

    Kind kind;
    int index;

    bool operator==(const Part&) const = default;
  };

  /// Quantities that a line has cut on, by their keys in the table of names.
  using Extras = std::vector<std::pair<std::uint16_t, float>>;

  struct Line {
    int id;
    std::vector<Part> candidates;
    Extras extras;

    bool operator==(const Line&) const = default;
  };

  struct Vertex {
    std::array<float, 4> values;  // x, y, z and χ², or zeros for a candidate without a fit
    std::vector<Part> parts;
    Extras extras;

    bool operator==(const Vertex&) const = default;
  };

  struct Track {
    std::array<float, 8> values;  // z, x, y, tx, ty, q/p, χ²/ndf and ndf
    std::vector<std::uint32_t> lhcb_ids;
    Extras extras;

    bool operator==(const Track&) const = default;
  };

  struct Photon {
    std::array<float, 4> values;  // the energy, and x, y and z at the ECAL
    Extras extras;

    bool operator==(const Photon&) const = default;
  };

  std::vector<Line> lines;
  std::vector<Vertex> vertices;
  std::vector<Track> tracks;
  std::vector<Photon> photons;

  std::size_t object_count() const { return lines.size() + vertices.size() + tracks.size() + photons.size(); }
  /// Calls `visit` with each object, in the order of their numbers in the bank.
  template <class Report, class Visit>
  static void for_each_object(Report& report, Visit visit) {
    std::ranges::for_each(report.lines, visit);
    std::ranges::for_each(report.vertices, visit);
    std::ranges::for_each(report.tracks, visit);
    std::ranges::for_each(report.photons, visit);
  }

  bool operator==(const SelectionReport&) const = default;
};

/// The encoded words, which may be too many for one bank.
std::vector<std::uint32_t> encode_selection_report(const SelectionReport& report);

/// Decodes the event's HltSelReports banks. Objects of other classes than these four are left out. Throws
/// std::runtime_error.
SelectionReport decode_selection_report(RawEvent event);

}  // namespace winnow
