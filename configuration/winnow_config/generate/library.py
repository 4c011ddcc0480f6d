"""Compiles what winnow lacks of a user's sequence into a shared library. Each piece is cached on its own."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..graph.sequence import Sequence
from ..language.cpp import includes, string
from .description import Description
from .emit_lines import KERNEL_HEADERS, Part
from .emit_sequence import IMPLEMENTATION_HEADER
from .kit import Kit
from .user_algorithms import fingerprint


def _maker(key: str, type_name: str) -> str:
    """The symbol that integration/trigger/sequence_file.cpp looks for."""
    return (
        f'extern "C" {{\n__attribute__((visibility("default"))) winnow::Instance (*winnow_maker_of_{key})() =\n'
        f"    winnow::instantiate<winnow::{type_name}>;\n}}\n"
    )


def _part_source(part: Part) -> str:
    headers = [*part.headers, *KERNEL_HEADERS, IMPLEMENTATION_HEADER]
    code = f"namespace winnow::part_{part.key} {{\n{part.declaration()}{part.definition()}}}\n"
    return includes(headers) + code + _maker(part.key, f"part_{part.key}::{part.name}")


def compile_sequence(kit: Kit, path: Path, help_text: str, sequence: Sequence, host: str) -> str:
    """The JSON that tells winnow of the result. `host` is the shared library that will load it, if no program does."""
    compiled = set(json.loads((kit.folder / "compiled_parts.json").read_text(encoding="utf-8")))
    description = Description(path.stem, help_text, sequence, lambda part: part.key in compiled)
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
    for part in description.all_parts:
        if part.key not in compiled:
            pieces[part.key] = (_part_source(part), f"the code of {part.lines[0]!r} and its neighbours")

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
