#include "host/geometry/read_geometry.h"

#include "device/conditions/conditions.h"
#include "host/geometry/read_ecal.h"
#include "host/geometry/read_muon.h"
#include "host/geometry/read_scifi.h"
#include "host/geometry/read_ut.h"
#include "host/geometry/read_velo.h"

namespace winnow {

void read_geometry(const GeometryFiles& files, DetectorSet detectors, Conditions& conditions) {
  const auto wanted = [&](Detector detector) { return detectors.test(static_cast<std::size_t>(detector)); };
  if (wanted(Detector::velo)) {
    read_velo(files.open("velo_geometry.bin"), conditions.velo);
    conditions.beamline = read_beamline(files.open("beamline.bin"));
  }
  if (wanted(Detector::ut)) {
    GeometryFile sectors = files.open("ut_geometry.bin");
    GeometryFile boards = files.open("ut_boards.bin");
    read_ut(sectors, boards, conditions.ut);
  }
  if (wanted(Detector::scifi)) read_scifi(files.open("scifi_geometry.bin"), conditions.scifi);
  if (wanted(Detector::muon)) {
    const MuonTables tables = read_muon_tables(files.open("muon_tables.bin"));
    read_muon(files.open("muon_geometry.bin"), tables, conditions.muon);
  }
  if (wanted(Detector::ecal)) read_ecal(files.open("ecal_geometry.bin"), conditions.ecal);
  if (wanted(Detector::ut) || wanted(Detector::scifi)) conditions.polarity = files.polarity();
}

}  // namespace winnow
