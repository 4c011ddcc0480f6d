"""Trains the networks of hlt1_pp's lines and sets its thresholds, as scripts/menu.toml says. It needs the package."""

import argparse
import re
from os import PathLike
from pathlib import Path

import tomllib
import winnow

TRAINING_STEPS = 40_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the samples, which are kept, and for the folder `parameters`")
    parser.add_argument("--recipe", type=Path, default=Path(__file__).with_name("menu.toml"))
    arguments = parser.parse_args()
    recipe = tomllib.loads(arguments.recipe.read_text())
    output = arguments.folder / "parameters"
    output.mkdir(parents=True, exist_ok=True)

    def sample(name: str, signal: str, events: int, seed: int) -> Path:
        path = Path(arguments.folder, f"{name}.mdf")
        if not path.exists():
            is_decay = "->" in signal
            winnow.simulate(path, events, seed, "minbias" if is_decay else signal, decay=signal if is_decay else None)
        return path

    training, tuning = (
        sample(f"minbias-{use}", "minbias", *recipe["minimum_bias"][use]) for use in ("training", "tuning")
    )
    signals = {sample(name, *entry[:3]): entry[3] for name, entry in recipe["signals"].items()}
    for pattern in dict.fromkeys(recipe["networks"].values()):
        names = [name for name, its_pattern in recipe["networks"].items() if its_pattern == pattern]
        samples = [training, *(path for path in signals if re.fullmatch(pattern, path.stem))]
        print(winnow.train(samples, output, only=names, steps=TRAINING_STEPS))

    weights: dict[str | PathLike[str], float] = {path: weight for path, weight in signals.items() if weight > 0}
    for sequence in ("hlt1_pp", "hlt1_pp_no_ut"):
        budgets = {
            line: khz
            for line, khz in recipe["budgets_khz"].items()
            if sequence == "hlt1_pp" or "Downstream" not in line
        }
        tuned = winnow.thresholds(
            tuning, weights, output, rate_khz=1000, budgets_khz=budgets, sequence=sequence, parameters=output
        )
        print(f"{sequence}: {tuned['rate_khz']:.0f} kHz, in {tuned['path']}")


if __name__ == "__main__":
    main()
