"""Lines that fill a histogram at the full rate, and keep no event."""

from collections.abc import Iterable
from itertools import pairwise

from ..errors import ConfigurationError, naming
from ..expressions import Constant, Cut, Value
from ..graph.fields import TableType
from . import cpp
from .candidates import Candidates
from .generated_steps import SELECTIONS, StepWriter, output
from .lines import Line
from .scope import Scope

_MAX_BINS = 4000


class Axis:
    """A quantity, and the rising edges of its bins."""

    def __init__(self, value: Value, edges: Iterable[Constant]) -> None:
        if not isinstance(value, Value) or not isinstance(edges, Iterable):
            raise ConfigurationError("an axis is a quantity and a list of edges, as in Axis(pt, [0, 1 * GeV, 5 * GeV])")
        self.value = value
        self.edges = [value.bound(edge).value for edge in edges]
        self.bins = len(self.edges) - 1
        if self.bins < 1 or not all(low < high for low, high in pairwise(self.edges)):
            raise ConfigurationError(f"the axis of {value.name} needs at least two edges, which must rise")


class HistogramLine(Line):
    """Counts the candidates that pass the cut, in bins of one quantity or two. The report has the counts."""

    def __init__(self, name: str, candidates: Candidates, cut: Cut, x: Axis, y: Axis | None = None) -> None:
        super().__init__(name, candidates, cut, tune=())
        self.axes = [x] if y is None else [x, y]
        with naming(name):
            if candidates.rows is None or not all(isinstance(axis, Axis) for axis in self.axes):
                raise ConfigurationError("it takes candidates that are not events, a cut, and one Axis or two")
            if x.bins * (y.bins if y else 1) > _MAX_BINS:
                raise ConfigurationError(f"a histogram may have {_MAX_BINS} bins")
            scope = Scope.of(candidates)
            writer = StepWriter(name, f"Fills a histogram of {' and '.join(it.value.name for it in self.axes)}", scope)
            rows, cuts = scope.read_own(), writer.cuts(cut, scope)
            tables = [f"{writer.type_name}_edges_{place}" for place in range(len(self.axes))]
            bins = [
                f"bin_between({table}, {axis.bins}, {axis.value.code(scope)}), {axis.bins}"
                for table, axis in zip(tables, self.axes, strict=True)
            ]
        edges = "".join(
            f"    static constexpr float {table}[]{{{', '.join(map(cpp.number, axis.edges))}}};\n"
            for table, axis in zip(tables, self.axes, strict=True)
        )
        body = f"""{edges}\
    if (!selections.resize({rows}.size())) return Outcome::overflow;
    if (!entries.resize(list_passing(team, {rows}.size(), selections.row{cuts}))) return Outcome::overflow;
    team.for_each_lanes(entries.size(), [&](Lanes lanes) {{
      const Ints row = lanes.load_or_first(selections.row);
      lanes.store(entries.place, place_in_histogram({bins[0]}, {bins[1] if y else "0, 1"}));
    }});
    return Outcome::done;
"""
        self.step = writer.step(
            [output("entries", TableType("HistogramEntries")), SELECTIONS],
            body,
            header="device/event_model/selections.h",
            kernel_headers=("device/selections/line_histogram.h",),
        )
