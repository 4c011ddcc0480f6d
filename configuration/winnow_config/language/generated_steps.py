"""Steps whose kernels are written from a sequence's cuts and quantities."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..expressions import Cut
from ..graph.dataflow import Algorithm, GeneratedCode, Step, Table, first_equal
from ..graph.fields import PropertyField, Relations, TableField, TableType
from . import cpp
from .scope import Scope
from .thresholds import Thresholds

QUANTITY_HEADERS = (
    "device/kernel/kernel.h",
    "device/particles/event_quantities.h",
    "device/particles/isolation.h",
    "device/particles/particle_quantities.h",
    "device/particles/photon_quantities.h",
    "device/selections/cuts.h",
    "device/selections/displaced_track_curve.h",
)
SELECTIONS = TableField("selections", "workspace", TableType("Selections"))


def cut_arguments(codes: Iterable[str]) -> str:
    """The last arguments of a C++ function that takes cuts."""
    return "".join(f",\n             [&]([[maybe_unused]] Ints row) {{ return {code}; }}" for code in codes)


def input_field(table: Table, *, is_required: bool = True) -> TableField:
    return TableField(cpp.member(table), "input" if is_required else "optional_input", table.type)


def table_declaration(table: TableField) -> str:
    return f"  WINNOW_{table.role.upper()}({table.type.name}, {table.name});\n"


@dataclass
class StepWriter:
    """Gathers what a kernel reads and may be set to, and then makes its step."""

    name: str
    help: str
    scope: Scope
    thresholds: Thresholds = field(default_factory=Thresholds)
    cut_texts: list[str] = field(default_factory=list)

    @property
    def type_name(self) -> str:
        return "Step_" + self.name

    def cuts(self, cut: Cut, scope: Scope, remark: str = "") -> str:
        terms = [term(self.thresholds) for term in cut.terms]
        self.cut_texts += [term.text + remark for term in terms]
        return cut_arguments(term.code(scope) for term in terms)

    def step(
        self,
        own_tables: list[TableField],
        body: str,
        *,
        header: str,
        kernel_headers: tuple[str, ...] = (),
        preamble: str = "",
        members: str = "",
        networks: tuple[str, ...] = (),
        weights_folder: str = "",
    ) -> Step:
        """`header` declares the types of `own_tables`, and `body` is that of the kernel's `run`."""
        inputs = tuple((input_field(table), table) for table in self.scope.tables)
        tables = (*(declared for declared, _ in inputs), *own_tables)
        properties = "".join(map(_property_declaration, self.thresholds.fields))
        name = self.type_name
        declaration = f"""{preamble}struct {name} {{
  WINNOW_ALGORITHM({name}, "");
{"".join(map(table_declaration, tables))}{members}{properties}}};

"""
        definition = f"""struct {name}Kernel : Kernel<{name}> {{
  static constexpr int team_size = 64;
  static constexpr int max_registers = 128;

  WINNOW_DEVICE Outcome run() const {{
    [[maybe_unused]] const {name}& settings = *this;
{body}  }}
}};

void {name}::launch(const Launch& where) const {{ launch_kernel<{name}Kernel>(*this, where); }}

"""
        algorithm = Algorithm(
            name=name,
            header=header,
            help=self.help,
            is_filter=False,
            tables=tables,
            properties=(),
            networks=networks,
            code=GeneratedCode(declaration, definition, (*QUANTITY_HEADERS, *kernel_headers)),
            weights_folder=weights_folder,
            columns_read=tuple(self.scope.columns),
            cuts=tuple(self.cut_texts),
        )
        values = tuple((it.name, it.default) for it in self.thresholds.fields)
        return first_equal(Step(algorithm, self.name, inputs, values))


def _property_declaration(it: PropertyField) -> str:
    """Its value comes from the sequence's description, so that a new one needs no compiler."""
    texts = ", ".join([cpp.string(it.unit), cpp.string(it.help), cpp.number(it.low), cpp.number(it.high)])
    return f"  WINNOW_PROPERTY({it.type}, {it.name}, 0, {texts});\n"


def output(name: str, table_type: TableType, follows: str = "", links: Iterable[tuple[str, str]] = ()) -> TableField:
    return TableField(name, "output", table_type, Relations(True, follows, tuple(links)))
