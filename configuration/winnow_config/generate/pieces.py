"""Generated algorithms, as units that are compiled once and known by their code."""

from dataclasses import dataclass
from functools import cached_property

from ..graph.dataflow import Step
from .kit import digest
from .user_algorithms import headers_fingerprint

_USUAL_HEADERS = ("device/event_model/selections.h", "device/kernel/algorithm.h")


@dataclass(frozen=True)
class Piece:
    name: str
    declaration: str
    definition: str
    own_headers: tuple[str, ...]
    kernel_headers: tuple[str, ...]

    @property
    def headers(self) -> list[str]:
        """Those that its declaration needs."""
        return [*_USUAL_HEADERS, *self.own_headers]

    @cached_property
    def user_code(self) -> str:
        """Stands for the texts of the user's headers that it reads."""
        return headers_fingerprint(self.headers)

    @cached_property
    def key(self) -> str:
        return digest([self.user_code, self.declaration, self.definition])


def piece_of(step: Step) -> Piece | None:
    """Nothing unless the sequence has written the step's code."""
    algorithm, code = step.algorithm, step.algorithm.code
    if code is None:
        return None
    headers = (algorithm.header, *(table.producer.algorithm.header for _, table in step.inputs))
    return Piece(algorithm.name, code.declaration, code.definition, headers, code.kernel_headers)
