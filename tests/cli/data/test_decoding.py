"""The decoded hits of real events, against those that other programs found."""

import csv
import gzip

import numpy as np
import pytest

pytestmark = pytest.mark.lhcb

TOLERANCE_MM = 0.001
VELO = ["--sequence", "velo"]
TRACKING = ["--sequence", "tracking"]
DECODING = ["--sequence", "decoding"]


def read_hits(path, columns=None):
    """The names of the columns, and the rows in order of event, ID and position."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", newline="") as file:
        reader = csv.DictReader(file)
        columns = columns or reader.fieldnames
        return columns, np.array(sorted([float(row[name]) for name in columns] for row in reader))


def dumped(winnow, folder, name, *arguments):
    winnow("run", *arguments, "--dump", folder)
    return read_hits(folder / f"{name}.csv")


@pytest.mark.parametrize(
    ("source", "options", "name", "expected_name"),
    [
        ("minbias-2023", VELO, "velo_hits", "velo_hits"),
        (
            "minbias-2023",
            [*VELO, "--set", "decode_velo.prefer_retina=false"],
            "velo_hits",
            "velo_hits_superpixel_exact",
        ),
        ("minbias-2021", VELO, "velo_hits", "velo_hits_superpixel_exact"),
        ("minbias-2023", TRACKING, "ut_hits", "ut_hits"),
        ("minbias-2023", TRACKING, "scifi_hits", "scifi_hits_merged"),
        ("minbias-2023", [*TRACKING, "--set", "decode_scifi.merge_clusters=false"], "scifi_hits", "scifi_hits"),
        ("minbias-2023", DECODING, "muon_hits", "muon_hits"),
        ("minbias-2021", DECODING, "muon_hits", "muon_hits"),
        ("minbias-2023", DECODING, "ecal_digits", "ecal_digits"),
        ("minbias-2021", DECODING, "ecal_digits", "ecal_digits"),
    ],
)
def test_hits_are_the_expected_ones(winnow, samples, sample, tmp_path, source, options, name, expected_name):
    columns, hits = dumped(winnow, tmp_path, name, *sample(source), *options)
    _, expected = read_hits(samples / "minbias-2023" / "expected" / f"{expected_name}.csv.gz", columns)
    np.testing.assert_allclose(hits, expected, rtol=0, atol=TOLERANCE_MM)


def test_the_old_ut_map_gives_the_same_hits_under_other_ids(winnow, samples, sample, tmp_path):
    columns, hits = dumped(winnow, tmp_path, "ut_hits", *sample("minbias-2021"), *TRACKING)
    _, expected = read_hits(samples / "minbias-2023" / "expected" / "ut_hits.csv.gz", columns)
    # Sorted one by one, the columns do not depend on the IDs.
    places = [index for index, name in enumerate(columns) if name != "lhcbid"]
    np.testing.assert_allclose(np.sort(hits[:, places], 0), np.sort(expected[:, places], 0), rtol=0, atol=TOLERANCE_MM)

    # Strip 9 of the second input of board 1, in the first event.
    (hit,) = hits[(hits[:, 1] == 6001) & (hits[:, 2] == 0x312A200A)]
    assert hit[3:] == pytest.approx([0, -768.7525, 2330.2825, -0.6, 96.68], abs=TOLERANCE_MM)


def test_the_event_cut_removes_only_the_busiest_event(winnow, sample, tmp_path):
    _, hits = dumped(winnow, tmp_path, "scifi_hits", *sample("minbias-2021"), "--sequence", "hlt1_2020")
    assert set(hits[:, 1]) == set(range(6002, 6011))
