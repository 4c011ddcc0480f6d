// The parts of the trackers that move as one piece.
#pragma once

#include <array>
#include <compare>
#include <string>
#include <string_view>
#include <vector>

#include "device/event_model/detector.h"

namespace winnow {

/// Within a detector, the larger kinds come first.
enum class ElementKind {
  velo_half,
  velo_module,
  ut_half,
  ut_station,
  ut_layer,
  ut_stave,
  ut_sector,
  scifi_half,
  scifi_station,
  scifi_layer,
  scifi_module
};
inline constexpr std::array<std::string_view, 11> element_kind_names{
    "velo_half", "velo_module", "ut_half",       "ut_station",  "ut_layer",    "ut_stave",
    "ut_sector", "scifi_half",  "scifi_station", "scifi_layer", "scifi_module"};

/// Half 0 is that at x < 0. Staves and sectors count through the whole UT, layer by layer from −x to +x. A SciFi module
/// is the upper or lower four mats of one, and its number is that of its first mat over four, so some numbers are
/// unused.
struct Element {
  ElementKind kind;
  int number;

  auto operator<=>(const Element&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// All that exist, in order.
std::vector<Element> elements_of(ElementKind kind);

/// The smallest pieces that the geometry files place, which are sensors, sectors or mats, by their numbers there.
std::vector<int> tiles_of(Element element);

/// Whether all of `part` lies in `whole`.
bool contains(Element whole, Element part);

/// velo, ut or scifi.
Detector detector_of(ElementKind kind);

/// Such as "velo_module 23".
std::string name_of(Element element);

}  // namespace winnow
