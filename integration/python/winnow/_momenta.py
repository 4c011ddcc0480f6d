"""What physicists ask of a track, a photon or a candidate, from the columns that the trigger keeps."""

from typing import Any

import awkward as ak
import numpy as np

RECORD_NAME = "winnow_particle"


class _Particle:
    @property
    def momentum(self: Any) -> Any:
        """A vector of the `vector` package. It has four dimensions if the mass is known, as a photon's is."""
        import vector

        parts = {name: self[name] for name in ("px", "py", "pz", "mass") if name in self.fields}
        return vector.obj(**parts) if isinstance(self, ak.Record) else vector.zip(parts)


class ParticleRecord(_Particle, ak.Record):  # type: ignore[misc]
    pass


class ParticleArray(_Particle, ak.Array):  # type: ignore[misc]
    pass


ak.behavior[RECORD_NAME] = ParticleRecord
ak.behavior["*", RECORD_NAME] = ParticleArray


def kinematics_of(columns: dict[str, Any]) -> dict[str, Any]:
    """The fields that follow from a track's state or from a momentum. There are none for anything else."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        if {"qop", "tx", "ty"} <= columns.keys():
            qop, tx, ty = columns["qop"], columns["tx"], columns["ty"]
            pz = 1 / (abs(qop) * np.sqrt(1 + tx * tx + ty * ty))
            px, py, charge = pz * tx, pz * ty, np.sign(qop).astype(np.int32)
        elif {"px", "py", "pz"} <= columns.keys():
            px, py, pz = columns["px"], columns["py"], columns["pz"]
            charge = np.zeros(len(px), np.int32)
        else:
            return {}
        pt = np.sqrt(px * px + py * py)
        polar = {"p": np.sqrt(pt * pt + pz * pz), "pt": pt, "eta": np.arcsinh(pz / pt), "phi": np.arctan2(py, px)}
    return polar | {"px": px, "py": py, "pz": pz, "charge": charge}
