"""Jobs under mpirun: shared input, merged reports, and resuming."""

import fcntl
import hashlib
import json
import os
import signal
from collections import Counter
from pathlib import Path

import pytest
from conftest import SECONDS_BEFORE_A_HANG, Winnow, need, results, wait_until
from mdf_files import split_records

# Open MPI 4 is kept to the loopback interface. Open MPI 5 cannot be, and would refuse this as an option.
MPIRUN = "env OMPI_MCA_oob_tcp_if_include=lo mpirun --allow-run-as-root --oversubscribe --mca btl self,vader".split()  # noqa: SIM905
REPEATS = 12


@pytest.fixture(scope="module")
def cpu(build):
    return build("cpu")


@pytest.fixture
def job(cpu, background, tmp_path):
    need("mpirun")

    def start(ranks, *arguments):
        return background(*MPIRUN, "-n", ranks, cpu.path, *arguments, "-t", 1, "--report", tmp_path / "job.json")

    def run(ranks, *arguments, status=0):
        process = start(ranks, *arguments)
        run.stdout, run.stderr = process.communicate(timeout=SECONDS_BEFORE_A_HANG)
        assert process.returncode == status, run.stderr
        return read(tmp_path / "job.json") if status in (0, 3) else run.stderr

    run.start = start
    return run


def read(path):
    return json.loads(path.read_text())


def hashes(records):
    """pytest would take minutes to show how the records themselves differ."""
    return Counter(hashlib.sha256(record).hexdigest() for record in records)


def written_by_job(output):
    manifest = read(Path(f"{output}.manifest.json"))
    assert manifest["complete"]
    records = []
    for rank in manifest["ranks"]:
        data = (output.parent / rank["file"]).read_bytes()
        assert (rank["bytes"], rank["events_written"]) == (len(data), len(split_records(data)))
        records += split_records(data)
    return hashes(records)


def written_alone(path):
    return hashes(split_records(path.read_bytes()))


@pytest.mark.parametrize("ranks", [1, 2, 5])
def test_ranks_give_the_tables_and_events_of_one_process(cpu, job, signal_file, tmp_path, ranks):
    check = ["check", "--mdf", signal_file, "--output-file"]
    alone = cpu.report(tmp_path, *check, tmp_path / "alone.mdf")
    shared = job(ranks, *check, tmp_path / "out.mdf")
    assert results(shared) == results(alone)
    assert shared["ranks"] == ranks
    assert job.stdout.count("events read") == 1
    assert written_by_job(tmp_path / "out.mdf") == written_alone(tmp_path / "alone.mdf") != {}
    assert {rank["events_read"] for rank in read(tmp_path / "out.mdf.manifest.json")["ranks"]} == {120 // ranks}


@pytest.mark.parametrize("most", [0, 1, 11])
def test_damage_and_a_limit_count_once(cpu, job, signal_file, tmp_path, most):
    records = split_records(signal_file.read_bytes())[:16]
    records[4] += b"\xff" * 1000
    records[7] = records[7][:-2000]
    records[9] = records[9][:500] + b"flip" + records[9][504:]
    (tmp_path / "a.mdf").write_bytes(b"".join(records[:13]) + b"\0" * 10)
    (tmp_path / "b.mdf").write_bytes(b"".join(records[13:])[:-10])
    run = ["run", "--mdf", f"{tmp_path}/a.mdf,{tmp_path}/b.mdf", "-n", most]
    status = 0 if most == 1 else 3
    alone, shared = cpu.report(tmp_path, *run, status=status), job(3, *run, status=status)
    assert (shared["events"], shared["digest"]) == (alone["events"], alone["digest"])
    assert shared["input"]["bytes_skipped"] == alone["input"]["bytes_skipped"]
    assert sorted(map(str, shared["input"]["skipped"])) == sorted(map(str, alone["input"]["skipped"]))


def rank_process(mpirun, rank):
    children = " ".join(path.read_text() for path in Path(f"/proc/{mpirun.pid}/task").glob("*/children")).split()
    own = f"OMPI_COMM_WORLD_RANK={rank}\0".encode()
    return next(int(child) for child in children if own in Path(f"/proc/{child}/environ").read_bytes())


@pytest.mark.parametrize(("name", "checkpoint"), [("SIGKILL", 0), ("SIGKILL", 1000), ("SIGTERM", 1000)])
def test_a_job_that_lost_a_rank_resumes_with_no_event_lost_or_doubled(
    cpu, job, signal_file, tmp_path, name, checkpoint
):
    run = ["run", "--mdf", ",".join([str(signal_file)] * REPEATS), "--events-per-slice", 4, "--output-file"]
    alone = cpu.report(tmp_path, *run, tmp_path / "alone.mdf")
    output, partial = tmp_path / "out.mdf", tmp_path / "out.rank1.mdf.partial"

    mpirun = job.start(3, *run, output, "--checkpoint", checkpoint)
    wait_until(lambda: partial.exists() and partial.stat().st_size > 500_000)
    if checkpoint == 0:  # it follows the events, once they are on the disk
        wait_until(lambda: read(tmp_path / "out.rank1.mdf.progress.json")["next_record"] > 0)
    os.kill(rank_process(mpirun, 1), signal.Signals[name])
    mpirun.communicate(timeout=SECONDS_BEFORE_A_HANG)
    assert not read(tmp_path / "out.mdf.manifest.json")["complete"]
    assert not (tmp_path / "out.rank1.mdf").exists()
    keeps_work = read(tmp_path / "out.rank1.mdf.progress.json")["next_record"] > 0
    assert keeps_work == (name == "SIGTERM" or checkpoint == 0)

    assert "add --resume" in job(3, *run, output, status=2)
    assert "differs in its configuration" in job(
        3, *run, output, "--resume", "--set", "Hlt1TrackMVA.prescale=0.5", status=2
    )
    for is_finished in (False, True):
        resumed = job(3, *run, output, "--resume")
        assert (resumed["events"].pop("processed_with_repetitions") == 0) == is_finished
        alone["events"].pop("processed_with_repetitions", None)
        assert results(resumed) == results(alone)
        assert written_by_job(output) == written_alone(tmp_path / "alone.mdf")
    assert not list(tmp_path.glob("out*partial*"))


def test_what_cannot_be_shared_is_refused(cpu, job, signal_file, tmp_path):
    run = ["run", "--mdf", signal_file, "-n", 6, "--output-file", tmp_path / "out.mdf"]
    assert "only share plain files" in job(2, "run", "--mdf", "-", status=2)
    assert "need mpirun" in cpu.problem(*run, "--resume", status=2)
    job(3, *run)
    assert "of a job with more ranks" in job(2, *run, status=2)
    assert "ranks were started" in cpu.problem(*run, env={"PMI_RANK": "0", "PMI_SIZE": "2"}, status=2)


def test_a_job_that_cannot_start_leaves_the_earlier_one_alone(job, signal_file, tmp_path):
    def files():
        return {path.name: hashes([path.read_bytes()]) for path in tmp_path.glob("out*")}

    run = ["run", "--mdf", signal_file, "-n", 9, "--output-file", tmp_path / "out.mdf"]
    job(3, *run)
    earlier = files()
    assert "differs in its ranks" in job(4, *run, "--resume", status=2)
    assert "cannot create" in job(3, *run, "--save-configuration", tmp_path / "missing/c.json", status=1)
    with (tmp_path / "out.mdf.lock").open("w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX, 1, 2)
        assert "still running" in job(3, *run, status=1)
    assert files() == earlier
    (tmp_path / "out.rank2.mdf").unlink()
    del earlier["out.rank2.mdf"]
    assert "out.rank2.mdf is missing" in job(3, *run, "--resume", status=1)
    assert files() == earlier


def test_objects_may_be_named_after_the_output(job, signal_file, tmp_path):
    job(2, "run", "--mdf", signal_file, "-n", 4, "--output-file", tmp_path / "a", "--save-objects", tmp_path / "a.wo")
    assert len(list(tmp_path.glob("a.rank?.wo"))) == 2


def test_an_input_that_goes_missing_ends_the_job(job, signal_file, tmp_path):
    last = tmp_path / "last.mdf"
    last.symlink_to(signal_file)
    inputs = ",".join(map(str, [signal_file] * 4 * REPEATS + [last]))
    mpirun = job.start(2, "run", "--mdf", inputs, "--output-file", tmp_path / "out.mdf")
    wait_until(lambda: len(list(tmp_path.glob("out.rank?.mdf.partial"))) == 2)
    last.unlink()
    assert "cannot open" in mpirun.communicate(timeout=SECONDS_BEFORE_A_HANG)[1]
    assert mpirun.returncode == 1


def test_a_build_without_the_libraries_runs_and_says_what_it_lacks(cpu, signal_file, tmp_path):
    plain = Winnow("cpu")
    plain.path = cpu.path.with_name("winnow-plain")
    run = ["run", "--mdf", signal_file, "-n", 5]
    assert results(plain.report(tmp_path, *run)) == results(cpu.report(tmp_path, *run))
    assert "without MPI" in plain.problem(*run, env={"OMPI_COMM_WORLD_SIZE": "2"}, status=2)
    assert "prometheus-cpp" in plain.problem(*run, "--monitor", 0, status=2)
    assert "ZeroMQ" in plain.problem("serve", status=2)
