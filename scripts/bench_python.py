#!/usr/bin/env python3
"""Times the Python package against Awkward Array, and its codec, on one core. docs/figures.md has the results.

scripts/bench_python.py [--samples DIR] [--objects F] PART...

The comparison of ratios needs pysz, zfpy and zstandard.
"""

import argparse
import functools
import importlib
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np
import winnow

ROOT = Path(__file__).resolve().parents[1]


def best_seconds(work: Callable[[], object], tries: int = 3) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(tries))


def reducers(_arguments: argparse.Namespace) -> None:
    random = np.random.default_rng(1)
    shapes = {
        "10⁶ lists of about 5": random.poisson(5, 10**6),
        "and one of 10⁷": np.append(random.poisson(5, 10**6), 10**7),
    }
    for title, counts in shapes.items():
        array = ak.unflatten(random.normal(1, 0.01, counts.sum()).astype(np.float32), counts)
        print(f"{title}: Awkward's time over winnow's")
        flags = array > 1
        for name in ("sum", "prod", "min", "max", "argmin", "argmax", "count", "count_nonzero", "any", "all"):
            given = flags if name in ("any", "all") else array
            own = best_seconds(functools.partial(getattr(winnow.jagged, name), given), 7)
            theirs = best_seconds(functools.partial(getattr(ak, name), given, axis=1), 7)
            print(f"  {name:14}{theirs / own:6.1f}  ({1e3 * own:.1f} ms)")


def top_pairs(arguments: argparse.Namespace) -> None:
    sys.path.append(str(ROOT / "examples"))
    setup, own, plain = map(importlib.import_module, ("top_pairs_setup", "top_pairs", "top_pairs_awkward"))
    events = setup.load(arguments.samples / "cms-opendata/nanoAOD_2015_CMS_Open_Data_ttbar.root", copies=5000)
    fast, slow = (best_seconds(functools.partial(it.analyse, events), 2) for it in (own, plain))
    print(
        f"top pairs, {len(events['Jet'])} events: {fast:.2f} s, and {slow:.2f} s with Awkward: {slow / fast:.1f} times"
    )


def pictures(samples: Path) -> dict[str, Any]:
    """The three components of a magnetic field, and rings with counting noise."""
    field = np.fromfile(samples / "field/field_down_fit.bin", "<i2", offset=48).reshape(146, 61, 81, 3) * 1e-4
    radius = np.hypot(*np.mgrid[-500:524, -480:544])
    rings = 20 + 3000 / (1 + radius / 60) * (1 + np.exp(-(((radius % 90 - 45) / 4) ** 2)))
    arrays = {
        "Bx": field[..., 0],
        "By": field[..., 1],
        "Bz": field[..., 2],
        "image": np.random.default_rng(1).poisson(rings),
    }
    return {name: np.ascontiguousarray(it, np.float32) for name, it in arrays.items()}


def codec(arguments: argparse.Namespace) -> None:
    pysz = importlib.import_module("pysz")
    print("array  bound     SZ3  winnow  over SZ3  prebuilt over built    MB/s")
    for name, array in pictures(arguments.samples).items():
        for exponent in range(-20, 8):
            settings = pysz.szConfig()
            settings.errorBoundMode, settings.absErrorBound = pysz.szErrorBoundMode.ABS, 2.0**exponent
            theirs = array.nbytes / len(pysz.sz.compress(array, settings)[0])
            if not 5 <= theirs <= 15:
                continue
            compress = functools.partial(winnow.compress, array, 2.0**exponent)
            own, built, prebuilt = (array.nbytes / len(compress(books=it)) for it in ("best", "built", "prebuilt"))
            speed = array.nbytes / best_seconds(compress) / 1e6
            ratios = f"{theirs:7.2f}{own:8.2f}{own / theirs:10.2f}{prebuilt / built:21.3f}"
            print(f"{name:6} 2^{exponent:<4}{ratios}{speed:8.0f}")


def objects(arguments: argparse.Namespace) -> None:
    """Compares compression ratios on a file of --save-objects with --control 1."""
    zfpy, zstandard = map(importlib.import_module, ("zfpy", "zstandard"))
    exact = winnow.read_objects(arguments.objects, control=True)
    sizes = dict.fromkeys(["raw", "winnow", "prebuilt", "built", "zfp", "shuffle + zstd"], 0)
    for name, column in exact.attrs["bounds"].items():
        values = np.array(ak.flatten(exact[tuple(name.split("."))]))
        if len(values) == 0:
            continue
        sizes["raw"] += values.nbytes
        for title, books in [("winnow", "best"), ("prebuilt", "prebuilt"), ("built", "built")]:
            sizes[title] += len(winnow.compress(values, books=books, **column))
        # zfp has no relative bound, so it gets that of the median value.
        tolerance = column.get("abs_error") or column["rel_error"] * float(np.median(abs(values)))
        sizes["zfp"] += len(zfpy.compress_numpy(values, tolerance=tolerance))
        sizes["shuffle + zstd"] += len(zstandard.compress(values.view(np.uint8).reshape(-1, 4).T.tobytes()))
    print(f"float columns of {len(exact)} events:", *(f"{it} {sizes['raw'] / size:.3f}," for it, size in sizes.items()))


def pair_masses(tracks: ak.Array, daughters_mev: tuple[float, float]) -> Any:
    momenta = ak.values_astype(tracks.momentum, float)
    pairs = ak.unzip(ak.flatten(ak.cartesian([momenta[tracks.charge > 0], momenta[tracks.charge < 0]])))
    a, b = (it.to_Vector4D(mass=mass) for it, mass in zip(pairs, daughters_mev, strict=True))
    return (a + b).mass.to_numpy()


def peaks(arguments: argparse.Namespace) -> None:
    """How much the rounding in a file of --save-objects with --control 1 widens the mass peaks.

    The shift of a mass adds in quadrature to its resolution, which is from winnow check.
    """
    exact, rounded = (winnow.read_objects(arguments.objects, control=it).long_tracks for it in (True, False))
    for name, mass, resolution, daughters, is_used in [
        ("J/psi", 3096.9, 11.5, (105.66, 105.66), exact.is_muon),
        ("D0", 1864.8, 8.0, (139.57, 493.68), exact.ndf > 0),
        ("Ks", 497.6, 3.2, (139.57, 139.57), exact.ndf > 0),
    ]:
        before, after = (pair_masses(tracks[is_used], daughters) for tracks in (exact, rounded))
        shift = (after - before)[abs(before - mass) < 2 * resolution].std()
        print(f"{name}: {shift:.2f} MeV on {resolution}, so {np.hypot(1, shift / resolution) - 1:.2%} wider")


def main() -> None:
    parts = {part.__name__: part for part in (reducers, top_pairs, codec, objects, peaks)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--samples", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("--objects", help="a file of winnow run --save-objects F --control 1")
    arguments = parser.parse_args()
    for part in arguments.parts:
        parts[part](arguments)


if __name__ == "__main__":
    main()
