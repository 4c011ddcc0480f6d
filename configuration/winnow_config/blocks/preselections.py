"""What the lines of 2023 ask of every candidate of their kind. The cuts are those of the LHCb collaboration's HLT1."""

from winnow_config import quantities as q
from winnow_config.algorithms import CountActivity
from winnow_config.expressions import Cut, Value, minimum
from winnow_config.units import MeV, mm

_activity_defaults = {field.name: field.default for field in CountActivity.properties}
GAS_CELL_BEGIN = _activity_defaults["gas_cell_begin"] * mm
GAS_CELL_END = _activity_defaults["gas_cell_end"] * mm

from_beam_collision = q.primary_z >= GAS_CELL_END
outside_gas_cell = (q.z >= GAS_CELL_END) & from_beam_collision

hadrons = q.both(
    (q.pt.named("pair_pt") > 200 * MeV) & (q.chi2_ip.named("pair_chi2_ip") > 4) & (q.ip.named("pair_ip") > 0.06 * mm)
)
good_pair = (q.vertex_chi2 < 20) & (q.doca < 0.2 * mm) & hadrons & outside_gas_cell
muons = q.both(q.is_muon & (q.pt.named("pair_pt") > 200 * MeV))
v0 = (
    (q.doca <= 0.5 * mm)
    & q.opposite_charges
    & q.both((q.chi2_ip.named("pair_chi2_ip") > 12) & (q.ip.named("pair_ip") > 0.08 * mm))
    & q.either(q.pt.named("pair_pt") >= 450 * MeV)
    & q.either(q.chi2_ip.named("pair_chi2_ip") >= 32)
    & q.either(q.ip.named("pair_ip") >= 0.2 * mm)
)


def d0_offset(first: str, second: str) -> Value:
    """How far the mass is from the D0's, with the two particles either way round."""
    offset = abs(q.mass(first, second) - q.D0)
    return (offset if first == second else minimum(offset, abs(q.mass(second, first) - q.D0))).named("mass_offset")


def d0(first: str, second: str) -> Cut:
    """The cuts of 2023, which the alignment's sample keeps."""
    return (
        (q.vertex_chi2 < 20)
        & (q.doca < 0.2 * mm)
        & q.opposite_charges
        & q.both((q.pt > 800 * MeV) & (q.chi2_ip > 4) & (q.ip > 0.06 * mm))
        & (q.pt > 2000 * MeV)
        & (d0_offset(first, second) < 100 * MeV)
        & q.flight_eta.between(2, 5)
        & ((q.flight_distance / q.p * q.D0).named("ctau") > 0.06 * mm)
        & outside_gas_cell
    )
