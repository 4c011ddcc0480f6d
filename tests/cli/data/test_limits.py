"""Input past a stated limit is refused or flagged before its cost is paid."""

import json
import struct

import pytest
from mdf_files import VELO_RETINA, VELO_SUPERPIXELS, join_banks, make_bank, split_banks, without
from test_containers import as_xz


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"routing_bits": {"0": "()" * 1000 + "(?:(?:|x){3000}.)*"}}, "the rule of routing bit 0"),
        ({"routing_bits": dict.fromkeys(range(32), "(?:|){21}x|.*")}, "match limit"),
        ({"routing_bits": {"0": "x" * 9000}}, "longer than the limit"),
        ({"key": [{}] * 300_000}, "limit of 250000 values"),
        ({"key": [dict.fromkeys(range(9000), 0)] * 4}, "too many keys"),
    ],
    ids=["deep rule", "slow rules", "long rule", "values", "keys"],
)
def test_a_costly_configuration_is_refused(winnow, signal_file, tmp_path, content, cause):
    (tmp_path / "c.json").write_text(json.dumps({"format_version": 1} | content))
    process = winnow("--mdf", signal_file, "--configuration", tmp_path / "c.json", status=None)
    assert process.returncode in (1, 2)
    assert cause in process.stderr


def test_a_rule_may_list_every_line(winnow, signal_file, tmp_path):
    rule = "|".join([f"Hlt1SomeOtherLineNumber{number}" for number in range(255)] + ["Hlt1TrackMVA"])
    (tmp_path / "c.json").write_text(json.dumps({"format_version": 1, "routing_bits": {"0": rule, "1": rule}}))
    assert (
        winnow.report(tmp_path, "--mdf", signal_file, "-n", 1, "--configuration", tmp_path / "c.json")["warnings"] == []
    )


@pytest.mark.parametrize(("crossings", "read"), [(256, 257), (257, 1)])
def test_a_record_has_a_limit_of_crossings(trigger, events, crossings, read):
    report = trigger([events[0], join_banks([make_bank(48, 0, 0, bytes(12 * crossings))])], status=3)
    assert report["events"]["read"] == read


def test_bench_refuses_input_that_expands_without_measure(build, sample, tmp_path):
    (tmp_path / "a.mdf").write_bytes(as_xz(join_banks([make_bank(250, 0, 0, bytes(65524))] * 250)) * 4)
    options = ["bench", "--mdf", tmp_path / "a.mdf", *sample("minbias-2023")[2:]]
    assert "take fewer events" in build("cpu").problem(*options, status=1)


@pytest.mark.parametrize(("sensors", "count"), [(1, 300), (16, 8100)])
def test_velo_hits_beyond_the_limits_flag_their_event(trigger, events, sensors, count):
    def bank(sensor):
        words = count if sensor % 8 == 0 and sensor < 8 * sensors else 0
        return make_bank(VELO_RETINA, 3, sensor, struct.pack("<I", words) + struct.pack("<I", 0x601B836C) * words)

    others = split_banks(without(events[0], VELO_RETINA, VELO_SUPERPIXELS))
    report = trigger([join_banks([*others, *map(bank, range(208))])], status=3)
    assert report["flagged_by_cause"] == {"an occupancy beyond the limit in decode_velo": 1}


def test_a_field_grid_that_claims_more_than_it_has_is_refused(winnow, tmp_path):
    (tmp_path / "field").write_bytes(b"LHCBFLD1" + struct.pack("<3i7f", 360, 360, 360, 0, 0, 0, 1, 1, 1, 1))
    options = ["simulate", "-n", 1, "--field", tmp_path / "field", "--output-file", tmp_path / "a.mdf"]
    assert "ends before the grid does" in winnow.problem(*options, status=1)
