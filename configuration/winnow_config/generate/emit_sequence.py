"""Writes the C++ of a sequence that is compiled into winnow."""

import json
from collections.abc import Iterable

from ..language.cpp import BANNER, includes, string
from .description import Description
from .emit_lines import KERNEL_HEADERS
from .user_algorithms import fingerprint

IMPLEMENTATION_HEADER = "stream/sequence/implementation.h"
_HEADER_START = "#pragma once\n\nnamespace winnow {\nstruct CompiledSequence;\n}\n\n"


def _file(name: str, headers: Iterable[str], body: str, preamble: str = "") -> str:
    scope = f"namespace winnow::{name}_sequence"
    return f"{BANNER}{preamble}{includes(headers)}\n{scope} {{\n\n{body}}}  // {scope}\n"


def sequence_files(description: Description) -> dict[str, str]:
    """The text of each file of one sequence, by its path. Only NAME.lines.cpp holds device code."""
    name, parts, algorithms = description.name, description.all_parts, description.user_algorithms
    stem = f"sequences/{name}"
    text = description.text(fingerprint(algorithms))
    entries = [f"{{{string(part.key)}, instantiate<{part.name}>}}" for part in parts]
    entries += [f"{{{string(algorithm.name)}, instantiate<{algorithm.name}>}}" for algorithm in algorithms]
    compact = json.dumps(json.loads(text), separators=(",", ":"))
    maker = f"""\
CompiledSequence compiled() {{
  return {{{string(name)}, {string(description.help)}, R"json({compact})json", {{{", ".join(entries)}}}}};
}}

"""
    headers = [*(header for part in parts for header in part.headers), *(it.header for it in algorithms)]
    declarations = "".join(part.declaration() for part in parts) + "CompiledSequence compiled();\n\n"
    kernels = "".join(part.definition() for part in parts)
    return {
        f"{stem}.h": _file(name, headers, declarations, _HEADER_START),
        f"{stem}.cpp": _file(name, [f"{stem}.h", IMPLEMENTATION_HEADER], maker),
        f"{stem}.lines.cpp": _file(name, [f"{stem}.h", *KERNEL_HEADERS], kernels) if kernels else BANNER,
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
        "compiled_parts.json": json.dumps(sorted({part.key for one in descriptions for part in one.all_parts})),
    }
