#include "input/simulation/imperfections/imperfections.h"

#include <nlohmann/json.hpp>

#include "host/geometry/read_velo.h"
#include "host/mdf/mdf_format.h"

namespace winnow {
namespace {

// The responses look this far for the element that a particle crosses.
constexpr double max_shift = 10 * mm;
constexpr double max_turn = 0.01;  // rad

constexpr std::array<std::string_view, 4> beam_names{"x", "y", "tx", "ty"};

template <std::size_t Count>
std::array<double, Count> draw_amounts(const std::vector<std::optional<Amount>>& amounts, Random& random) {
  std::array<double, Count> values{};
  for (std::size_t i = 0; i < Count; ++i) values[i] = amounts[i].value_or(Amount{}).draw(random);
  return values;
}

void add_movements(const std::string& text, const ReadoutFaults::RandomSource& random_for, Movements& movements) {
  const Specification given("move", text, 3, 3, "scifi_module:all:x=~0.6,rz=0.0002");
  const int place = given.kind(element_kind_names);
  const auto kind = static_cast<ElementKind>(place);
  const auto amounts =
      given.amounts(2, movement_names, std::array{max_shift, max_shift, max_shift, max_turn, max_turn, max_turn});
  PartNumbers numbers;
  for (const Element element : elements_of(kind)) numbers.groups.push_back(element.number);
  Random random = random_for(element_kind_names.at(place));
  for (const int number : given.parts(numbers, random)) {
    Movement& sum = movements[{kind, number}];
    std::ranges::transform(sum, draw_amounts<movement_names.size()>(amounts, random), sum.begin(), std::plus{});
  }
}

template <std::size_t Count>
nlohmann::ordered_json by_name(const std::array<std::string_view, Count>& names,
                               const std::array<double, Count>& values) {
  nlohmann::ordered_json object;
  for (std::size_t i = 0; i < Count; ++i) object[std::string(names[i])] = values[i];
  return object;
}

}  // namespace

Imperfections::Imperfections(const ImperfectionSettings& settings, const GeometryFiles& nominal)
    : is_velo_open_(settings.velo_opening) {
  // A stream for each use of each kind, so that a further option leaves what the others do alone.
  std::map<std::string, std::uint64_t> uses;
  const auto random_for = [&](std::string_view kind) {
    return Random(std::uint64_t{mdf::hash(std::as_bytes(std::span{kind}))} << 32 | settings.seed,
                  uses[std::string(kind)]++);
  };
  for (const std::string& text : settings.moves) add_movements(text, random_for, movements_);
  if (settings.velo_opening) {
    movements_[{ElementKind::velo_half, 0}][0] -= *settings.velo_opening;
    movements_[{ElementKind::velo_half, 1}][0] += *settings.velo_opening;
  }
  if (!settings.beam.empty()) {
    const Specification given("beam", settings.beam, 1, 1, "x=1.1,y=-0.2,tx=0.0003");
    Random random = random_for("beam");
    beam_shift_ = draw_amounts<beam_names.size()>(
        given.amounts(0, beam_names, std::array{max_shift, max_shift, max_turn, max_turn}), random);
  }
  readout_ = ReadoutFaults(nominal, settings.dead, settings.hot, random_for);
}

GeometryFiles Imperfections::true_geometry(const GeometryFiles& nominal) const {
  GeometryFiles files = movements_.empty() ? nominal : moved(nominal, movements_);
  if (!beam_shift_) return files;
  const Beamline beam = read_beamline(files.open("beamline.bin"));
  const auto [x, y, tx, ty] = *beam_shift_;
  set_beam(files, beam.x + x, beam.y + y, beam.tx + tx, beam.ty + ty);
  return files;
}

std::string Imperfections::json() const {
  using Json = nlohmann::ordered_json;
  Json all{{"format_version", 1}, {"moved", Json::object()}, {"dead", Json::object()}, {"hot", Json::object()}};
  for (const auto& [element, movement] : movements_) {
    const std::string kind(element_kind_names.at(static_cast<int>(element.kind)));
    all["moved"][kind][std::to_string(element.number)] = by_name(movement_names, movement);
  }
  for (const auto& [kind, numbers] : readout_.dead_parts()) all["dead"][std::string(kind)] = numbers;
  for (const auto& [kind, rates] : readout_.hot_channels()) {
    for (const auto& [channel, rate] : rates) all["hot"][std::string(kind)][std::to_string(channel)] = rate;
  }
  all["beam"] = by_name(beam_names, beam_shift_.value_or(std::array<double, beam_names.size()>{}));
  return all.dump(1) + '\n';
}

}  // namespace winnow
