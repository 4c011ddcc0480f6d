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
from ..language.lines import Line
from ..language.records import Node
from .emit_lines import parts_of
from .pieces import Piece, piece_of

Json = dict[str, Any]
_NONE = -1


class Description:
    """`is_compiled(piece)` tells of a piece that needs no compiler. The other lines are then split into small parts."""

    def __init__(
        self, name: str, help_text: str, sequence: Sequence, is_compiled: Callable[[Piece], bool] = lambda _: True
    ) -> None:
        self.name, self.help, self.sequence = name, help_text, sequence
        self.plan = schedule(sequence)
        self.buffers, self.buffers_of = plan_buffers(self.plan.steps)
        self.place_of = {step: place for place, step in enumerate(self.plan.steps)}
        self.parts = {kernel.step: parts_of(kernel, is_compiled) for kernel in self.plan.kernels}

    @property
    def pieces(self) -> list[Piece]:
        of_lines = (part.piece for parts in self.parts.values() for part in parts)
        return [*filter(None, map(piece_of, self.plan.steps)), *of_lines]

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
            "is_generated": bool(step.algorithm.code) or step in self.parts,
            "cuts": step.algorithm.cuts,
            "needs": sorted({self.place_of[it] for it in producers + self.plan.gates[step]}),
            "buffers": [buffer.index for buffer in self.buffers_of[step]],
        }

    def _parts(self, step: Step) -> list[Json]:
        buffers = [buffer.index for buffer in self.buffers_of[step]]
        if step not in self.parts:
            piece = piece_of(step)
            return [{"algorithm": piece.key if piece else step.algorithm.name, "buffers": buffers}]
        return [
            {
                "algorithm": part.piece.key,
                "buffers": [*map(self._index, part.tables), *buffers[-2:]],
                "steps": [self.place_of[it] for it in part.steps],
            }
            for part in self.parts[step]
        ]

    def _line_group(self, kernel: LineKernel) -> Json:
        return {"lines": list(kernel.lines), "fired": self._index(kernel.step.fired)}

    def _node(self, node: Node) -> Json:
        report = self.plan.reports.get(node.table) if node.table else None
        return {
            "kind": node.kind,
            "buffer": self._index(node.table),
            "reported": self._index(report.reported_tracks if report else None),
            "row": node.row,
            "values": node.values,
            "children": list(map(self._node, node.children)),
        }

    def _line(self, line: Line) -> Json:
        return {
            "tuned_in": line.tuned_in,
            "matched": line.matched,
            "at_least": line.at_least,
            "cuts": line.texts,
            "tables": list(map(self._index, line.tables)),
            "filters": [self.place_of[step] for step in line.filters],
            "candidates": self._index(line.candidates.rows),
            "tree": self._node(line.record.tree),
            "values": [
                {"name": it.name, "unit": it.unit, "is_whole": it.is_whole, "is_extra": it.is_extra}
                for it in line.record.values
            ],
            "thresholds": [
                {
                    "name": it.threshold,
                    "value": line.record.place_of_threshold[it.threshold],
                    "is_tuned": it.threshold in line.tuned,
                }
                for it in line.limits
                if it.is_binding
            ],
        }

    def _line_histograms(self) -> list[Json]:
        return [
            {
                "name": line.name,
                "buffer": self._index(line.step.entries),
                "axes": [
                    {"name": it.value.name, "unit": it.value.dimension.unit, "edges": it.edges} for it in line.axes
                ],
            }
            for line in self.sequence.histogram_lines
        ]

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
        return values | {
            f"{line.name}.{it.name}": it.default for line in self.sequence.deciding_lines for it in line.properties
        }

    def _network_files(self) -> dict[str, str]:
        """The weights that lie beside the header of a user's algorithm, or beside the file that declares a network."""
        paths = (
            Path(step.algorithm.weights_folder, f"network_{network}.json")
            for step in self.plan.steps
            if step.algorithm.weights_folder
            for network in step.algorithm.networks
        )
        return {path.name: str(path) for path in paths if path.is_file()}

    def text(self, user_code: str = "") -> str:
        """`user_code` stands for the sources of the user's algorithms."""
        steps, lines = self.plan.steps, self.sequence.deciding_lines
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
            [step.algorithm.code.definition for step in steps if step.algorithm.code],
            user_code,
        ]
        columns = [
            *(it for line in lines for it in line.columns),
            *(it for step in steps for it in step.algorithm.columns_read),
        ]
        rest = {
            "name": self.name,
            "help": self.help,
            "structure": hashlib.sha256(json.dumps(meaning).encode()).hexdigest()[:16],
            "parts": [self._parts(step) for step in steps],
            "products": self._products(),
            "columns_read": sorted({(self._index(table), name) for table, name in columns}),
            "line_info": list(map(self._line, lines)),
            "line_histograms": self._line_histograms(),
            "network_files": self._network_files(),
            "properties": self._properties(),
        }
        return json.dumps(rest | wiring, indent=1) + "\n"
