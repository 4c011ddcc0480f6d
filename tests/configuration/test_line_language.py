"""What lines turn into. tests/selections/ runs the kernels."""

import re

import pytest


def test_the_error_line_comes_first_and_each_kind_has_one_kernel(generate):
    generated = generate(
        "lines=[Line('A', track, always), Line('B', events(), always), Line('C', Candidates(tracks), pt > 0)]"
    )
    assert generated.lines == ["Hlt1ErrorEvent", "A", "B", "C"]
    assert re.findall(r"struct (\w+)Kernel", generated.kernels) == ["TrackLines", "EventLines"]
    assert [group["lines"] for group in generated.line_groups] == [[1, 3], [2]]


def test_two_tables_of_one_kind_have_a_kernel_each(generate):
    wide = "Candidates(FindTracks(hits, name='wide').tracks)"
    steps = generate(f"lines=[Line('A', track, always), Line('B', {wide}, always)]").steps
    assert [step["name"] for step in steps if step["name"].startswith("lines")] == [
        "lines_of_find_tracks",
        "lines_of_wide",
    ]


def test_a_line_needs_only_the_tables_that_it_reads(generate):
    generated = generate("lines=[Line('A', track, pt > 0), Line('B', track, is_muon), Line('C', events(), always)]")
    needs = re.findall(r"if \((.*)\) \{", generated.kernels)
    assert needs == ["has_find_tracks", "has_find_tracks && has_find_muons", "true"]
    assert [part["steps"] for parts in generated.parts for part in parts if "steps" in part] == [[2, 3], []]
    assert "find_muons" not in generate("lines=[Line('A', track, pt > 0)]").source


@pytest.mark.parametrize(
    ("cut", "thresholds"),
    [
        ("(pt > 2 * GeV) & (doca <= 50 * um)", {"min_pt": 2000, "max_doca": 0.05}),
        ("2 * GeV < pt", {"min_pt": 2000}),
        ("eta.between(2, 5)", {"min_eta": 2, "max_eta": 5}),
        ("both(pt > 1 * GeV) & either(pt > 2 * GeV)", {"min_both_pt": 1000, "min_either_pt": 2000}),
        ("(z < 0) | (z < 0)", {"max_z": 0, "max_z_2": 0}),
        ("abs(mass('K', 'pi') - D0) < 100 * MeV", {"max_abs_mass_k_pi_offset": 100}),
        ("(pt / p).named('sine') > 0.1", {"min_sine": 0.1}),
        ("pt * pt / z > 1 * GeV * GeV / mm", {"min_pt_times_pt_over_z": 1e6}),
        ("either(column(tracks, 'ndf') == 4)", {"required_either_ndf": 4}),
        ("both(column(tracks, 'x', mm) > 1 * mm)", {"min_both_x": 1}),
        ("pt > 0.1 * p", {}),
    ],
)
def test_thresholds_become_properties(generate, cut, thresholds):
    properties = generate(f"lines=[Line('L', two_track, {cut}, prescale=0.5)]").properties
    of_line = {name.removeprefix("L."): value for name, value in properties.items() if name.startswith("L.")}
    assert of_line == {"prescale": 0.5, **thresholds}


def test_a_threshold_declares_its_unit(generate):
    header = generate("lines=[Line('L', track, pt / (z * z) > 1 * GeV / (mm * mm))]").header
    assert '"MeV/mm^2"' in header


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("'L', track, (pt > 0) and is_muon", "not with and, or and not"),
        ("'L', track, not is_muon", "not with and, or and not"),
        ("'L', track, 2 < eta < 5", "x.between(a, b)"),
        ("'L', track, pt and is_muon", "pt is a quantity, not a cut"),
        ("'L', track, pt > 2 * GeV & is_muon", "put each comparison in parentheses"),
        ("'L', track, is_muon & eta > 2", "put each comparison in parentheses"),
        ("'L', track, eta > 2 & eta < 5", "put each comparison in parentheses"),
        ("'L', track, pt > 2000", "the units of pt (MeV) and 2000 differ"),
        ("'L', track, pt > 2 * mm", "the units of pt (MeV) and 2 mm differ"),
        ("'L', track, pt + z > 0", "the units of pt (MeV) and z (mm) differ"),
        ("'L', track, minimum(pt, z) > 0", "minimum takes two quantities of one unit"),
        ("'L', track, eta > '2'", "'2' is neither a quantity nor a number"),
        ("'L', track, eta > float('inf')", "L: inf does not fit a float"),
        (
            "'L', track, doca < 1 * mm",
            "L: doca belongs to two_track or decay or combination candidates, not to track ones",
        ),
        (
            "'L', events(), pt > 0",
            "or diphoton or particle or decay or combination candidates, not to event ones",
        ),
        ("'L', two_track, is_muon", "put the cut in both(...) or either(...)"),
        ("'L', track, both(is_muon)", "L: both(...) belongs to two_track candidates"),
        ("'L', two_track, both(pt)", "both takes a cut"),
        ("'L', two_track, mass('K', 'kaon') > 0", "there is no particle 'kaon'; names are like pi+, KS0"),
        ("'L', track, chi2_ip > 4", "L: chi2_ip needs ImpactParameters"),
        ("'L', track, column(tracks, 'ndof') > 4", "FittedTracks has no column ndof; did you mean ndf?"),
        ("'L', track, (z > 0) & (z > 0) & (z.named('z_2') > 0)", "L: two thresholds are named min_z_2"),
        ("'L', track, pt", "L: the third argument must be a cut"),
        ("'L', tracks, always", "L: the second argument must be Candidates"),
        ("'L', Candidates(hits), pt > 0", "not to hits ones"),
        ("'L', Candidates(pairs, FindTracks(hits, name='wide').tracks), always", "not into the FittedTracks of wide"),
        ("'L', two_track, column(tracks, 'x') > 0", "has rows of its own, not those of the TwoTrackVertices"),
        ("'L', track, always, prescale=1.5", "L: prescale must be from 0 to 1"),
        ("'a,b', track, always", "the name of a line must be"),
        ("'L\\n', track, always", "the name of a line must be"),
        ("'Hlt1ErrorEvent', track, always", "two lines are named Hlt1ErrorEvent"),
        ("'find_tracks', track, always", "the line find_tracks has the name of the step"),
    ],
)
def test_misuse_is_explained(refusal, line, message):
    assert message in refusal(f"lines=[Line({line})]")


def test_a_long_menu_is_one_step_of_several_kernels(generate):
    generated = generate("lines=[Line(f'L{i}', events(), always) for i in range(1000)]")
    assert [step["name"] for step in generated.steps] == ["decode_odin", "event_lines"]
    assert len(generated.parts[-1]) == len(re.findall(r"struct \w+Kernel", generated.kernels)) == 16
    assert re.findall(r'"(L\d+)_pre"', generated.kernels) == [f"L{i}" for i in range(1000)]
