"""Lists of particles: tracks under a hypothesis, photons, and the decays that are combined from them."""

import re
from dataclasses import replace

from ..errors import ConfigurationError, check_name, naming
from ..expressions import Constant, Cut
from ..graph.dataflow import Step, Table
from ..graph.fields import LARGEST_INT, PropertyField, TableField, TableType
from ..units import ENERGY, LENGTH, Dimension, Measure, as_measure
from . import cpp
from .candidates import Candidates
from .generated_steps import SELECTIONS, StepWriter, output
from .lines import checked_candidates
from .scope import Scope
from .species import ANYTHING, ELECTRON, PHOTON, TRACKS, Descriptor, Species, species_named

# As in device/event_model/particles.h.
_MAX_CHILDREN, _MAX_LEAVES = 4, 8
_PARTICLES = TableType("Particles", candidate="particle")
_LIST_NAMES = {11: "electrons", 13: "muons", 22: "photons", 211: "pions", 321: "kaons", 2212: "protons"}
_MAX_COMBINATIONS = PropertyField(
    "max_combinations",
    "int",
    2_000_000,
    "",
    "An event that needs more tries to add one daughter is flagged",
    0,
    LARGEST_INT,
)
_NO_CUT = Cut()


class ParticleList(Candidates):
    """Candidates that a decay can be made of."""

    species: Species
    # Whether its particles may as well be their antiparticles, as a D0 that is made of K+ K-.
    is_flavourless = False
    has_line = False  # whether they have a path that a vertex can lie on
    is_downstream = False

    def _take(self, step: Step, kind: str) -> None:
        self.table = self.rows = step.particles
        self.kind = kind


class Particles(ParticleList):
    """The tracks or photons that pass a cut, taken for one kind of particle of either charge, such as "K+" or "gamma".

    An electron gets its bremsstrahlung back if the tracks' `Candidates` have `ElectronIds`.
    """

    def __init__(self, species: str, candidates: Candidates, cut: Cut = _NO_CUT, *, name: str | None = None) -> None:
        self.species = species_named(species)
        code = abs(self.species.pid)
        if code not in _LIST_NAMES:
            raise ConfigurationError(f"a track is e, mu, pi, K or p, and a photon gamma; make {species} with Combine")
        name = f"select_{_LIST_NAMES[code]}" if name is None else name
        check_name(name, "a list of particles")
        checked_candidates(name, candidates, cut)
        wanted = "photon" if code == PHOTON else "track"
        if candidates.kind != wanted:
            raise ConfigurationError(f"{name}: {species} is made of {wanted} candidates, not of {candidates.kind} ones")

        self.source, self.tables, self.leaves = candidates, candidates.tables, (candidates.table,)
        self.has_line = code != PHOTON
        self.is_downstream = candidates.table.rows.type.name == "DownstreamTracks"
        with naming(name):
            self._take(self._step(name, candidates, cut), "particle")

    def _step(self, name: str, candidates: Candidates, cut: Cut) -> Step:
        scope = Scope.of(candidates)
        writer = StepWriter(name, f"Takes the {candidates.kind}s that pass its cuts for {self.species.name}", scope)
        source = scope.read_own()
        positive = self.species.conjugate() if (self.species.charge or 0) < 0 else self.species
        arguments = [f"{{{positive.pid}, {cpp.number(round(positive.mass, 3))}}}"]
        if self.has_line:
            electrons = candidates.tables.get("ElectronIds") if abs(positive.pid) == ELECTRON else None
            arguments.append(f"{scope.read(electrons)}.recovery" if electrons else "{}")
        body = f"""\
    if (!selections.resize({source}.size())) return Outcome::overflow;
    const int count = list_passing(team, {source}.size(), selections.row{writer.cuts(cut, scope)});
    if (!particles.resize(count)) return Outcome::overflow;
    make_particles(team, {source}, selections.row, {", ".join(arguments)}, particles);
    return Outcome::done;
"""
        tables = [output("particles", _PARTICLES, links=[("leaf_0", source)]), SELECTIONS]
        return writer.step(
            tables,
            body,
            header="device/event_model/particles.h",
            kernel_headers=("device/selections/particle_lists.h",),
        )


def _slot(name: str, lists: tuple[ParticleList, ...]) -> tuple[ParticleList, Species, bool]:
    """A daughter's list, its species as it is written, and whether its sign matters."""
    for given in lists:
        for species in (given.species, given.species.conjugate()):
            if name == species.name:
                return given, species, bool(species.antiparticle_name) and not given.is_flavourless
        if TRACKS.get(name) == abs(given.species.pid):
            return given, given.species, False
    raise ConfigurationError(f"it has no list of {species_named(name).name}; pass one after the descriptor")


def _limit(name: str, given: Constant, dimension: Dimension) -> Measure:
    if not isinstance(given, Measure) or given.dimension != dimension:
        raise ConfigurationError(f"{name} must be in {dimension.unit}, not {given!r}")
    return as_measure(given)


class Combine(ParticleList):
    """The candidates for a decay with two to four daughters, from one list for each kind of daughter.

    `before_fit` and `cut` apply before and after the vertex fit. `max_doca` and `max_mass` apply earlier still, as each
    daughter is added, and so save the most time. The parent X stands for anything, and its daughter pi for pi+ or pi-.
    """

    def __init__(
        self,
        descriptor: str,
        *lists: ParticleList,
        before_fit: Cut = _NO_CUT,
        cut: Cut = _NO_CUT,
        max_doca: Measure | None = None,
        max_mass: Measure | None = None,
        name: str | None = None,
    ) -> None:
        decay = Descriptor.parse(descriptor)
        self.species = decay.parent
        if name is None:
            name = "combine_" + re.sub(r"[^a-z0-9]+", "_", decay.parent.name.lower()).strip("_")
        check_name(name, "a decay")
        with naming(name):
            if not isinstance(before_fit, Cut) or not isinstance(cut, Cut):
                raise ConfigurationError("before_fit and cut must be cuts")
            self._match(decay, lists)
            scope = Scope(self, None, "combination")
            writer = StepWriter(name, f"Combines {' '.join(descriptor.split())}", scope)
            limits = [
                f"settings.{writer.thresholds.add('max', word, _limit(f'max_{word}', given, dimension), text)}"
                if given is not None
                else "infinity"
                for word, given, dimension, text in [
                    ("doca", max_doca, LENGTH, "The largest distance between the lines of two daughters"),
                    ("mass", max_mass, ENERGY, "The largest mass before the fit"),
                ]
            ]
            writer.thresholds.fields.append(_MAX_COMBINATIONS)
            kind = "decay" if self.has_line else "combination"
            self._take(self._step(writer, limits, before_fit, cut, kind), kind)

    def _match(self, decay: Descriptor, lists: tuple[ParticleList, ...]) -> None:
        for given in lists:
            if not isinstance(given, ParticleList):
                raise ConfigurationError(f"the daughters must be Particles or other decays, not {given!r}")
        if not 2 <= len(decay.daughters) <= _MAX_CHILDREN:
            raise ConfigurationError(f"a decay has 2 to {_MAX_CHILDREN} daughters; make more in several steps")
        slots = [_slot(name, lists) for name in decay.daughters]
        self._lists = [given for given, _, _ in slots]
        for given in lists:
            if given not in self._lists:
                raise ConfigurationError(f"it does not use one list of {given.species.name}; each kind takes one list")
        self._pids = [species.pid if is_signed else 0 for _, species, is_signed in slots]
        signs = [(given, pid != 0) for given, pid in zip(self._lists, self._pids, strict=True)]
        if any((given, not is_signed) in signs for given, is_signed in signs):
            raise ConfigurationError("daughters of one kind must all have a sign, or none")
        if decay.parent != ANYTHING:
            if any(name in TRACKS for name in decay.daughters):
                raise ConfigurationError(f"the daughters of {decay.parent.name} need their signs; those of X do not")
            charges = [species.charge for _, species, _ in slots]
            if None not in charges and (charge := sum(filter(None, charges))) != decay.parent.charge:
                raise ConfigurationError(
                    f"{decay.parent.name} has the charge {decay.parent.charge}, but its daughters have {charge};"
                    " for wrong signs, name the parent X"
                )

        written = sorted(zip(map(id, self._lists), self._pids, strict=True))
        self.is_flavourless = written == sorted((given, -pid) for given, pid in written)
        self._first_sign = 0 if decay.has_conjugate and not self.is_flavourless else 1
        self.children = tuple(self._lists)
        self.leaves = tuple(leaf for given in self._lists for leaf in given.leaves)
        if len(self.leaves) > _MAX_LEAVES:
            raise ConfigurationError(f"a decay may end in {_MAX_LEAVES} tracks and photons, not in {len(self.leaves)}")
        self.has_line = sum(leg.has_line for leg, _ in self._legs(Scope(self, None, "combination"))) >= 2
        # The long tracks come last, so that isolation is about them.
        by_kind = sorted(self._lists, key=lambda given: _has_long_tracks(given.tables))
        self.tables = {name: table for given in by_kind for name, table in given.tables.items()}

    def _legs(self, scope: Scope) -> list[tuple[ParticleList, Scope]]:
        """What the vertex is fitted to. A resonance decays at that same vertex, so its own legs stand for it."""
        legs = []
        for given, part in zip(self._lists, scope.parts(""), strict=True):
            if isinstance(given, Combine) and not (given.species.flies and given.has_line):
                legs += given._legs(part)
            else:
                legs.append((given, part))
        return sorted(legs, key=lambda leg: not leg[0].has_line)

    def _daughter(self, place: int, scope: Scope) -> str:
        given, pid = self._lists[place], self._pids[place]
        twins = [other for other in range(place) if (self._lists[other], self._pids[other]) == (given, pid)]
        earlier = [leaf for other in self._lists[:place] for leaf in other.leaves]
        rivals = sum(
            1 << (_MAX_LEAVES * old + own)
            for old, old_table in enumerate(earlier)
            for own, table in enumerate(given.leaves)
            if old_table.rows == table.rows
        )
        fields = [scope.read(given.table), pid, len(given.leaves), cpp.boolean(given.has_line), max(twins, default=-1)]
        return f"    const Daughter daughter_{place}{{{', '.join(map(str, fields))}, {rivals}ULL}};\n"

    def _listing(self, scope: Scope, limits: list[str]) -> str:
        """The combinations grow in the tables `even` and `odd` by turns."""
        text = "".join(self._daughter(place, scope) for place in range(len(self._lists)))
        text += f"    const CombinationLimits limits{{{', '.join(limits)}, settings.max_combinations}};\n"
        text += f"    Outcome outcome = combiner::start(team, {self._first_sign}, daughter_0, even);\n"
        for place in range(1, len(self._lists)):
            tables = "even, lists, odd" if place % 2 else "odd, lists, even"
            daughters = ", ".join(f"daughter_{other}" for other in [place, *range(place)])
            text += (
                f"    if (outcome == Outcome::done) outcome = combiner::extend(team, limits, {tables}, {daughters});\n"
            )
        return text + "    if (outcome != Outcome::done) return outcome;\n"

    def _step(self, writer: StepWriter, limits: list[str], before_fit: Cut, cut: Cut, kind: str) -> Step:
        listed, fitted = ("even", "odd") if len(self._lists) % 2 else ("odd", "even")
        before, after = replace(writer.scope, workspace=listed), replace(writer.scope, workspace=fitted, kind=kind)
        listing = self._listing(writer.scope, limits)
        legs = self._legs(after)
        placing = "".join(
            f"      place_leg({part.read_own()}, {part.row}, {listed}, rows_of_leg({place}, {fitted}, lanes));\n"
            for place, (_, part) in enumerate(legs)
        )
        in_field = cpp.boolean(any(leg.is_downstream for leg, _ in legs))
        shape = f"{{{len(legs)}, {sum(leg.has_line for leg, _ in legs)}, {in_field}}}"
        primaries = after.read_type("PrimaryVertices", "a vertex fit") if self.has_line else "{}"
        identity = f"{{{self.species.pid}, {self.species.conjugate().pid}, {len(self._lists)}, {len(self.leaves)}}}"
        early_cuts = writer.cuts(before_fit, before, ", before the fit")
        body = f"""{listing}\
    const int count = list_passing(team, {listed}.size(), lists.row{early_cuts});
    if (count == 0) return Outcome::done;
    if (!{fitted}.resize(count)) return Outcome::overflow;
    combiner::name_chosen(team, {identity}, {listed}, lists.row, {fitted});
    if (!{listed}.resize({len(legs)} * count)) return Outcome::overflow;
    team.for_each_lanes(count, [&](Lanes lanes) {{
      const Ints row = readable_rows(lanes);
{placing}    }});
    fit_decays(team, {listed}, {shape}, magnet_model->ut, {primaries}, {fitted});
    if (!particles.resize(list_passing(team, count, lists.row{writer.cuts(cut, after)}))) return Outcome::overflow;
    combiner::copy_chosen(team, {fitted}, lists.row, particles);
    return Outcome::done;
"""
        members = [cpp.member(given.table) for given in self._lists]
        leaves = [
            f"{member}.leaf_{n}" for member, it in zip(members, self._lists, strict=True) for n in range(len(it.leaves))
        ]
        links = [
            (f"{word}_{n}", it)
            for word, targets in [("child", members), ("leaf", leaves)]
            for n, it in enumerate(targets)
        ]
        workspaces = {"even": "Combinations", "odd": "Combinations", "lists": "CombinationLists"}
        return writer.step(
            [
                output("particles", _PARTICLES, links=links),
                *(TableField(it, "workspace", TableType(workspaces[it])) for it in workspaces),
            ],
            body,
            header="device/selections/combinations.h",
            kernel_headers=("device/selections/decay_fit.h",),
            members="  WINNOW_CONDITION(MagnetModel, magnet_model);\n",
        )


def _has_long_tracks(tables: dict[str, Table]) -> bool:
    return "FittedTracks" in tables and tables["FittedTracks"].rows.type.name != "DownstreamTracks"
