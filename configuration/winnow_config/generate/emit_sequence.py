"""Writes the C++ of a sequence that is compiled into winnow."""

import json
from collections.abc import Iterable

from ..language.cpp import BANNER, includes, string
from .description import Description
from .user_algorithms import fingerprint

IMPLEMENTATION_HEADER = "stream/sequence/implementation.h"
_HEADER_START = "#pragma once\n\nnamespace winnow {\nstruct CompiledSequence;\n}\n\n"


def _file(name: str, headers: Iterable[str], body: str, preamble: str = "") -> str:
    scope = f"namespace winnow::{name}_sequence"
    return f"{BANNER}{preamble}{includes(headers)}\n{scope} {{\n\n{body}}}  // {scope}\n"


def sequence_files(description: Description, homes: dict[str, str]) -> dict[str, str]:
    """The text of each file of one sequence, by its path. Only NAME.lines.cpp holds device code.

    `homes` has the sequence that compiles each piece, by its key. It gains those that no earlier sequence has.
    """
    name, pieces, algorithms = description.name, description.pieces, description.user_algorithms
    stem = f"sequences/{name}"
    text = description.text(fingerprint(algorithms))
    own = [piece for piece in pieces if homes.setdefault(piece.key, name) == name]
    others = dict.fromkeys(homes[piece.key] for piece in pieces if homes[piece.key] != name)
    entries = [f"{{{string(piece.key)}, instantiate<{piece.name}>}}" for piece in own]
    entries += [f"{{{string(algorithm.name)}, instantiate<{algorithm.name}>}}" for algorithm in algorithms]
    compact = json.dumps(json.loads(text), separators=(",", ":"))
    borrowing = "".join(
        f"  for (const Implementation& it : {other}_sequence::compiled().implementations)\n"
        "    own.implementations.push_back(it);\n"
        for other in others
    )
    maker = f"""\
CompiledSequence compiled() {{
  CompiledSequence own{{{string(name)}, {string(description.help)}, R"json({compact})json", {{{", ".join(entries)}}}}};
{borrowing}  return own;
}}

"""
    others_makers = "".join(
        f"namespace winnow::{other}_sequence {{\nCompiledSequence compiled();\n}}\n" for other in others
    )
    headers = [*(header for piece in own for header in piece.headers), *(it.header for it in algorithms)]
    kernel_headers = [f"{stem}.h", *(header for piece in own for header in piece.kernel_headers)]
    declarations = "".join(piece.declaration for piece in own) + "CompiledSequence compiled();\n\n"
    kernels = "".join(piece.definition for piece in own)
    return {
        f"{stem}.h": _file(name, headers, declarations, _HEADER_START + others_makers),
        f"{stem}.cpp": _file(name, [f"{stem}.h", IMPLEMENTATION_HEADER], maker),
        f"{stem}.lines.cpp": _file(name, kernel_headers, kernels) if kernels else BANNER,
        f"{stem}.json": text,
    }


def shared_files(descriptions: list[Description]) -> dict[str, str]:
    """The definition of `compiled_sequences()`, the kernels of users' algorithms, and the list of compiled lines."""
    names = sorted(description.name for description in descriptions)
    declarations = "".join(f"namespace {name}_sequence {{\nCompiledSequence compiled();\n}}\n" for name in names)
    source = f"""{BANNER}{includes([IMPLEMENTATION_HEADER])}
namespace winnow {{

{declarations}
std::vector<CompiledSequence> compiled_sequences() {{
  return {{{", ".join(f"{name}_sequence::compiled()" for name in names)}}};
}}

}}  // namespace winnow
"""
    return {
        "compiled_sequences.cpp": source,
        "user_algorithms.cpp": BANNER + includes(it.source for one in descriptions for it in one.user_algorithms),
        "compiled_parts.json": json.dumps(sorted({piece.key for one in descriptions for piece in one.pieces})),
    }
