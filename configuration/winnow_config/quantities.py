"""What a line can ask of a candidate. Each name is a function in device/selections/; docs/sequences.md defines them."""

from .errors import ConfigurationError, suggestion
from .expressions import Code, Constant, Cut, Value
from .graph.dataflow import Table
from .language import cpp
from .language.scope import Scope
from .pdg_table import PARTICLES
from .units import ENERGY, LENGTH, NUMBER, Dimension, Measure, MeV

# The centre of the lines' windows. It is 0.01 MeV below the table's mass, and moving it would change decisions.
D0 = 1864.83 * MeV
# Rounded to a keV, as by pdg::track_mass, so that the last digits of a new measurement change no decision.
MASSES = {
    name: round(PARTICLES[pid].mass, 3) * MeV
    for name, pid in {"e": 11, "mu": 13, "pi": 211, "K": 321, "p": 2212}.items()
}

_TRACKS = "FittedTracks"
_IMPACTS = "ImpactParameters"
_VERTICES = "TwoTrackVertices"
_PVS = "PrimaryVertices"
_ELECTRONS = "ElectronIds"
_PHOTONS = "Photons"
_DIPHOTONS = "Diphotons"
_ATTACHED = "VertexPhotons"


def _call(function: str, *constants: float, **tables_by_kind: list[str]) -> Code:
    """A call of `quantity::function(tables..., row, constants...)`, for the kinds of candidate that have it."""

    def code(scope: Scope) -> str:
        kind = "any" if "any" in tables_by_kind else scope.kind
        if kind not in tables_by_kind:
            of_tracks = kind == "two_track" and "track" in tables_by_kind
            raise ConfigurationError(
                f"{function} belongs to {' or '.join(tables_by_kind)} candidates, not to {scope.kind} ones"
                + ("; put the cut in both(...) or either(...)" if of_tracks else "")
            )
        tables = [scope.read_type(table_type, function) for table_type in tables_by_kind[kind]]
        return f"quantity::{function}({', '.join([*tables, scope.row, *map(cpp.number, constants)])})"

    return code


def _value(name: str, dimension: Dimension, **tables_by_kind: list[str]) -> Value:
    return Value(name, dimension, _call(name, **tables_by_kind))


always = Cut()

# Quantities of the event.
crossing_type = _value("crossing_type", NUMBER, event=["Odin"], velo_track=["Odin"])
is_no_bias = Cut(_call("is_no_bias", event=["Odin"]))
is_luminosity = Cut(_call("is_luminosity", event=["Odin"]))
is_time_alignment = Cut(_call("is_time_alignment", event=["Odin"]))
is_first_of_30_orbits = Cut(_call("is_first_of_30_orbits", event=["Odin"]))

# Quantities of any candidate.
primary_vertex_count = _value("primary_vertex_count", NUMBER, any=[_PVS])

# Quantities of Velo tracks.
hit_count = _value("hit_count", NUMBER, velo_track=["VeloTracks"])

# Quantities of tracks and of two-track vertices. Photons and their pairs have p, pt and eta too.
_MOMENTA = {
    "track": [_TRACKS],
    "two_track": [_VERTICES, _TRACKS],
    "photon": [_PHOTONS],
    "diphoton": [_DIPHOTONS, _PHOTONS],
}
p = _value("p", ENERGY, **_MOMENTA)
pt = _value("pt", ENERGY, **_MOMENTA)
eta = _value("eta", NUMBER, **_MOMENTA)
z = _value("z", LENGTH, velo_track=["VeloStates"], track=[_TRACKS], two_track=[_VERTICES])
ip = _value("ip", LENGTH, track=[_IMPACTS], two_track=[_VERTICES, _TRACKS, _PVS])
primary_z = _value("primary_z", LENGTH, track=[_IMPACTS, _PVS], two_track=[_VERTICES, _PVS])

# Quantities of tracks.
phi = _value("phi", NUMBER, track=[_TRACKS])
chi2_ip = _value("chi2_ip", NUMBER, track=[_IMPACTS])
chi2_per_ndf = _value("chi2_per_ndf", NUMBER, track=[_TRACKS])
is_muon = Cut(_call("is_muon", track=["MuonIds"]))
is_electron = Cut(_call("is_electron", track=[_ELECTRONS]))
energy_over_p = _value("energy_over_p", NUMBER, track=[_ELECTRONS])
recovered_pt = _value("recovered_pt", ENERGY, track=[_TRACKS, _ELECTRONS])

# Quantities of photons, and of their pairs.
seed_share = _value("seed_share", NUMBER, photon=[_PHOTONS])
diphoton_mass = _value("diphoton_mass", ENERGY, diphoton=[_DIPHOTONS, _PHOTONS])

# Quantities of two-track vertices.
vertex_chi2 = _value("vertex_chi2", NUMBER, two_track=[_VERTICES])
doca = _value("doca", LENGTH, two_track=[_VERTICES])
radius = _value("radius", LENGTH, two_track=[_VERTICES])
sin2_opening_angle = _value("sin2_opening_angle", NUMBER, two_track=[_VERTICES, _TRACKS])
opposite_charges = Cut(_call("opposite_charges", two_track=[_VERTICES, _TRACKS]))
flight_z = _value("flight_z", LENGTH, two_track=[_VERTICES, _PVS])
flight_radius = _value("flight_radius", LENGTH, two_track=[_VERTICES, _PVS])
flight_distance = _value("flight_distance", LENGTH, two_track=[_VERTICES, _PVS])
direction_cosine = _value("direction_cosine", NUMBER, two_track=[_VERTICES, _TRACKS, _PVS])
flight_eta = _value("flight_eta", NUMBER, two_track=[_VERTICES, _PVS])
flight_chi2 = _value("flight_chi2", NUMBER, two_track=[_VERTICES, _PVS])
recovered_mass = Value(
    "recovered_mass", ENERGY, _call("recovered_mass", MASSES["e"].value, two_track=[_VERTICES, _TRACKS, _ELECTRONS])
)
photon_et = _value("photon_et", ENERGY, two_track=[_ATTACHED, _PHOTONS])
pointing_with_photon = _value("pointing_with_photon", NUMBER, two_track=[_VERTICES, _TRACKS, _PVS, _ATTACHED, _PHOTONS])


def _hypotheses(function: str, first: str, second: str, tables: list[str]) -> Value:
    for particle in (first, second):
        if particle not in MASSES:
            raise ConfigurationError(f"{function}: there is no particle {particle!r}; {suggestion('', MASSES)}")
    code = _call(function, MASSES[first].value, MASSES[second].value, two_track=tables)
    return Value(f"{function}_{first}_{second}".lower(), ENERGY, code)


def mass(first: str, second: str) -> Value:
    """The invariant mass if the tracks, in the order of their rows, are these particles."""
    return _hypotheses("mass", first, second, [_VERTICES, _TRACKS])


def corrected_mass(first: str, second: str) -> Value:
    """The least mass that the parent can have, given the momentum that is missing across its flight."""
    return _hypotheses("corrected_mass", first, second, [_VERTICES, _TRACKS, _PVS])


def mass_by_momentum(faster: str, slower: str) -> Value:
    """The invariant mass if the track of higher momentum is the first of these particles."""
    return _hypotheses("mass_by_momentum", faster, slower, [_VERTICES, _TRACKS])


def mass_with_photon(first: str, second: str) -> Value:
    """The invariant mass of these two particles and the vertex's photon."""
    return _hypotheses("mass_with_photon", first, second, [_VERTICES, _TRACKS, _ATTACHED, _PHOTONS])


def _of_parts(word: str, inner_code: Code, *more_tables: str) -> Code:
    """A call that applies a cut or a value to the two parts of a candidate."""

    def code(scope: Scope) -> str:
        inner = scope.of_parts(word)
        function = f"[&]([[maybe_unused]] Ints {inner.row}) {{ return {inner_code(inner)}; }}"
        if more_tables and inner.kind != "track":
            raise ConfigurationError(f"{word}(...) belongs to two_track candidates, not to {scope.kind} ones")
        parts = f"{scope.read(scope.table)}.{scope.table.type.parts}"
        tables = [parts, *(scope.read_type(table_type, word) for table_type in more_tables)]
        return f"quantity::{word}({', '.join(tables)}, {scope.row}, {function})"

    return code


def _cut_on_parts(word: str, cut: Cut, *more_tables: str) -> Cut:
    if not isinstance(cut, Cut):
        raise ConfigurationError(f"{word} takes a cut, as in {word}(pt > 500 * MeV), not {cut!r}")
    return Cut(_of_parts(word, cut.code, *more_tables))


def _value_of_track(word: str, value: Value) -> Value:
    if not isinstance(value, Value):
        raise ConfigurationError(f"{word} takes a quantity, as in {word}(pt), not {value!r}")
    return Value(f"{word}_{value.name}", value.dimension, _of_parts(word, value.code))


def both(cut: Cut) -> Cut:
    """Both tracks of a vertex pass, or both vertices or photons of a pair."""
    return _cut_on_parts("both", cut)


def either(cut: Cut) -> Cut:
    """At least one track of a vertex passes, or at least one vertex or photon of a pair."""
    return _cut_on_parts("either", cut)


def faster(cut: Cut) -> Cut:
    """The track of higher momentum passes."""
    return _cut_on_parts("faster", cut, _TRACKS)


def slower(cut: Cut) -> Cut:
    return _cut_on_parts("slower", cut, _TRACKS)


def first(value: Value) -> Value:
    """The quantity of the vertex's first track, which is the one in the earlier row."""
    return _value_of_track("first", value)


def second(value: Value) -> Value:
    return _value_of_track("second", value)


def displaced_track_curve(*, min_pt: Constant, min_chi2_ip: Constant, of: Value = pt) -> Cut:
    """A cut by which the softer a track is, the more displaced it must be.

    `min_pt` and `min_chi2_ip` are the curve's asymptotes, and `of` is the quantity taken as pT.
    """
    pt_limit, chi2_limit = of.bound(min_pt), chi2_ip.bound(min_chi2_ip)

    def code(scope: Scope) -> str:
        arguments = [
            of.code(scope),
            chi2_ip.code(scope),
            scope.threshold(
                "min", "curve_pt", pt_limit, "The pT below which the displaced-track curve passes no track"
            ),
            scope.threshold(
                "min",
                "curve_chi2_ip",
                chi2_limit,
                "The IP chi2 that the displaced-track curve asks of the hardest tracks",
            ),
        ]
        return f"above_displaced_track_curve({', '.join(arguments)})"

    return Cut(code)


def column(table: Table, name: str, unit: Measure | None = None) -> Value:
    """A column of any table that has one row for each candidate. `unit` is what its numbers are in."""
    if not isinstance(table, Table):
        raise ConfigurationError(f"column takes the output of a step, not {table!r}")
    if name not in table.type.numbers:
        raise ConfigurationError(f"{table.type.name} has no column {name}; {suggestion(name, table.type.numbers)}")

    def code(scope: Scope) -> str:
        if not (table.type.is_of_event or table.may_follow(scope.table)):
            raise ConfigurationError(f"the column {name}: {table.mismatch(scope.table)}")
        scope.columns.append((table, name))
        row = "Ints{0}" if table.type.is_of_event else scope.row
        return f"quantity::column({scope.read(table)}, {scope.read(table)}.{name}, {row})"

    value = Value(name, NUMBER, code)
    return value if unit is None else (value * unit).named(name)
