"""What a line can ask of a candidate. device/particles/ computes each, and docs/sequences.md defines them."""

import functools
from collections.abc import Callable
from dataclasses import replace

from .errors import ConfigurationError, suggestion
from .expressions import Code, Constant, Cut, Limit, Term, Value
from .graph.dataflow import Table
from .language import cpp
from .language.parts import both as both
from .language.parts import child as child
from .language.parts import either as either
from .language.parts import every as every
from .language.parts import faster as faster
from .language.parts import first as first
from .language.parts import largest as largest
from .language.parts import second as second
from .language.parts import slower as slower
from .language.parts import smallest as smallest
from .language.parts import some as some
from .language.parts import total as total
from .language.scope import Scope
from .language.species import TRACKS, species_named
from .language.thresholds import Thresholds
from .units import ENERGY, LENGTH, NUMBER, TIME, Dimension, Measure, MeV


def known_mass(name: str) -> Measure:
    """The Particle Data Group's mass of a particle, by its name in a decay descriptor."""
    # Rounded to a keV, as by pdg::track_mass, so that the last digits of a new measurement change no decision.
    return round(species_named(name).mass, 3) * MeV


# The centre of the lines' windows. It is 0.01 MeV below the table's mass, and moving it would change decisions.
D0 = 1864.83 * MeV
MASSES = {name: known_mass(name) for name in TRACKS}

_TRACKS = "FittedTracks"
_IMPACTS = "ImpactParameters"
_VERTICES = "TwoTrackVertices"
_PVS = "PrimaryVertices"
_ELECTRONS = "ElectronIds"
_PHOTONS = "Photons"
_DIPHOTONS = "Diphotons"
_ATTACHED = "VertexPhotons"
_PARTICLES = "Particles"

# A `particle` is a track, a photon or a jet. A `decay` has a vertex, and a `combination` has none, or none yet.
_ANY_PARTICLE = dict.fromkeys(["particle", "decay", "combination"], (_PARTICLES,))
Tables = tuple[str, ...]
NamedCode = Callable[[Scope, str], str]  # it takes the name of the quantity that it serves, for its messages


def _by_kind(**codes: NamedCode) -> NamedCode:
    """A particle also has all the quantities of its track or photon."""

    def code(scope: Scope, quantity: str) -> str:
        if scope.kind in codes or "any" in codes:
            return codes.get(scope.kind, codes.get("any", code))(scope, quantity)
        if source := scope.source():
            return code(source, quantity)
        hint = ""
        if scope.kind == "two_track" and "track" in codes:
            hint = "; put the cut in both(...) or either(...)"
        elif scope.candidates.children and "decay" not in codes:
            hint = "; put the cut in child(...), every(...) or some(...)"
        elif scope.kind == "combination":
            hint = ", which have no vertex: it needs the fit, and two daughters that are not photons"
        raise ConfigurationError(
            f"{quantity} belongs to {' or '.join(codes)} candidates, not to {scope.kind} ones{hint}"
        )

    return code


def _on_tables(function: str, tables: Tables, *constants: float) -> NamedCode:
    """A call of `quantity::function(tables..., row, constants...)`."""

    def code(scope: Scope, quantity: str) -> str:
        read = [scope.read_type(table_type, quantity) for table_type in tables]
        return f"quantity::{function}({', '.join([*read, scope.row, *map(cpp.number, constants)])})"

    return code


def _call(function: str, *constants: float, **tables_by_kind: Tables) -> NamedCode:
    return _by_kind(**{kind: _on_tables(function, tables, *constants) for kind, tables in tables_by_kind.items()})


def _of(form: str, *arguments: NamedCode) -> NamedCode:
    """C++ with a {} for each of the arguments."""
    return lambda scope, quantity: form.format(*(argument(scope, quantity) for argument in arguments))


def _named(name: str, code: NamedCode) -> Code:
    return lambda scope: code(scope, name)


def _value(
    name: str, dimension: Dimension, code: NamedCode, floor: float | None = None, *, fixed: bool = False
) -> Value:
    return Value(name, dimension, _named(name, code), is_fixed=fixed, log_floor=floor)


def _plain(name: str, dimension: Dimension, floor: float | None = None, **tables_by_kind: Tables) -> Value:
    return _value(name, dimension, _call(name, **tables_by_kind), floor)


def _fixed(name: str, dimension: Dimension, **tables_by_kind: Tables) -> Value:
    return _value(name, dimension, _call(name, **tables_by_kind), fixed=True)


def _flag(name: str, **tables_by_kind: Tables) -> Cut:
    return Cut.flag(name, _named(name, _call(name, **tables_by_kind)))


def _mass(name: str, code: NamedCode) -> Value:
    value = _value(name, ENERGY, code, 1, fixed=True)
    return replace(value, masses=(value,))


always = Cut()

# Quantities of the event.
crossing_type = _fixed("crossing_type", NUMBER, any=("Odin",))
is_no_bias = _flag("is_no_bias", event=("Odin",))
is_luminosity = _flag("is_luminosity", event=("Odin",))
is_time_alignment = _flag("is_time_alignment", event=("Odin",))
is_first_of_30_orbits = _flag("is_first_of_30_orbits", event=("Odin",))
is_velo_open = _flag("is_velo_open", any=("Odin",))
primary_vertex_count = _fixed("primary_vertex_count", NUMBER, any=(_PVS,))

# Quantities of whatever has a momentum.
_momentum = _call(
    "momentum",
    track=(_TRACKS,),
    two_track=(_VERTICES, _TRACKS),
    photon=(_PHOTONS,),
    diphoton=(_DIPHOTONS, _PHOTONS),
    **_ANY_PARTICLE,
)
p = _value("p", ENERGY, _by_kind(track=_on_tables("p", (_TRACKS,)), any=_of("quantity::p({})", _momentum)), 1)
px, py, pz = (_value(f"p{axis}", ENERGY, _of(f"{{}}.{axis}", _momentum), fixed=True) for axis in "xyz")
pt = _value("pt", ENERGY, _of("quantity::pt({})", _momentum), 1)
eta = _value("eta", NUMBER, _of("quantity::eta({})", _momentum), fixed=True)
phi = _value("phi", NUMBER, _of("quantity::phi({})", _momentum), fixed=True)
charge = _fixed("charge", NUMBER, track=(_TRACKS,), two_track=(_VERTICES, _TRACKS), **_ANY_PARTICLE)

# Quantities of tracks and photons.
hit_count = _fixed("hit_count", NUMBER, velo_track=("VeloTracks",))
chi2_per_ndf = _plain("chi2_per_ndf", NUMBER, 0.1, track=(_TRACKS,))
ghost_probability = _plain("ghost_probability", NUMBER, 0.01, track=("GhostProbabilities",))
is_muon = _flag("is_muon", track=("MuonIds",))
muon_score = _plain("muon_score", NUMBER, track=("MuonScores",))
is_electron = _flag("is_electron", track=(_ELECTRONS,))
electron_score = _plain("electron_score", NUMBER, track=("ElectronScores",))
energy_over_p = _plain("energy_over_p", NUMBER, track=(_ELECTRONS,))
recovered_pt = _plain("recovered_pt", ENERGY, 1, track=(_TRACKS, _ELECTRONS))
seed_share = _plain("seed_share", NUMBER, photon=(_PHOTONS,))
ecal_region = _fixed("ecal_region", NUMBER, photon=(_PHOTONS, "CaloClusters"))

# Quantities of whatever has a vertex. Tracks have some too.
_VERTEX = {"two_track": (_VERTICES,), "decay": (_PARTICLES,)}
_FLIGHT = {kind: (*tables, _PVS) for kind, tables in _VERTEX.items()}
_flight = _call("flight", **_FLIGHT)
_vertex_z = _of("{}.z", _call("position", **_VERTEX))
_vertex_ip = _of("quantity::ip({}, {})", _flight, _momentum)

vertex_chi2 = _plain("vertex_chi2", NUMBER, 1, **_VERTEX)
doca = _plain("doca", LENGTH, 0.01, **_VERTEX, combination=(_PARTICLES,))
radius = _fixed("radius", LENGTH, **_VERTEX)
z = _value(
    "z",
    LENGTH,
    _by_kind(
        velo_track=_on_tables("z", ("VeloStates",)),
        track=_on_tables("z", (_TRACKS,)),
        two_track=_vertex_z,
        decay=_vertex_z,
    ),
    fixed=True,
)
primary_z = _fixed("primary_z", LENGTH, track=(_IMPACTS, _PVS), **_FLIGHT)
ip = _value("ip", LENGTH, _by_kind(track=_on_tables("ip", (_IMPACTS,)), two_track=_vertex_ip, decay=_vertex_ip), 0.01)
chi2_ip = _plain("chi2_ip", NUMBER, 1, track=(_IMPACTS,), decay=(_PARTICLES, _PVS))
flight_z = _value("flight_z", LENGTH, _of("quantity::flight_z({})", _flight), 0.1)
flight_radius = _value("flight_radius", LENGTH, _of("quantity::flight_radius({})", _flight), 0.1)
flight_distance = _value("flight_distance", LENGTH, _of("quantity::flight_distance({})", _flight), 0.1)
flight_eta = _value("flight_eta", NUMBER, _of("quantity::flight_eta({})", _flight), fixed=True)
flight_chi2 = _value("flight_chi2", NUMBER, _of("quantity::flight_chi2({})", _flight), 1)
direction_cosine = _value("direction_cosine", NUMBER, _of("quantity::direction_cosine({}, {})", _flight, _momentum))
pointing_angle = _value("pointing_angle", NUMBER, _of("quantity::pointing_angle({}, {})", _flight, _momentum), 1e-3)

# Quantities that need the daughters' masses, which a decay knows.
_body = _call("body", **_ANY_PARTICLE)
_decay_body = _call("body", decay=(_PARTICLES,))
_p_variance = _call("relative_p_variance", decay=(_PARTICLES,))
lifetime = _value("lifetime", TIME, _of("quantity::lifetime({}, {})", _flight, _decay_body), 0.05)
lifetime_error = _value(
    "lifetime_error", TIME, _of("quantity::lifetime_error({}, {}, {})", _flight, _decay_body, _p_variance), 0.01
)


def _momenta(scope: Scope, quantity: str, count: int) -> list[str]:
    """Those of a candidate's parts, which must be so many."""
    if scope.kind == "two_track":
        tables = [scope.read_type(table_type, quantity) for table_type in (_VERTICES, _TRACKS)]
        momenta = [f"quantity::track_momentum({', '.join(tables)}, {scope.row}, {place})" for place in range(2)]
    else:
        momenta = [_momentum(part, quantity) for part in scope.parts(quantity)]
    if len(momenta) != count:
        raise ConfigurationError(f"{quantity} is for {count} parts, and the candidates have {len(momenta)}")
    return momenta


def _of_parts(code: NamedCode) -> NamedCode:
    return _by_kind(two_track=code, decay=code, combination=code)


def _of_two(function: str) -> NamedCode:
    return _of_parts(lambda scope, quantity: f"quantity::{function}({', '.join(_momenta(scope, quantity, 2))})")


sin2_opening_angle = _value("sin2_opening_angle", NUMBER, _of_two("sin2_opening_angle"), fixed=True)
relative_pt = _value("relative_pt", ENERGY, _of_two("relative_pt"), fixed=True)
opposite_charges = _flag("opposite_charges", two_track=(_VERTICES, _TRACKS))


def _masses(function: str, names: tuple[str, ...]) -> tuple[str, list[float]]:
    """The name of a quantity under these hypotheses, and their masses."""
    try:
        masses = [known_mass(name).value for name in names]
    except ConfigurationError as error:
        raise ConfigurationError(f"{function}: {error}") from None
    words = ["".join(filter(str.isalnum, name.partition("{")[0])) for name in names]
    return "_".join([function, *words]).lower(), masses


def _body_under(masses: list[float]) -> NamedCode:
    def code(scope: Scope, quantity: str) -> str:
        pairs = zip(_momenta(scope, quantity, len(masses)), map(cpp.number, masses), strict=True)
        return f"({' + '.join(f'quantity::Body{{{momentum}, {its_mass}}}' for momentum, its_mass in pairs)})"

    return _of_parts(code)


class _Mass(Value):
    """Of a particle or a decay. Called with particles' names, it takes the parts for those, as in mass("K", "pi")."""

    def __call__(self, *names: str, first: str = "", second: str = "") -> Value:
        function = self.masses[0].name
        name, masses = _masses(function, (*names, *filter(None, [first, second])))
        return _mass(name, _MASS_FORMS[function](_body_under(masses)))


_MASS_FORMS: dict[str, Callable[[NamedCode], NamedCode]] = {
    "mass": functools.partial(_of, "{}.mass"),
    "corrected_mass": functools.partial(_of, "quantity::corrected_mass({}, {})", _flight),
}
mass = _Mass(**vars(_mass("mass", _MASS_FORMS["mass"](_body))))
corrected_mass = _Mass(**vars(_mass("corrected_mass", _MASS_FORMS["corrected_mass"](_body))))
diphoton_mass = _mass("diphoton_mass", _call("diphoton_mass", diphoton=(_DIPHOTONS, _PHOTONS)))
recovered_mass = _mass(
    "recovered_mass", _call("recovered_mass", MASSES["e"].value, two_track=(_VERTICES, _TRACKS, _ELECTRONS))
)


def mass_of(*places: int) -> Value:
    """The invariant mass of some of a decay's children, as in mass_of(0, 2)."""

    def code(scope: Scope, quantity: str) -> str:
        parts = scope.parts(quantity)
        if len(set(places)) < max(len(places), 2) or not set(places) <= set(range(len(parts))):
            raise ConfigurationError(f"mass_of takes two or more different numbers from 0 to {len(parts) - 1}")
        return f"({' + '.join(_body(parts[place], quantity) for place in places)}).mass"

    return _mass(f"mass_of_{'_'.join(map(str, places))}", _by_kind(decay=code, combination=code))


def mass_by_momentum(faster: str, slower: str) -> Value:
    """The invariant mass if the track of higher momentum is the first of these particles."""
    name, masses = _masses("mass_by_momentum", (faster, slower))
    return _mass(name, _call("mass_by_momentum", *masses, two_track=(_VERTICES, _TRACKS)))


def mass_with_photon(first: str, second: str) -> Value:
    """The invariant mass of these two particles and the vertex's photon."""
    name, masses = _masses("mass_with_photon", (first, second))
    return _mass(name, _call("mass_with_photon", *masses, two_track=(_VERTICES, _TRACKS, _ATTACHED, _PHOTONS)))


photon_et = _plain("photon_et", ENERGY, 1, two_track=(_ATTACHED, _PHOTONS))
pointing_with_photon = _plain(
    "pointing_with_photon", NUMBER, 1e-3, two_track=(_VERTICES, _TRACKS, _PVS, _ATTACHED, _PHOTONS)
)


def _isolation(scope: Scope, quantity: str) -> str:
    tracks, impacts = (scope.read_type(table_type, quantity) for table_type in (_TRACKS, _IMPACTS))
    own = scope.read_own()
    links = [f"{own}.track[{place}]" for place in range(2)]
    if scope.kind == "decay":
        leaves = enumerate(scope.candidates.leaves)
        links = [f"{own}.leaf[{place}]" for place, table in leaves if table == scope.candidates.tables[_TRACKS]]
    rows = f"std::array<Ints, {len(links)}>{{{', '.join(f'gather({link}, {scope.row})' for link in links)}}}"
    return f"quantity::isolation({tracks}, {impacts}, vertex_of({own}, {scope.row}), {rows}).{quantity}"


vertex_isolation = _value("vertex_isolation", NUMBER, _by_kind(two_track=_isolation, decay=_isolation), 1)
extra_tracks = _value("extra_tracks", NUMBER, _by_kind(two_track=_isolation, decay=_isolation))
extra_pt = _value("extra_pt", ENERGY, _by_kind(two_track=_isolation, decay=_isolation), 200)


def displaced_track_curve(*, min_pt: Constant, min_chi2_ip: Constant, of: Value = pt) -> Cut:
    """A cut by which the softer a track is, the more displaced it must be.

    `min_pt` and `min_chi2_ip` are the curve's asymptotes, and `of` is the quantity taken as pT.
    """
    pt_limit, chi2_limit = of.bound(min_pt), chi2_ip.bound(min_chi2_ip)

    def bind(thresholds: Thresholds) -> Term:
        pt_name = thresholds.add(
            "min", "curve_pt", pt_limit, "The pT below which the displaced-track curve passes no track"
        )
        chi2_name = thresholds.add(
            "min", "curve_chi2_ip", chi2_limit, "The IP chi2 that the displaced-track curve asks of the hardest tracks"
        )

        def curve_pt(scope: Scope) -> str:
            return f"curve_pt({of.code(scope)}, {chi2_ip.code(scope)}, settings.{chi2_name})"

        return Term(
            lambda scope: f"({curve_pt(scope)} > settings.{pt_name})",
            f"displaced_track_curve({{{pt_name}}}, {{{chi2_name}}})",
            (Limit(Value("curve_pt", ENERGY, curve_pt), pt_name, "min", True), Limit(of), Limit(chi2_ip)),
        )

    return Cut(bind)


def __getattr__(name: str) -> Value:
    known = [key for key, value in globals().items() if isinstance(value, Value | Cut) or callable(value)]
    raise AttributeError(f"there is no quantity {name}; {suggestion(name, (it for it in known if it.islower()))}")


def column(table: Table, name: str, unit: Measure | None = None) -> Value:
    """A column of any table that has one row for each candidate. `unit` is what its numbers are in."""
    if not isinstance(table, Table):
        raise ConfigurationError(f"column takes the output of a step, not {table!r}")
    if name not in table.type.numbers:
        raise ConfigurationError(f"{table.type.name} has no column {name}; {suggestion(name, table.type.numbers)}")

    def code(scope: Scope) -> str:
        if not (table.type.is_of_event or (scope.table and table.may_follow(scope.table))):
            if source := scope.source():
                return code(source)
            cause = table.mismatch(scope.table) if scope.table else "a decay that is being made has no columns"
            raise ConfigurationError(f"the column {name}: {cause}")
        scope.columns.append((table, name))
        row = "Ints{0}" if table.type.is_of_event else scope.row
        return f"quantity::column({scope.read(table)}, {scope.read(table)}.{name}, {row})"

    value = Value(name, NUMBER, code)
    return value if unit is None else (value * unit).named(name)
