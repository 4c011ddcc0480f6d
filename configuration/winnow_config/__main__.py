"""Generates the C++ and JSON of sequences."""

import argparse
import contextlib
import json
import runpy
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path

from .algorithms import load_catalogue
from .errors import ConfigurationError, check_name
from .generate import user_algorithms
from .generate.description import Description
from .generate.emit_sequence import sequence_files, shared_files
from .generate.kit import Kit
from .generate.library import compile_sequence
from .generate.stubs import stub_file
from .graph.catalogue import algorithm_of
from .graph.sequence import Sequence

_PACKAGE = Path(__file__).parent


def _read(path: Path) -> tuple[str, Sequence]:
    """The help text and the sequence of a file."""
    check_name(path.stem, "a sequence's file")
    if not path.is_file():
        raise ConfigurationError("there is no such file")
    sys.path.append(str(path.parent))  # for modules that a user keeps beside a sequence
    try:
        module = runpy.run_path(str(path))
    except ConfigurationError:
        raise
    except Exception as error:
        raise ConfigurationError(f"{type(error).__name__}: {error}").with_traceback(error.__traceback__) from None
    if not isinstance(module.get("sequence"), Sequence):
        raise ConfigurationError("the file must set `sequence = Sequence(...)`")
    help_text = (module["__doc__"] or "").strip().partition("\n")[0]
    return help_text, module["sequence"]


def _place_of(error: ConfigurationError, path: Path) -> str:
    """The innermost line of a sequence or a building block that led to the error."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = Path(frame.filename)
        is_generator = file.is_relative_to(_PACKAGE) and not file.is_relative_to(_PACKAGE / "blocks")
        if file.is_file() and not is_generator and not file.is_relative_to(Path(runpy.__file__).parent):
            return f"{file}:{frame.lineno}"
    return str(path)


@contextlib.contextmanager
def _one_line_errors(path: Path, answer: Path | None = None) -> Iterator[None]:
    """A winnow that is waiting for an `answer` gets the line there, and shows it itself."""
    try:
        yield
    except ConfigurationError as error:
        message = f"{_place_of(error, path)}: error: {error}"
        if answer:
            answer.write_text(json.dumps({"error": message}), encoding="utf-8")
        sys.exit(1 if answer else message)


def _write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def _make_rule(target: Path, others: list[Path]) -> str:
    """Says, as a Makefile would, that `target` depends on `others` and on every module that was imported."""
    imported = {Path(file) for module in list(sys.modules.values()) if (file := getattr(module, "__file__", None))}
    first, *rest = (str(path.absolute()).replace(" ", "\\ ") for path in [target, *sorted(imported), *others])
    return f"{first}: {' '.join(rest)}\n"


def _write_sources(kit: Kit, paths: list[Path], output: Path, depfile: Path | None) -> None:
    described: dict[str, tuple[Path, Description]] = {}
    files: dict[str, str] = {}
    homes: dict[str, str] = {}
    for path in paths:
        with _one_line_errors(path):
            if path.stem in described:
                raise ConfigurationError(f"{described[path.stem][0]} is already the sequence {path.stem}")
            described[path.stem] = path, Description(path.stem, *_read(path))
            files |= sequence_files(described[path.stem][1], homes)

    descriptions = [description for _, description in described.values()]
    catalogue = json.loads((kit.folder / "catalogue.json").read_text(encoding="utf-8"))
    files |= shared_files(descriptions) | {"algorithms.pyi": stub_file(list(map(algorithm_of, catalogue)))}
    for name, text in files.items():
        _write_if_changed(output / name, text)
    if depfile:
        sources = user_algorithms.files_of(it for one in descriptions for it in one.user_algorithms)
        depfile.write_text(_make_rule(output / "compiled_sequences.cpp", sources), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m winnow_config", description=__doc__)
    parser.add_argument("--kit", type=Path, required=True, help="the folder with winnow's catalogue and headers")
    parser.add_argument(
        "--output", type=Path, required=True, help="the folder for the sources, or the file for --library"
    )
    parser.add_argument("--depfile", type=Path, help="where to list the files that were read")
    parser.add_argument("--library", action="store_true", help="compile one sequence for a winnow that is running")
    parser.add_argument("--host", default="", help="the shared library that will load the result, if no program does")
    parser.add_argument("sequences", type=Path, nargs="+", help="Python files that each set `sequence`")
    options = parser.parse_args()

    kit = Kit(options.kit)
    user_algorithms.kits.append(kit)
    load_catalogue(kit.folder / "catalogue.json")
    if not options.library:
        return _write_sources(kit, options.sequences, options.output, options.depfile)
    (path,) = options.sequences
    with _one_line_errors(path, options.output):
        options.output.write_text(compile_sequence(kit, path, *_read(path), options.host), encoding="utf-8")
    return None


if __name__ == "__main__":
    main()
