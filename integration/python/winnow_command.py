"""The command winnow as pip installs it: the compiled program, which is told where its Python is.

It stands outside the package, so that most commands need not wait for NumPy and Awkward to load.
"""

import os
import sys
from pathlib import Path


def best_build() -> Path:
    """The folder with the program and the module. A portable wheel has further builds, for newer processors."""
    package = Path(__file__).parent / "winnow"
    further = package / "builds"
    if not further.is_dir():
        return package
    import archspec.cpu

    processor = archspec.cpu.host().generic
    levels = sorted([processor, *processor.ancestors], reverse=True)
    return next((further / level.name for level in levels if (further / level.name).is_dir()), package)


def main() -> None:
    os.environ["WINNOW_PYTHON"] = sys.executable
    os.execv(best_build() / "bin" / "winnow", ["winnow", *sys.argv[1:]])


if __name__ == "__main__":
    main()
