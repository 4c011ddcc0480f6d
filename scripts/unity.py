"""Joins source files into few translation units, since most of a file's compile time goes into the headers.

    python3 scripts/unity.py PREFIX SOURCE...

It writes PREFIX-0.cpp and so on, and prints what to compile in place of the sources. Files whose private names could
meet are kept apart, so a source need not know that it is joined. Names are found by their place: clang-format starts a
line with each declaration at the level of a namespace.
"""

import functools
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MAX_FILES_IN_UNIT = 40  # so that no unit takes much longer than the lines of hlt1_pp
HEADING = "// Written by scripts/unity.py.\n"

Declaration = tuple[str, str]  # a name, and its line


def project_headers(path: Path) -> Iterator[Path]:
    names = re.findall(r'^#include "(.*)"', text_of(path), re.MULTILINE)
    return (ROOT / name for name in names if (ROOT / name).exists())


@functools.cache
def text_of(path: Path) -> str:
    """A source without its comments. A generated one, which may not exist yet and has its own namespace, is empty."""
    return "" if "generated" in path.parts[-3:] else re.sub(r"//.*", "", path.read_text())


def declarations(text: str) -> Iterator[Declaration]:
    for line in re.findall(r"^(?:[A-Za-z]|\[\[).*", text, re.MULTILINE):
        bare = re.sub(r"\[\[.*?\]\]|alignas\(.*?\)|<.*?>+(?=[ &*:(]|$)", "", line)
        if named := re.match(r"(?:struct|class|union|enum class|enum|concept) +(\w+)\b(?!::)", bare):
            yield named[1], line
        elif alias := re.match(r"(?:using|namespace) (?:[\w:]+::)?(\w+)(?: =|;)", bare):
            yield alias[1], line
        elif declared := re.match(r"(?!namespace |using )[\w:*& ]+ (\w+)(?:[({\[;]| =)", bare):
            yield declared[1], line
            yield from ((name, line) for name in re.findall(r", (\w+) =", bare.partition("(")[0]))
    for values in re.findall(r"^enum (?!class)[^{]*\{(.*?)\}", text, re.MULTILINE | re.DOTALL):
        yield from ((name, values) for name in re.findall(r"(?:^|,)\s*(\w+)", values))


@functools.cache
def declarations_of_headers(path: Path) -> frozenset[Declaration]:
    found: set[Declaration] = set()
    for header in project_headers(path):
        found.update(declarations(text_of(header)), declarations_of_headers(header))
    return frozenset(found)


@dataclass
class Source:
    path: Path
    private: set[Declaration]
    defined: set[str]  # also the public names, of which a program may choose between two definitions
    visible: set[Declaration]
    called: set[str]
    leaks: bool  # whether it defines a macro or uses a whole namespace

    @classmethod
    def read(cls, path: Path) -> "Source":
        text = text_of(path)
        own, of_headers = set(declarations(text)), declarations_of_headers(path)
        public_names = {name for name, _ in of_headers}
        unnamed = "".join(re.findall(r"^namespace \{$.*?^\} *$", text, re.MULTILINE | re.DOTALL))
        return cls(
            path,
            private={it for it in own if it[0] not in public_names} | set(declarations(unnamed)),
            defined={name for name, line in own if not line.startswith("using ")},
            visible=own | of_headers,
            called=set(re.findall(r"(?<![\w.:>])(\w+)\(", text)),
            leaks=bool(re.search(r"^(#define|using namespace) ", text, re.MULTILINE)),
        )

    def disturbs(self, other: "Source") -> bool:
        same_aliases = {it for it in self.private & other.visible if it[1].startswith("using ")}
        names = {name for name, _ in self.private - same_aliases}
        return bool(names & other.called) or any(name in names for name, _ in other.visible)

    def may_join(self, other: "Source") -> bool:
        if self.leaks or other.leaks or self.defined & other.defined:
            return False
        return not (other.disturbs(self) or self.disturbs(other))


def group(paths: Iterable[Path]) -> list[list[Path]]:
    groups: list[list[Source]] = []
    for source in map(Source.read, paths):
        for members in groups:
            if len(members) < MAX_FILES_IN_UNIT and all(source.may_join(it) for it in members):
                members.append(source)
                break
        else:
            groups.append([source])
    return [[source.path for source in members] for members in groups]


def join(prefix: Path, paths: Iterable[Path]) -> list[Path]:
    """The files to compile in place of `paths`."""
    units = []
    for number, members in enumerate(group(paths)):
        if len(members) == 1:
            units.append(members[0])
            continue
        units.append(unit := prefix.with_name(f"{prefix.name}-{number}.cpp"))
        # With relative paths ccache knows the unit in any checkout.
        names = (os.path.relpath(member, unit.parent.resolve()) for member in members)
        text = HEADING + "".join(f'#include "{name}"  // NOLINT(bugprone-suspicious-include)\n' for name in names)
        if not unit.exists() or unit.read_text() != text:
            unit.parent.mkdir(parents=True, exist_ok=True)
            unit.write_text(text)
    return units


def commands_of_sources(database: Path) -> Iterator[dict[str, str]]:
    """The entries of a compile_commands.json, as they would be with no files joined."""
    for entry in json.loads(database.read_text()):
        unit = Path(entry["file"])
        text = unit.read_text() if unit.exists() else ""
        if not text.startswith(HEADING):
            yield entry
            continue
        for name in re.findall(r'"(.*)"', text):
            member = os.path.normpath(unit.parent.resolve() / name)
            yield entry | {"file": member, "command": entry["command"].replace(str(unit), member)}


if __name__ == "__main__":
    print(*join(Path(sys.argv[1]), map(Path, sys.argv[2:])), sep=";")
