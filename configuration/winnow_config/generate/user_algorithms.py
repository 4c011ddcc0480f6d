"""Algorithms that live beside a user's sequence."""

import inspect
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

from ..errors import ConfigurationError
from ..graph.catalogue import algorithm_of
from ..graph.dataflow import Algorithm
from ..language.cpp import includes, string
from .kit import Kit, call, digest

kits: list[Kit] = []  # the generator's, once it has one


def with_includes(paths: Iterable[Path]) -> list[Path]:
    """The files, and the user's own files that they include."""
    found = list(dict.fromkeys(paths))
    for path in found:
        for name in re.findall(rb'#\s*include\s*"([^"]+)"', path.read_bytes()):
            other = (path.parent / os.fsdecode(name)).resolve()
            if other.is_file() and other not in found:
                found.append(other)
    return found


def files_of(algorithms: Iterable[Algorithm]) -> list[Path]:
    return with_includes(Path(path) for algorithm in algorithms for path in (algorithm.header, algorithm.source))


def fingerprint(algorithms: Iterable[Algorithm]) -> str:
    return digest(path.read_bytes() for path in files_of(algorithms))


def headers_fingerprint(headers: Iterable[str]) -> str:
    """A comment that changes with those of the headers that are the user's. The kit's have relative paths."""
    own = with_includes(Path(header) for header in headers if Path(header).is_absolute())
    return f"// {digest(path.read_bytes() for path in own)}\n"


def load_algorithm(header: str | os.PathLike[str]) -> Algorithm:
    """The algorithm FindThings of find_things.h and find_things.cpp. The path starts at the file that calls this."""
    path = (Path(inspect.stack(0)[1].filename).parent / header).resolve()
    source = path.with_suffix(".cpp")
    for file in (path, source):
        if not file.is_file():
            raise ConfigurationError(f"an algorithm is a header and a source, and there is no {file}")
    name = path.stem.title().replace("_", "")
    if not re.search(rf"WINNOW_(ALGORITHM|FILTER)\(\s*{re.escape(name)}\b".encode(), path.read_bytes()):
        raise ConfigurationError(f"{path.name} must declare the algorithm {name}, with WINNOW_ALGORITHM({name}, ...)")
    if any(entry["name"] == name for entry in json.loads((kits[0].folder / "catalogue.json").read_bytes())):
        raise ConfigurationError(f"winnow has an algorithm {name} already; give yours another name")

    text = headers_fingerprint([str(path)]) + includes([str(path), "stream/sequence/catalogue.h"])
    text += f"int main() {{ return winnow::print_catalogue(winnow::entry_of<winnow::{name}>({string(str(path))})); }}\n"
    program = kits[0].build(kits[0].command("host"), text, ".catalogue", path.name)
    (entry,) = json.loads(call([str(program)], path.name))
    algorithm = algorithm_of(entry, str(source))
    for field in algorithm.tables:
        if field.role == "output" and not field.relations.is_stated:
            raise ConfigurationError(
                f"{path.name}: the output {field.name} must say follows(TABLE), links(...) or own_rows"
            )
    return algorithm
