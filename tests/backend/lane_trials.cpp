#include "tests/backend/lane_trials.h"

#include <array>

#include "device/backend/team.h"
#include "tests/backend/round_trip.h"

namespace winnow::testing {
namespace {

/// The share of one team. Its size is not a multiple of any vector's.
struct Sheet {
  static constexpr int rows = 1001;
  static constexpr int room = 1024;

  std::array<float, room> a;
  std::array<float, room> b;
  std::array<float, room> c;
  std::array<int, room> result;
};

struct ApplyToSheet {
  struct Scratch {};

  Operation operation;
  Sheet* sheets;

  WINNOW_DEVICE void operator()(const Team& team, int index, Scratch& /*scratch*/) const {
    Sheet& sheet = sheets[index];
    team.for_each_lanes(Sheet::rows, [&](Lanes lanes) {
      const Floats c = gather(sheet.c, lanes.index());
      lanes.store(sheet.result, apply(operation, lanes.load(sheet.a), lanes.load(sheet.b), c));
    });
  }
};

}  // namespace

std::vector<int> apply_on_device(Operation operation, const std::vector<Operands>& operands) {
  constexpr int team_size = 64;
  std::vector<Sheet> sheets(operands.size() / Sheet::rows + 1);
  for (std::size_t i = 0; i < operands.size(); ++i) {
    Sheet& sheet = sheets[i / Sheet::rows];
    sheet.a[i % Sheet::rows] = operands[i].a;
    sheet.b[i % Sheet::rows] = operands[i].b;
    sheet.c[i % Sheet::rows] = operands[i].c;
  }
  round_trip(std::span{sheets}, [&](Queue& queue, Sheet* on_device) {
    launch_teams<ApplyToSheet::Scratch>(queue, static_cast<int>(sheets.size()), team_size,
                                        ApplyToSheet{operation, on_device});
  });
  std::vector<int> results(operands.size());
  for (std::size_t i = 0; i < results.size(); ++i) results[i] = sheets[i / Sheet::rows].result[i % Sheet::rows];
  return results;
}

}  // namespace winnow::testing
