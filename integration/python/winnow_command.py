"""The command winnow as pip installs it: the compiled program, which is told where its Python is.

It stands outside the package, so that most commands need not wait for NumPy and Awkward to load.
"""

import os
import sys
from pathlib import Path


def main() -> None:
    os.environ["WINNOW_PYTHON"] = sys.executable
    os.execv(Path(__file__).parent / "winnow" / "bin" / "winnow", ["winnow", *sys.argv[1:]])


if __name__ == "__main__":
    main()
