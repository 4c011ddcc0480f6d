"""Compiles what winnow lacks of a user's sequence into a shared library. Each piece is cached on its own."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..graph.sequence import Sequence
from ..language.cpp import includes, string
from .description import Description
from .emit_sequence import IMPLEMENTATION_HEADER
from .kit import Kit
from .pieces import Piece
from .user_algorithms import fingerprint


def _maker(key: str, type_name: str) -> str:
    """The symbol that integration/trigger/sequence_file.cpp looks for."""
    return (
        f'extern "C" {{\n__attribute__((visibility("default"))) winnow::Instance (*winnow_maker_of_{key})() =\n'
        f"    winnow::instantiate<winnow::{type_name}>;\n}}\n"
    )


def _source_of(piece: Piece) -> str:
    headers = [*piece.headers, *piece.kernel_headers, IMPLEMENTATION_HEADER]
    code = f"namespace winnow::part_{piece.key} {{\n{piece.declaration}{piece.definition}}}\n"
    return includes(headers) + code + _maker(piece.key, f"part_{piece.key}::{piece.name}")


def compile_sequence(kit: Kit, path: Path, help_text: str, sequence: Sequence, host: str) -> str:
    """The JSON that tells winnow of the result. `host` is the shared library that will load it, if no program does."""
    compiled = set(json.loads((kit.folder / "compiled_parts.json").read_text(encoding="utf-8")))
    description = Description(path.stem, help_text, sequence, lambda piece: piece.key in compiled)
    algorithms = description.user_algorithms
    text = description.text(fingerprint(algorithms))

    pieces = {
        it.name: (
            f"// {fingerprint([it])}\n#include {string(it.source)}\n{includes([IMPLEMENTATION_HEADER])}"
            + _maker(it.name, it.name),
            Path(it.source).name,
        )
        for it in algorithms
    }
    pieces |= {it.key: (_source_of(it), it.purpose) for it in description.pieces if it.key not in compiled}

    library = ""
    if pieces:
        command = [*kit.command("kernel"), "-c"]
        if not all(kit.path_of(command, source, ".o").exists() for source, _ in pieces.values()):
            print(f"winnow: compiling {path}", file=sys.stderr)
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            objects = list(pool.map(lambda piece: kit.build(command, piece[0], ".o", piece[1]), pieces.values()))
        libraries = [f"-L{kit.folder / 'lib'}", *kit.commands["libraries"], *([host] if host else [])]
        library = str(kit.build([*kit.command("link"), *map(str, objects), *libraries], "", ".so", path.name))
    return json.dumps(
        {"name": path.stem, "help": help_text, "description": text, "library": library, "algorithms": list(pieces)}
    )
