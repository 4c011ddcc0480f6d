"""The same bits on every back end, and whatever the threads, the batches and the neighbours."""

import functools

import pytest
from mdf_files import split_records

# Between them: both kinds of Velo bank, an event that fails the event cut, and lines that fire.
CASES = [
    ("velo", "minbias-2021"),
    ("hlt1_pp", "minbias-2023"),
    ("hlt1_2020", "minbias-2021"),
    ("calo_topological", "minbias-2023"),
    ("alignment", "minbias-2023"),
]
EVENTS = 10
# In MB. Each holds one event, but not all. The alignment's terms take more room.
SMALL_POOL, SMALL_ALIGNMENT_POOL = 4, 10
# Warp size, team size and seed. A team size of 0 leaves each kernel its own; the others end in a partial warp.
EMULATIONS = [(32, 0, 1), (64, 0, 2), (32, 45, 3), (64, 200, 4)]


@pytest.fixture(scope="module", params=CASES, ids=lambda case: case[0])
def outcome(request, sample, tmp_path_factory):
    """Gives the part of a report that nothing may change."""
    sequence, name = request.param

    @functools.cache
    def run(program, *options, **env):
        command = ["run", "--sequence", sequence, *sample(name), "-n", EVENTS, *options]
        report = program.report(tmp_path_factory.mktemp("digest"), *command, env=env)
        assert report["events"]["read"] == EVENTS
        return {key: report[key] for key in ("stage_digests", "digest", "lines")}

    run.small_pool = SMALL_ALIGNMENT_POOL if sequence == "alignment" else SMALL_POOL
    return run


@pytest.fixture(scope="module")
def cpu(build):
    return build("cpu")


@pytest.mark.parametrize("preset", ["one-lane", "sanitize"])
def test_other_cpu_builds_agree(outcome, cpu, build, preset):
    assert outcome(build(preset)) == outcome(cpu)


@pytest.mark.parametrize(("warp", "team_size", "seed"), EMULATIONS)
def test_the_emulated_gpu_agrees(outcome, cpu, build, warp, team_size, seed):
    settings = {"WARP": warp, "TEAM_SIZE": team_size, "SEED": seed}
    env = {f"WINNOW_EMULATED_{name}": str(value) for name, value in settings.items()}
    assert outcome(build("emulated"), **env) == outcome(cpu)


@pytest.mark.lhcb
@pytest.mark.parametrize("preset", ["one-lane", "sanitize", "emulated"])
@pytest.mark.parametrize(
    ("sequence", "name"), [("velo", "velo-bsphiphi"), ("hlt1_pp", "minbias-2023"), ("hlt1_2020", "minbias-2021")]
)
def test_the_back_ends_agree_on_lhcbs_events(cpu, build, sample, tmp_path, preset, sequence, name):
    command = ["run", "--sequence", sequence, *sample(name), "-n", EVENTS]
    own, other = (program.report(tmp_path, *command) for program in (cpu, build(preset)))
    assert (other["stage_digests"], other["lines"]) == (own["stage_digests"], own["lines"])


def test_a_small_pool_splits_a_gpu_batch_and_changes_nothing(outcome, cpu, build):
    assert outcome(build("emulated"), "-m", outcome.small_pool, "--events-per-slice", 7) == outcome(cpu)


@pytest.mark.parametrize("options", ["-t 1", "-t 5 --events-per-slice 1", "-r 3 --events-per-slice 4", "-m {}"])
def test_threads_batches_and_repetitions_change_nothing(outcome, cpu, options):
    assert outcome(cpu, *options.format(outcome.small_pool).split()) == outcome(cpu)


def test_a_property_changes_the_digests_from_its_stage_on(outcome, cpu):
    usual = outcome(cpu)
    if "velo_hits" not in usual["stage_digests"]:
        pytest.skip("the sequence has no Velo")
    changed = outcome(cpu, "--set", "fit_velo_tracks.hit_error=0.02")
    assert changed["digest"] != usual["digest"]
    for stage, is_same in [("velo_hits", True), ("velo_tracks", True), ("velo_states", False)]:
        assert (changed["stage_digests"][stage] == usual["stage_digests"][stage]) == is_same


def test_the_digests_of_parts_add_up_in_any_order(winnow, samples, tmp_path):
    folder = samples / "minbias-2021"
    records = split_records((folder / "events.mdf").read_bytes())

    def digest(part):
        report = winnow.report(tmp_path, "--mdf", "-", "-g", folder / "geometry", stdin=b"".join(part))
        return int(report["digest"], 16)

    assert (digest(records[:3]) + digest(records[:2:-1])) % 2**64 == digest(records)
