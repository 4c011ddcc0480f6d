"""Generates the C++ and JSON of sequences."""

import argparse
import runpy
import sys
import traceback
from pathlib import Path

from .algorithms import load_catalogue
from .emit_sequence import registry_file, sequence_files
from .errors import ConfigurationError, check_name
from .sequence import Sequence


def _generate(path: Path) -> dict[str, str]:
    check_name(path.stem, "a sequence's file")
    if not path.is_file():
        raise ConfigurationError("there is no such file")
    sys.path.append(str(path.parent))  # for modules that a user keeps beside a sequence
    module = runpy.run_path(str(path))
    if not isinstance(module.get("sequence"), Sequence):
        raise ConfigurationError("the file must set `sequence = Sequence(...)`")
    help_text = (module["__doc__"] or "").strip().partition("\n")[0]
    return sequence_files(path.stem, help_text, module["sequence"])


def _place_of(error: ConfigurationError, path: Path) -> str:
    """The innermost line of a sequence or a building block that led to the error."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = Path(frame.filename)
        if file.is_file() and file.parent != Path(__file__).parent and file.name != "runpy.py":
            return f"{file}:{frame.lineno}"
    return str(path)


def _write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def _make_rule(target: Path) -> str:
    """Says, as a Makefile would, that `target` depends on every module that was imported."""
    imported = {Path(file) for module in list(sys.modules.values()) if (file := getattr(module, "__file__", None))}
    first, *rest = (str(path.absolute()).replace(" ", "\\ ") for path in [target, *sorted(imported)])
    return f"{first}: {' '.join(rest)}\n"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m winnow_config", description=__doc__)
    parser.add_argument("--catalogue", type=Path, required=True, help="the output of winnow_catalogue")
    parser.add_argument("--output", type=Path, required=True, help="the folder to write to")
    parser.add_argument("--depfile", type=Path, help="where to list the modules that were read")
    parser.add_argument("sequences", type=Path, nargs="+", help="Python files that each set `sequence`")
    options = parser.parse_args()

    load_catalogue(options.catalogue)
    paths: dict[str, Path] = {}
    files: dict[str, str] = {}
    for path in options.sequences:
        try:
            if path.stem in paths:
                raise ConfigurationError(f"{paths[path.stem]} is already the sequence {path.stem}")
            paths[path.stem] = path
            files |= _generate(path)
        except ConfigurationError as error:
            sys.exit(f"{_place_of(error, path)}: error: {error}")

    for name, text in (files | registry_file(paths)).items():
        _write_if_changed(options.output / name, text)
    if options.depfile:
        options.depfile.write_text(_make_rule(options.output / "compiled_sequences.cpp"), encoding="utf-8")


if __name__ == "__main__":
    main()
