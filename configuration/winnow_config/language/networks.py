"""Networks over the quantities of any candidates."""

import inspect
from collections.abc import Iterable
from pathlib import Path

from ..errors import ConfigurationError, check_name, naming
from ..expressions import Value, log
from ..graph.fields import TableType
from ..quantities import column
from ..units import Measure
from .candidates import Candidates
from .generated_steps import StepWriter, output
from .scope import Scope

_SCORES = TableType("NetworkScores", columns=("score",), numbers=("score",), exported=("score",))
_LABELS = {"any": "is_signal", "beauty": "is_beauty_signal", "charm": "is_charm_signal"}
_MAX_INPUTS, _MAX_UNITS = 40, 64


def _as_input(value: Value) -> Value:
    if not isinstance(value, Value):
        raise ConfigurationError(f"its inputs must be quantities, not {value!r}")
    return value if value.log_floor is None else log(value, Measure(value.log_floor, value.dimension))


def network(
    name: str,
    candidates: Candidates,
    inputs: Iterable[Value] = (),
    *,
    rising: Iterable[Value] = (),
    signal: str = "any",
    units: int = 16,
) -> Value:
    """A score from 0 to 1, which `winnow train` teaches to tell the signal's candidates from those of minimum bias.

    It never falls as one of the quantities in `rising` grows. `signal` may limit it to "beauty" or "charm" signals. Its
    weights are in network_NAME.json, beside the file that calls this or in the folder of --parameters.
    """
    check_name(name, "a network")
    with naming(name):
        if not isinstance(candidates, Candidates) or candidates.rows is None:
            raise ConfigurationError(f"the second argument must be tracks, vertices or decays, not {candidates!r}")
        if isinstance(inputs, Value) or isinstance(rising, Value):
            raise ConfigurationError("its inputs are a list of quantities")
        monotonic = list(map(_as_input, rising))
        values = [*monotonic, *map(_as_input, inputs)]
        names = [value.name for value in values]
        if not 1 <= len(values) <= _MAX_INPUTS or len(set(names)) < len(names):
            raise ConfigurationError(f"it takes 1 to {_MAX_INPUTS} quantities with different names")
        if signal not in _LABELS or type(units) is not int or not 1 <= units <= _MAX_UNITS:
            raise ConfigurationError(f"signal is one of {', '.join(_LABELS)}, and units from 1 to {_MAX_UNITS}")

        scope = Scope.of(candidates)
        writer = StepWriter(name, "Scores candidates by a network", scope)
        rows = scope.read_own()
        codes = "".join(f"\n          {value.code(scope)}," for value in values)
    features = f"{writer.type_name}Features"
    preamble = f"""struct {features} : Table {{
  static constexpr TableInfo info{{.is_internal = true}};
  WINNOW_TABLE({features}, NetworkScores::planned_capacity);
  WINNOW_FEATURES("{" ".join(names)}");
}};

"""
    body = f"""\
    if (!scores.resize({rows}.size()) || !features.resize({rows}.size())) return Outcome::overflow;
    team.for_each_lanes({rows}.size(), [&](Lanes lanes) {{
      [[maybe_unused]] const Ints row = readable_rows(lanes);
      const std::array<Floats, {len(values)}> inputs{{{codes}}};
      lanes.store(scores.score, score_of(*network, inputs, lanes, features.value));
    }});
    return Outcome::done;
"""
    info = f'.name = "{name}", .label = "{_LABELS[signal]}", .weighting = "by_class", .rising_inputs = {len(monotonic)}'
    step = writer.step(
        [output("scores", _SCORES, follows=rows), output("features", TableType(features), follows=rows)],
        body,
        header="device/event_model/selections.h",
        kernel_headers=("device/selections/network_score.h",),
        preamble=preamble,
        members=f"  WINNOW_NETWORK(network, features, {units}, {info});\n",
        networks=(name,),
        weights_folder=str(Path(inspect.stack(0)[1].filename).resolve().parent),
    )
    return column(step.scores, "score")
