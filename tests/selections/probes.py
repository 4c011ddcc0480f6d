"""A line for each quantity, which a test measures by moving the line's threshold."""

from winnow_config import Candidates, Line, Sequence
from winnow_config import quantities as q
from winnow_config.algorithms import ComputeImpactParameters, FindTwoTrackVertices
from winnow_config.blocks.reconstruction import reconstruct_forward_tracks, reconstruct_velo
from winnow_config.expressions import minimum
from winnow_config.units import GeV, MeV, mm

velo = reconstruct_velo()
primary_vertices = velo.primary_vertices
tracks = reconstruct_forward_tracks(velo, min_pt=100 * MeV).fitted
impacts = ComputeImpactParameters(tracks, primary_vertices).impact_parameters
vertices = FindTwoTrackVertices(tracks, impacts).two_track_vertices
track = Candidates(tracks, impacts)
two_track = Candidates(vertices, tracks, primary_vertices)


def probes(prefix, candidates, *values):
    return [Line(f"{prefix}_{value.name}", candidates, value.named("value") > 0) for value in values]


sequence = Sequence(
    lines=[
        *probes("velo", Candidates(velo.tracks), q.hit_count),
        *probes("track", track, q.p, q.pt, q.eta, q.z, q.ip, q.chi2_ip, q.chi2_per_ndf),
        *probes("track", track, q.column(tracks, "ndf"), q.column(impacts, "primary_vertex")),
        *probes("track", track, ((2 * q.pt - 1 * GeV) / q.p + 3 * mm / q.z).named("sum")),
        *probes("track", track, minimum(q.ip, q.z), minimum(q.z, q.ip)),
        *probes("vertex", two_track, q.p, q.pt, q.eta, q.z, q.ip, q.radius, q.sin2_opening_angle),
        *probes("vertex", two_track, q.flight_z, q.flight_eta, q.flight_chi2),
        *probes("vertex", two_track, q.mass("K", "pi"), q.mass("e", "e"), q.corrected_mass("K", "pi")),
        Line("opposite_charges", two_track, q.opposite_charges),
        Line("same_charges", two_track, ~q.opposite_charges),
    ]
)
