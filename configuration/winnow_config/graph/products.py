"""Gathers the tables with the same rows into products, and names them. docs/sequences.md has the rules."""

from dataclasses import dataclass, field

from ..errors import ConfigurationError
from .dataflow import Step, Table, with_ancestors
from .sequence import Sequence

# The fields that each event has in Python and in saved objects, beside its products.
_EVENT_FIELDS: tuple[str, ...] = ("run", "event", "accepted", "flagged", "decisions", "candidates", "candidate_values")
_EVENT_FIELDS += ("true_particles", "true_pvs", "true_signal")
_EVENT_PREFIXES = ("event_", "gps_time_", "steps_", "decisions_")


@dataclass
class Product:
    name: str
    is_exported: bool
    is_asked_for: bool  # named in the sequence's outputs
    tables: dict[Table, str] = field(default_factory=dict)  # each with the prefix of its columns' names


class _Namer:
    def __init__(self, sequence: Sequence, steps: list[Step]) -> None:
        self.outputs = sequence.outputs
        self.tables = [table for step in steps for table in step.outputs]
        asked = {*sequence.kept_tables, *(table for line in sequence.lines for table in line.tables)}
        self.read = {table for step in steps for _, table in step.inputs}
        self.asked = asked
        self.refined = {
            source
            for table in self.tables
            for step in with_ancestors([table.producer])
            for _, source in step.inputs
            if source.type.name == table.type.name and (source.rows in (source, table.rows))
        }
        followed = {table.rows for table in self.tables if table.rows != table}
        self.drafts = self.refined - asked - followed
        self.names: dict[Table, str] = {}

    def rank(self, table: Table) -> tuple[bool, ...]:
        return table.producer.has_usual_name, table not in self.refined, table in self.read, table in self.asked

    def links_as_usual(self, table: Table) -> bool:
        wanted = table.type.links_into.split()
        return not wanted or all(self.names.get(target.rows) in wanted for target in table.links.values())

    def give_usual_name(self, name: str) -> None:
        rivals = [
            table
            for table in self.tables
            if table.type.product == name
            and table.rows == table
            and table not in self.drafts
            and table not in self.names
            if self.links_as_usual(table)
        ]
        best = [table for table in rivals if self.rank(table) == max(map(self.rank, rivals))]
        if not best or name in self.outputs:
            return
        if len(best) == 1:
            self.names[best[0]] = name
        elif best[0].producer.has_usual_name:
            raise ConfigurationError(f"{best[0]!r} and {best[1]!r} could both be {name}; name one so in outputs=")

    def name_products(self) -> None:
        usual = {table.type.product: table.type for table in self.tables if table.type.product}
        for name, (first, *_) in self.outputs.items():
            if name in usual and first.rows.type.product != name:
                raise ConfigurationError(
                    f"the output {name} must have the rows of {usual[name].name}, not of {first!r}"
                )
            if name in usual:
                self.names[first.rows] = name
        # A table that needs usual links waits for the tables that it points into.
        for name in sorted(usual, key=lambda name: bool(usual[name].links_into)):
            self.give_usual_name(name)
        for name, (first, *_) in self.outputs.items():
            self.names.setdefault(first.rows, name)
            if name in usual and not self.links_as_usual(first.rows):
                targets = " and ".join(map(repr, first.rows.links.values()))
                raise ConfigurationError(f"{first!r} points into {targets}, so it cannot be {name}")

    def own_name(self, rows: Table) -> str:
        step = rows.producer
        siblings = [table for table in step.outputs if table.rows == table and table.type.product]
        if siblings != [rows]:
            return f"{step.name}_{rows.field.name}"
        noun = step.name.removeprefix("find_")
        taken = {*self.outputs, *(name for table in self.tables for name in (table.type.product, table.producer.name))}
        return step.name if noun in taken or noun in _EVENT_FIELDS else noun

    def product(self, rows: Table) -> Product:
        name = self.names.get(rows) or self.own_name(rows)
        asked = self.outputs.get(name, ())
        members = [table for table in self.tables if table.rows == rows != table and table not in self.drafts]
        members.sort(key=lambda table: table.producer.name)
        members.sort(key=self.rank, reverse=True)
        is_exported = bool(asked or (rows.type.product and rows not in self.drafts))
        return self.gathered(Product(name, is_exported, bool(asked)), [rows, *asked, *members], asked)

    def gathered(self, product: Product, tables: list[Table], asked: tuple[Table, ...]) -> Product:
        """Columns keep their plain names unless those are taken, or would mislead about where a link points."""
        taken: set[str] = set()
        for table in dict.fromkeys(tables):
            misleads = table.rows != table and table not in asked and not self.links_as_usual(table)
            is_plain = not misleads and table.type.name != "NetworkScores" and taken.isdisjoint(table.type.exported)
            product.tables[table] = "" if is_plain else f"{table.producer.name}_"
            taken.update(table.type.exported if is_plain else ())
        return product


def products_of(sequence: Sequence, steps: list[Step]) -> list[Product]:
    """One for each table that has rows of its own, and one for each further output that names such rows again."""
    namer = _Namer(sequence, steps)
    namer.name_products()
    products = [namer.product(table) for table in namer.tables if table.rows == table]
    for name, tables in sequence.outputs.items():
        if namer.names[tables[0].rows] != name:
            products.append(namer.gathered(Product(name, True, True), list(tables), tables))

    names: set[str] = set()
    for product in products:
        is_reserved = product.name in _EVENT_FIELDS or (
            product.is_asked_for and product.name.startswith(_EVENT_PREFIXES)
        )
        if product.is_exported and (product.name in names or is_reserved):
            raise ConfigurationError(
                f"the name {product.name} is taken, so {next(iter(product.tables))!r} needs another"
            )
        names.update([product.name] if product.is_exported else [])
    return products
