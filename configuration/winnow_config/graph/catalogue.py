"""What the algorithms' headers declare, from the JSON that stream/sequence/catalogue.h prints."""

from pathlib import Path
from typing import Any

from ..errors import ConfigurationError, suggestion
from .dataflow import Algorithm
from .fields import PropertyField, Relations, TableField, TableType


def _table(entry: dict[str, Any], algorithm: str) -> TableField:
    info: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value for key, value in entry["type"].items()
    }
    relations = Relations.parse(entry["relations"], f"{algorithm}.{entry['name']}")
    return TableField(entry["name"], entry["role"], TableType(**info), relations)


def _check_relations(algorithm: Algorithm) -> None:
    tables = {field.name: field.type for field in algorithm.tables if field.role != "workspace"}
    for field in algorithm.tables:
        owner, relations = f"{algorithm.name}.{field.name}", field.relations
        for reference in filter(None, [relations.follows, *(target for _, target in relations.links)]):
            name = reference.partition(".")[0]
            if name not in tables or reference == field.name == relations.follows:
                raise ConfigurationError(f"{owner}: there is no other table {name}; {suggestion(name, tables)}")
        for column, _ in relations.links:
            if column not in field.type.columns:
                raise ConfigurationError(f"{owner} has no column {column}; {suggestion(column, field.type.columns)}")


def algorithm_of(entry: dict[str, Any], source: str = "") -> Algorithm:
    fields: dict[str, Any] = {
        "tables": tuple(_table(table, entry["name"]) for table in entry["tables"]),
        "properties": tuple(PropertyField(**field) for field in entry["properties"]),
        "networks": tuple(entry["networks"]),
    }
    algorithm = Algorithm(**entry | fields, source=source, weights_folder=str(Path(source).parent) if source else "")
    _check_relations(algorithm)
    return algorithm
