"""Boards that give no data, or that the geometry does not list."""

import pytest
from mdf_files import (
    ECAL,
    MUON,
    SCIFI,
    UT,
    VELO_RETINA,
    VELO_SUPERPIXELS,
    body_of,
    join_banks,
    make_bank,
    source_of,
    split_banks,
    split_records,
    type_of,
    with_bodies,
    without,
)

ERROR_OF = {VELO_RETINA: 29, UT: 68, SCIFI: 88, MUON: 50, ECAL: 34}
RUN3_ECAL = 77


def with_only(record, kind, count, puts_errors):
    banks = split_banks(without(record, VELO_SUPERPIXELS))
    lost = [bank for bank in banks if type_of(bank) == kind][count:]
    errors = [make_bank(ERROR_OF[kind], 0, source_of(bank), b"") for bank in lost if puts_errors]
    return join_banks([bank for bank in banks if bank not in lost] + errors)


@pytest.mark.parametrize("puts_errors", [False, True])
@pytest.mark.parametrize(("kind", "boards"), [(VELO_RETINA, 208), (UT, 176), (SCIFI, 240), (MUON, 10), (ECAL, 27)])
def test_an_event_is_flagged_if_most_boards_give_no_data(trigger, events, kind, boards, puts_errors):
    # The ECAL's packed banks differ in their numbers of cards, which are what counts.
    margin = 2 if kind == ECAL else 0
    counts = [boards // 2 + margin, boards // 2 - 1 - margin, 1, 0]
    report = trigger([with_only(events[0], kind, count, puts_errors) for count in counts], status=3)
    assert report["events"]["flagged"] == 3
    assert all(cause.startswith("no ") for cause in report["flagged_by_cause"])
    half = trigger([with_only(events[0], kind, counts[0], puts_errors)])
    assert (half["events"]["flagged"], list(half["incomplete_by_cause"].values())) == (0, [1])


def test_a_detector_whose_banks_are_all_empty_gives_a_warning(trigger, events):
    report = trigger([with_bodies(event, VELO_RETINA, lambda _: b"") for event in events])
    assert "the Velo banks hold nothing in any event" in report["warnings"]


def test_lines_that_do_not_need_a_dead_detector_still_decide(winnow, signal_file, tmp_path):
    records = split_records(signal_file.read_bytes())[:12]
    whole = winnow.report(tmp_path, "--mdf", "-", stdin=b"".join(records))["lines"]
    dead = b"".join(with_only(record, MUON, 1, False) for record in records)
    lines = winnow.report(tmp_path, "--mdf", "-", stdin=dead, status=3)["lines"]
    assert lines["Hlt1ThreeTrackMVA"]["events"] == whole["Hlt1ThreeTrackMVA"]["events"] > 0
    assert lines["Hlt1ErrorEvent"]["events"] == 12


@pytest.mark.parametrize(("kind", "name"), [(SCIFI, "SciFi"), (RUN3_ECAL, "ECAL")])
@pytest.mark.parametrize(("moved_in_four", "flagged"), [(0, 0), (1, 0), (3, 2), (4, 2)])
def test_unlisted_boards_count_as_absent(winnow, build, tmp_path, kind, name, moved_in_four, flagged):
    build("cpu")("simulate", "-n", 2, "--pile-up", 2, "--readout", "run3", "--output-file", tmp_path / "a.mdf")
    records = [
        join_banks(
            make_bank(kind, bank[5], source_of(bank) + 0x200, body_of(bank))
            if type_of(bank) == kind and place % 4 < moved_in_four
            else bank
            for place, bank in enumerate(split_banks(record))
        )
        for record in split_records((tmp_path / "a.mdf").read_bytes())
    ]
    report = winnow.report(tmp_path, "--mdf", "-", stdin=b"".join(records), status=3 if flagged else 0)
    causes = {f"absent {name} boards": 2, f"{name} boards that the geometry does not list": 2} if moved_in_four else {}
    assert (report["incomplete_by_cause"], report["events"]["flagged"]) == (causes, flagged)
    assert any("does not list" in line for line in report["warnings"]) == bool(moved_in_four)
