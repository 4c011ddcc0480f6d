"""`winnow train` for a source tree, which needs only the built program. docs/tuning.md has the whole recipe.

pip install --requirement scripts/requirements.txt
python3 scripts/train.py --output DIR minbias.mdf signal.mdf ...
"""

import argparse
import json
import runpy
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("events", nargs="+", type=Path, help="MDF files from winnow simulate")
    parser.add_argument(
        "--output",
        type=Path,
        required=True,
        help="the folder to write the networks to; parameter files already there are used",
    )
    parser.add_argument("--winnow", default=ROOT / "build/cpu/bin/winnow")
    parser.add_argument("-g", "--geometry", help="the folder that the events were simulated with")
    parser.add_argument("--sequence", default="hlt1_pp", help="the sequence, or sequence file, that has the networks")
    parser.add_argument("--steps", type=int, default=20000, help="training steps for each network (default 20000)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", action="append", metavar="NETWORK", help="train only this network; may be repeated")
    arguments = parser.parse_args()

    command = [arguments.winnow, "examples", "--sequence", arguments.sequence]

    def write_examples(folder: Path, networks: list[str], parameters: Path | None) -> None:
        listing = folder / "events.txt"
        listing.write_text("".join(f"{path.resolve()}\n" for path in arguments.events))
        options: list[str | Path] = ["--mdf", listing, "--output", folder, *(f"--only={name}" for name in networks)]
        options += ["--parameters", parameters] if parameters else []
        options += ["-g", arguments.geometry] if arguments.geometry else []
        subprocess.run([*command, *options], check=True)

    train_networks = runpy.run_path(str(ROOT / "integration/python/winnow/_training.py"))["train_networks"]
    try:
        declared = json.loads(subprocess.run([*command, "--list"], stdout=subprocess.PIPE, check=True).stdout)
        settings = arguments.output, arguments.only or [], arguments.steps, arguments.seed
        for name, verdict in train_networks(declared, write_examples, arguments.events, *settings):
            print(f"{name}: {verdict}")
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
    except ValueError as error:
        parser.error(str(error))
    except RuntimeError as error:
        sys.exit(f"train.py: {error}")


if __name__ == "__main__":
    main()
