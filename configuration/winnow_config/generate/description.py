"""The JSON that describes a sequence to stream/sequence/loading.cpp: its buffers, steps, products and properties."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..errors import ConfigurationError
from ..graph.buffers import Buffer, plan_buffers
from ..graph.dataflow import Algorithm, Step, Table
from ..graph.line_kernels import LineKernel
from ..graph.products import products_of
from ..graph.schedule import schedule
from ..graph.sequence import ERROR_LINE, Sequence
from .emit_lines import Part, parts_of

Json = dict[str, Any]
_NONE = -1


class Description:
    """`is_compiled(part)` tells of a part that needs no compiler. The other lines are then split into small parts."""

    def __init__(
        self, name: str, help_text: str, sequence: Sequence, is_compiled: Callable[[Part], bool] | None = None
    ) -> None:
        self.name, self.help, self.sequence = name, help_text, sequence
        self.plan = schedule(sequence)
        self.buffers, self.buffers_of = plan_buffers(self.plan.steps)
        self.place_of = {step: place for place, step in enumerate(self.plan.steps)}
        self.parts: dict[Step, list[Part]] = {}
        for kernel in self.plan.kernels:
            parts = parts_of(kernel)
            if is_compiled and not all(map(is_compiled, parts)):
                parts = parts_of(kernel, small=True)
            self.parts[kernel.step] = parts

    @property
    def all_parts(self) -> list[Part]:
        return [part for parts in self.parts.values() for part in parts]

    @property
    def user_algorithms(self) -> list[Algorithm]:
        named: dict[str, Algorithm] = {}
        for algorithm in (step.algorithm for step in self.plan.steps if step.algorithm.source):
            if (other := named.setdefault(algorithm.name, algorithm)) != algorithm:
                raise ConfigurationError(f"{other.header} and {algorithm.header} both declare {algorithm.name}")
        return list(named.values())

    def _index(self, table: Table | None) -> int:
        if table is None:
            return _NONE
        return self.buffers_of[table.producer][table.producer.algorithm.tables.index(table.field)].index

    def _buffer(self, buffer: Buffer) -> Json:
        entry: Json = {"name": buffer.name, "first_step": buffer.first_step, "last_step": buffer.last_step}
        if buffer.field.role != "output":
            return entry | {"kind": "banks" if buffer.field.type.detector else "workspace"}
        table = Table(self.plan.steps[buffer.first_step], buffer.field)
        links = {column: self._index(target) for column, target in table.links.items()}
        return entry | {"kind": "output", "rows": self._index(table.rows), "links": links}

    def _step(self, step: Step) -> Json:
        producers = [table.producer for field, table in step.inputs if field.role == "input"]
        return {
            "name": step.name,
            "help": step.algorithm.help,
            "has_usual_name": step.has_usual_name,
            "needs": sorted({self.place_of[it] for it in producers + self.plan.gates[step]}),
            "buffers": [buffer.index for buffer in self.buffers_of[step]],
        }

    def _parts(self, step: Step) -> list[Json]:
        buffers = [buffer.index for buffer in self.buffers_of[step]]
        if step not in self.parts:
            return [{"algorithm": step.algorithm.name, "buffers": buffers}]
        return [
            {
                "algorithm": part.key,
                "buffers": [*map(self._index, part.tables), buffers[-1]],
                "steps": [self.place_of[it] for it in part.steps],
            }
            for part in self.parts[step]
        ]

    def _line_group(self, kernel: LineKernel) -> Json:
        report = self.plan.selection_reports.get(kernel.step)
        return {
            "lines": list(kernel.lines),
            "selections": self._index(kernel.step.selections),
            "candidates": self._index(kernel.rows),
            "vertices": self._index(kernel.source("TwoTrackVertices")),
            "tracks": self._index(kernel.source("FittedTracks") or kernel.source("VeloTracks")),
            "reported_candidates": self._index(report.candidates if report else None),
            "reported_tracks": self._index(report.tracks if report else None),
            "reported_hits": self._index(report.hits if report else None),
        }

    def _products(self) -> list[Json]:
        return [
            {
                "name": product.name,
                "is_exported": product.is_exported,
                "is_asked_for": product.is_asked_for,
                "tables": [{"buffer": self._index(table), "prefix": it} for table, it in product.tables.items()],
            }
            for product in products_of(self.sequence, self.plan.steps)
        ]

    def _properties(self) -> Json:
        values = {f"{step.name}.{name}": value for step in self.plan.steps for name, value in step.values}
        return values | {f"{line.name}.{it.name}": it.default for line in self.sequence.lines for it in line.properties}

    def _network_files(self) -> dict[str, str]:
        """The weights that lie beside the header of a user's algorithm."""
        paths = (
            Path(algorithm.header).with_name(f"network_{network}.json")
            for algorithm in self.user_algorithms
            for network in algorithm.networks
        )
        return {path.name: str(path) for path in paths if path.is_file()}

    def text(self, user_code: str = "") -> str:
        """`user_code` stands for the sources of the user's algorithms."""
        steps, lines = self.plan.steps, self.sequence.lines
        wiring = {
            "buffers": [self._buffer(buffer) for buffer in self.buffers],
            "steps": [self._step(step) for step in steps],
            "line_groups": [self._line_group(kernel) for kernel in self.plan.kernels],
            "lines": [ERROR_LINE, *(line.name for line in lines)],
            "event_cut": [self.place_of[step] for step in self.sequence.event_cut],
        }
        meaning = [
            {key: value for key, value in wiring.items() if key != "steps"},
            [
                (step.name, step.algorithm.name, self._step(step)["needs"], self._step(step)["buffers"])
                for step in steps
            ],
            [(line.terms, line.at_least, [self.place_of[step] for step in line.filters]) for line in lines],
            user_code,
        ]
        rest = {
            "name": self.name,
            "help": self.help,
            "structure": hashlib.sha256(json.dumps(meaning).encode()).hexdigest()[:16],
            "parts": [self._parts(step) for step in steps],
            "products": self._products(),
            "columns_read": sorted({(self._index(table), name) for line in lines for table, name in line.columns}),
            "tuned_in": ["", *(line.tuned_in for line in lines)],
            "network_files": self._network_files(),
            "properties": self._properties(),
        }
        return json.dumps(rest | wiring, indent=1) + "\n"
