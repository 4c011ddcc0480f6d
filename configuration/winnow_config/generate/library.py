"""Compiles what winnow lacks of a user's sequence into a shared library. No piece of it is compiled twice."""

import json
import os
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..graph.dataflow import Algorithm
from ..graph.sequence import Sequence
from ..language.cpp import includes, string
from .description import Description
from .emit_sequence import IMPLEMENTATION_HEADER
from .kit import Kit
from .pieces import Piece
from .user_algorithms import fingerprint


def _maker(key: str, type_name: str) -> str:
    """The symbol that integration/trigger/sequence_file.cpp looks for. Two objects may hold the same piece."""
    return (
        f'extern "C" {{\n__attribute__((weak, visibility("default"))) winnow::Instance (*winnow_maker_of_{key})() =\n'
        f"    winnow::instantiate<winnow::{type_name}>;\n}}\n"
    )


def _source_of_piece(piece: Piece) -> str:
    headers = [*piece.headers, *piece.kernel_headers, IMPLEMENTATION_HEADER]
    code = f"namespace winnow::part_{piece.key} {{\nnamespace {{\n{piece.declaration}{piece.definition}}}\n}}\n"
    return includes(headers) + code + _maker(piece.key, f"part_{piece.key}::{piece.name}")


def _source_of_algorithm(algorithm: Algorithm) -> str:
    text = f"// {fingerprint([algorithm])}\n#include {string(algorithm.source)}\n{includes([IMPLEMENTATION_HEADER])}"
    return text + _maker(algorithm.name, algorithm.name)


def _units_of(pieces: list[Piece], cores: int) -> list[list[Piece]]:
    """A piece alone spends most of its time on headers, so each core gets several.

    Those that read other versions of a user's headers stay apart, so that no object in use holds code of an old one.
    """
    alike = defaultdict(list)
    for piece in sorted(pieces, key=lambda it: len(it.definition), reverse=True):
        alike[piece.user_code].append(piece)
    return [group[core::cores] for group in alike.values() for core in range(min(cores, len(group)))]


def _objects_of(kit: Kit, path: Path, algorithms: list[Algorithm], pieces: list[Piece]) -> list[Path]:
    """The cache has a link from each piece to the object that holds it."""
    command = [*kit.command("kernel"), "-c"]
    sources = {piece: _source_of_piece(piece) for piece in pieces}
    links = {piece: kit.path_of(command, source, ".piece") for piece, source in sources.items()}
    missing = [piece for piece, link in links.items() if not link.exists()]
    if missing or not all(kit.path_of(command, _source_of_algorithm(it), ".o").exists() for it in algorithms):
        print(f"winnow: compiling {path}", file=sys.stderr)

    def compile_algorithm(algorithm: Algorithm) -> Path:
        return kit.build(command, _source_of_algorithm(algorithm), ".o", Path(algorithm.source).name)

    def compile_unit(unit: list[Piece]) -> None:
        built = kit.build(command, "".join(sources[it] for it in unit), ".o", f"the generated code of {path.name}")
        for piece in unit:
            kit.link(links[piece], built)

    cores = len(os.sched_getaffinity(0))
    with ThreadPoolExecutor(cores) as pool:
        own, units = pool.map(compile_algorithm, algorithms), pool.map(compile_unit, _units_of(missing, cores))
        objects = list(own)
        list(units)
    return [*objects, *dict.fromkeys(link.resolve() for link in links.values())]


def compile_sequence(kit: Kit, path: Path, help_text: str, sequence: Sequence, host: str) -> str:
    """The JSON that tells winnow of the result. `host` is the shared library that will load it, if no program does."""
    compiled = set(json.loads((kit.folder / "compiled_parts.json").read_text(encoding="utf-8")))
    description = Description(path.stem, help_text, sequence, lambda piece: piece.key in compiled)
    algorithms = description.user_algorithms
    text = description.text(fingerprint(algorithms))
    pieces = {it.key: it for it in description.pieces if it.key not in compiled}

    library = ""
    if algorithms or pieces:
        objects = _objects_of(kit, path, algorithms, list(pieces.values()))
        libraries = [f"-L{kit.folder / 'lib'}", *kit.commands["libraries"], *([host] if host else [])]
        library = str(kit.build([*kit.command("link"), *map(str, objects), *libraries], "", ".so", path.name))
    keys = [*(it.name for it in algorithms), *pieces]
    return json.dumps(
        {"name": path.stem, "help": help_text, "description": text, "library": library, "algorithms": keys}
    )
