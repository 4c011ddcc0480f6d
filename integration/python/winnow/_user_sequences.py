"""Compiles a user's sequence file into a library, once."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

_KIT = Path(__file__).parent / "kit"
_ENTRY = """#include "sequences/{name}.cpp"
extern "C" [[gnu::visibility("default")]] void winnow_make_sequence(winnow::Sequence& sequence) {{
  sequence = winnow::{name}_sequence::make();
}}
"""


def _call(*command: str | Path, environment: dict[str, str] | None = None) -> None:
    process = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    if process.returncode != 0:
        raise ValueError(process.stderr.strip()[-4000:])
    sys.stderr.write(process.stdout)


def _generate(file: Path, folder: Path) -> None:
    """Writes the sequence's C++, in a process of its own, since a sequence may import and change anything."""
    path = os.pathsep.join([str(_KIT.parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])])
    options: list[str | Path] = ["--catalogue", _KIT / "catalogue.json", "--output", folder, file]
    _call(sys.executable, "-B", "-m", "winnow_config", *options, environment=os.environ | {"PYTHONPATH": path})


def _key(folder: Path) -> str:
    """A hash of the generated C++ and of this installation, so that a change to an imported module counts too."""
    digest = hashlib.sha256()
    for path in sorted([*folder.rglob("*"), *_KIT.rglob("*")], key=lambda it: (it.name, it.parent.name)):
        if path.is_file():
            digest.update(path.read_bytes())
    return digest.hexdigest()[:24]


def _build(name: str, folder: Path) -> Path:
    compiler = os.environ.get("CXX", "g++")
    if not shutil.which(compiler):
        raise ValueError(f"a sequence file needs a C++ compiler, and there is no {compiler}; install it, or set CXX")
    flags = [
        *(_KIT / "flags.txt").read_text().split(),
        "-fPIC",
        "-fvisibility=hidden",
        f"-I{_KIT / 'include'}",
        f"-I{folder}",
    ]
    (folder / "entry.cpp").write_text(_ENTRY.format(name=name))

    def compile_one(source: Path, level: str) -> Path:
        _call(compiler, *flags, level, "-c", source, "-o", source.with_suffix(".o"))
        return source.with_suffix(".o")

    # The tracking is precompiled. At -O1, g++ would take three times as long over the lines.
    with ThreadPoolExecutor() as pool:
        objects = list(
            pool.map(compile_one, [folder / "entry.cpp", folder / f"sequences/{name}.lines.cpp"], ["-O0", "-O2"])
        )
    archives = ["-Wl,--start-group", *sorted(map(str, (_KIT / "lib").iterdir())), "-Wl,--end-group"]
    _call(compiler, "-shared", "-o", folder / "sequence.so", *objects, *archives, "-lfmt", "-lhwy")
    return folder / "sequence.so"


def compile_sequence(path: str) -> tuple[str, Path]:
    """Returns the sequence's name and its library, which is compiled unless it is in the cache."""
    if not _KIT.is_dir():
        raise ValueError("a sequence file needs an installation with the cpu back end")
    file = Path(path).absolute()
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "winnow"
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as name:
        _generate(file, Path(name))
        library = cache / f"{file.stem}-{_key(Path(name))}.so"
        if not library.exists():
            print(f"winnow: compiling {path}", file=sys.stderr)
            _build(file.stem, Path(name)).replace(library)
    return file.stem, library
