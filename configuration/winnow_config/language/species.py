"""Kinds of particle, and the decay descriptors that name them."""

import math
import re
from dataclasses import dataclass

from ..errors import ConfigurationError, suggestion
from ..pdg_table import PARTICLES

_LIGHT_MM_PER_PS = 0.299792458
_SHORTEST_FLIGHT_MM = 1e-3  # as cτ
# The names of charged tracks without their sign.
TRACKS = {"e": 11, "mu": 13, "pi": 211, "K": 321, "p": 2212}
ELECTRON, PHOTON = 11, 22


@dataclass(frozen=True)
class Species:
    name: str
    antiparticle_name: str  # empty if it is its own antiparticle
    pid: int  # 0 for X
    charge: int | None  # None for X
    mass: float
    flies: bool

    def conjugate(self) -> "Species":
        if not self.antiparticle_name:
            return self
        return Species(self.antiparticle_name, self.name, -self.pid, -(self.charge or 0), self.mass, self.flies)


ANYTHING = Species("X", "", 0, None, math.nan, flies=True)
_LISTED = [
    Species(it.name, it.antiparticle_name, it.pid, it.charge, it.mass, it.decay_length >= _SHORTEST_FLIGHT_MM)
    for it in PARTICLES.values()
]
_BY_NAME = {it.name: it for species in [*_LISTED, ANYTHING] for it in (species, species.conjugate())}
_BY_NAME |= {name: _BY_NAME[PARTICLES[pid].name] for name, pid in TRACKS.items()}
_OWN_PID = 9_950_000  # as in the simulation


def _own_species(name: str, settings: str) -> Species:
    values = dict.fromkeys(["mass", "lifetime", "width"], 0.0)
    for setting in settings.split(","):
        key, _, number = (part.strip() for part in setting.partition("="))
        if key not in values or not re.fullmatch(r"(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", number):
            raise ConfigurationError(f"write a particle of your own as {name}{{mass=MEV,lifetime=PS}}")
        values[key] = float(number)
    stem = name.rstrip("+-")
    charge = name[len(stem) :].count("+") - name[len(stem) :].count("-")
    antiparticle = stem + ("-" if charge > 0 else "+") * abs(charge) if charge else ""
    flies = values["lifetime"] * _LIGHT_MM_PER_PS >= _SHORTEST_FLIGHT_MM
    return Species(
        name, antiparticle, (_OWN_PID + abs(charge)) * (-1 if charge < 0 else 1), charge, values["mass"], flies
    )


def species_named(name: object) -> Species:
    """By LHCb's name, such as K*(892)0, or as NAME{mass=MEV,lifetime=PS} for one of the user's own."""
    if isinstance(name, str) and (own := re.fullmatch(r"([^{]+)\{(.*)\}", name)):
        return _own_species(*own.groups())
    if not isinstance(name, str) or name not in _BY_NAME:
        starts = [known for known in _BY_NAME if known.startswith((f"{name}(", f"{name}+", f"{name}0"))]
        hint = f"did you mean {starts[0]}?" if starts else suggestion(str(name), _BY_NAME)
        raise ConfigurationError(
            f"there is no particle {name!r}; {hint if hint.endswith('?') else 'names are like pi+, KS0 and D*(2010)+'}"
        )
    return _BY_NAME[name]


@dataclass(frozen=True)
class Descriptor:
    """One step of a decay, such as "[D*(2010)+ -> D0 pi+]cc"."""

    parent: Species
    daughters: tuple[str, ...]
    has_conjugate: bool

    @staticmethod
    def parse(text: object) -> "Descriptor":
        conjugated = re.fullmatch(r"\s*\[(.*)\]\s*(?:cc|CC)\s*", text, re.DOTALL) if isinstance(text, str) else None
        sides = re.split(r"\s-->|->|=?=>|→", conjugated[1] if conjugated else str(text))
        if len(sides) > 2:
            raise ConfigurationError(f"{text!r} has several decays; combine the inner ones first, and pass their lists")
        if len(sides) < 2 or not isinstance(text, str) or "[" in sides[0]:
            raise ConfigurationError(f'a decay is written like "[D0 -> K- pi+]cc", not {text!r}')
        daughters = re.sub(r"\{.*?\}|\^", "", sides[1]).split()
        return Descriptor(species_named(sides[0].strip()), tuple(daughters), bool(conjugated))
