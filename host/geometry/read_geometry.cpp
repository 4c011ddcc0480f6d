#include "host/geometry/read_geometry.h"

#include "device/event_model/conditions.h"
#include "host/geometry/read_muon.h"
#include "host/geometry/read_scifi.h"
#include "host/geometry/read_ut.h"
#include "host/geometry/read_velo.h"

namespace winnow {
namespace {

float read_polarity(GeometryFile file) {
  const auto polarity = file.read<float>();
  if (polarity != -1 && polarity != 1) file.fail("damaged or of another kind: the polarity is neither -1 nor +1");
  file.expect_end();
  return polarity;
}

}  // namespace

void read_geometry(const std::string& folder, DetectorSet detectors, Conditions& conditions) {
  const auto wanted = [&](Detector detector) { return detectors.test(static_cast<std::size_t>(detector)); };
  if (wanted(Detector::velo)) {
    read_velo({folder, "velo_geometry.bin"}, conditions.velo);
    conditions.beamline = read_beamline({folder, "beamline.bin"});
  }
  if (wanted(Detector::ut)) {
    GeometryFile sectors{folder, "ut_geometry.bin"};
    GeometryFile boards{folder, "ut_boards.bin"};
    read_ut(sectors, boards, conditions.ut);
  }
  if (wanted(Detector::scifi)) read_scifi({folder, "scifi_geometry.bin"}, conditions.scifi);
  if (wanted(Detector::muon)) {
    const MuonTables tables = read_muon_tables({folder, "muon_tables.bin"});
    read_muon({folder, "muon_geometry.bin"}, tables, conditions.muon);
  }
  if (wanted(Detector::ut) || wanted(Detector::scifi)) conditions.polarity = read_polarity({folder, "polarity.bin"});
}

}  // namespace winnow
