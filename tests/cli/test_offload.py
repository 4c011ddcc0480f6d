"""`winnow serve` and its clients. The one here follows docs/farm.md, and shares no code with the program's."""

import json
import re
import stat
import subprocess
from types import SimpleNamespace

import pytest
import zmq
from conftest import SECONDS_BEFORE_A_HANG, results, wait_until
from mdf_files import (
    ODIN,
    SCIFI,
    TRIGGER_BANKS,
    split_banks,
    split_records,
    time_alignment_group,
    type_of,
    without,
)

ANY_PORT = "tcp://127.0.0.1:*"


@pytest.fixture
def serve(winnow, background):
    def start(*options, address=ANY_PORT, program=winnow):
        process = background(program.path, "serve", "--listen", address, "-t", 1, *options)
        line = process.stdout.readline()
        assert line, process.stderr.read()
        address, configuration, geometry = re.search(r"at (\S+), .*_key (\d+) .*_key (\d+)", line).groups()
        header = {"protocol": 1, "configuration_key": int(configuration), "geometry_key": int(geometry)}
        return SimpleNamespace(process=process, address=address, header=header)

    return start


def stop(server):
    server.process.terminate()
    output, errors = server.process.communicate(timeout=SECONDS_BEFORE_A_HANG)
    assert server.process.returncode == 0, errors
    return output


@pytest.fixture
def connect():
    context = zmq.Context()

    def client(server):
        socket = context.socket(zmq.DEALER)
        socket.rcvtimeo = 1000 * SECONDS_BEFORE_A_HANG
        socket.connect(server.address)

        def send(records, **changes):
            socket.send_multipart([json.dumps(server.header | changes).encode(), b"".join(records)])

        def receive():
            header, records = socket.recv_multipart()
            return json.loads(header) | {"records": split_records(records)}

        return SimpleNamespace(socket=socket, send=send, receive=receive)

    yield client
    context.destroy(linger=0)


@pytest.fixture(scope="module")
def records(signal_file):
    return split_records(signal_file.read_bytes())


@pytest.mark.parametrize("preset", [None, "emulated"])
def test_a_client_writes_the_same_bytes_as_a_run_of_its_own(winnow, build, serve, records, tmp_path, preset):
    server = serve(program=build(preset) if preset else winnow)
    events = b"".join([*records[:9], without(records[9], SCIFI), *records[10 : 12 if preset else 40]])
    run = ["--mdf", "-", "--events-per-slice", 7, "--compress", "zstd", "--output-file"]
    alone = winnow.report(tmp_path, *run, tmp_path / "a.mdf", stdin=events, status=3)
    served = winnow.report(
        tmp_path, *run, tmp_path / "b.mdf", "--server", server.address, "--server-timeout", 100, stdin=events, status=3
    )
    assert results(served) == results(alone)
    assert served["served_events"] == served["events"]["read"]
    assert (tmp_path / "a.mdf").read_bytes() == (tmp_path / "b.mdf").read_bytes() != b""
    assert f"{served['served_events']} events of" in stop(server)


def test_single_events_of_several_clients_share_a_batch(winnow, serve, connect, records, tmp_path):
    server = serve("--events-per-slice", 6, "--deadline", 60_000)
    clients = [connect(server) for _ in range(6)]
    for number, client in enumerate(clients):
        client.send([records[number]], id=number)
    replies = [client.receive() for client in clients]
    assert [(reply["id"], reply["status"]) for reply in replies] == [(number, "done") for number in range(6)]
    assert "6 events of 6 requests in 1 batches" in stop(server)

    winnow("--mdf", "-", "--output-file", tmp_path / "a.mdf", stdin=b"".join(records[:6]))
    written = [
        [bank for bank in split_banks(record) if type_of(bank) in TRIGGER_BANKS]
        for record in split_records((tmp_path / "a.mdf").read_bytes())
    ]
    assert [split_banks(reply["records"][0]) for reply in replies if reply["accepted"] == [True]] == written != []


def test_a_full_queue_is_busy_and_a_stop_answers_what_waits(serve, connect, records):
    server = serve("--queue", 4, "--deadline", 60_000)
    client = connect(server)
    client.send(records[:3], id=1)
    client.send(records[:2], id=2)
    assert client.receive() == {"protocol": 1, "id": 2, "status": "busy", "records": []}
    stop(server)
    reply = client.receive()
    assert (reply["id"], len(reply["records"])) == (1, 3)


def test_a_bad_request_fails_alone(serve, connect, records):
    server = serve("--events-per-slice", 2, "--deadline", 60_000)
    good, bad = connect(server), connect(server)
    good.send(records[:1])
    for frames in ([b"{", b""], [b"[]", b""], [b"\xff" * 5000, b""], [json.dumps(server.header).encode()], [b""] * 5):
        bad.socket.send_multipart(frames)
        assert bad.receive()["status"] == "failed"
    for content, cause in [
        ([], "no record"),
        ([b"not a record" * 10], "the request"),
        ([records[0][:-4]], "the request"),
        ([bytes((64 << 20) + 1)], "the limit is"),
        ([without(records[0], *range(256))] * 4097, "4096"),
        ([records[0][:500] + b"flip" + records[0][504:]], "checksum"),
    ]:
        bad.send(content)
        reply = bad.receive()
        assert reply["status"] == "failed"
        assert cause in reply["cause"]
    assert good.receive()["status"] == "done"
    bad.send([time_alignment_group([without(records[0], *set(range(256)) - {ODIN})] * 3)] * 1366)
    assert "more than 4096 events" in bad.receive()["cause"]
    stop(server)


def test_another_protocol_configuration_or_geometry_is_refused(winnow, serve, connect, records):
    server = serve("--set", "Hlt1TrackMVA.prescale=0.5")
    client = connect(server)
    for key in server.header:
        client.send(records[:1], **{key: 2})
        reply = client.receive()
        assert (reply["status"], key in reply["cause"]) == ("refused", True)
    assert "is set up otherwise" in winnow.problem("--mdf", "-", "--server", server.address, stdin=records[0], status=1)


@pytest.mark.parametrize("address", ["tcp://0.0.0.0:7460", "tcp://*:7460", "tcp://localhost:7460", "tcp://[::]:7460"])
def test_without_keys_it_only_listens_on_loopback(winnow, address):
    assert "without --keys" in winnow.problem("serve", "--listen", address, status=2)


def test_a_path_that_is_in_use_is_left_alone(winnow, serve, tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert "not a socket" in winnow.problem("serve", "--listen", f"ipc://{tmp_path}/notes", status=1)
    assert (tmp_path / "notes").read_text() == "mine"
    server = serve(address=f"ipc://{tmp_path}/socket")
    assert "in use" in winnow.problem("serve", "--listen", server.address, status=1)


def test_with_keys_only_their_holder_is_served(winnow, serve, records, tmp_path):
    for name in ("ours", "other"):
        winnow("serve", "--make-keys", tmp_path / name)
    assert stat.S_IMODE((tmp_path / "ours/client.json").stat().st_mode) == 0o600
    assert "exists already" in winnow.problem("serve", "--make-keys", tmp_path / "ours", status=2)
    assert "is not the server.json" in winnow.problem("serve", "--keys", tmp_path / "ours/client.json", status=2)
    ours, other = (json.loads((tmp_path / name / "client.json").read_text()) for name in ("ours", "other"))
    (tmp_path / "stranger.json").write_text(json.dumps(other | {"other_public": ours["other_public"]}))
    server = serve("--keys", tmp_path / "ours/server.json")

    def served(*options):
        report = winnow.report(tmp_path, "--mdf", "-", "--server", server.address, *options, stdin=records[0])
        assert report["events"]["read"] == 1
        return report["served_events"]

    assert served("--keys", tmp_path / "ours/client.json") == 1
    assert served("--keys", tmp_path / "stranger.json", "--server-timeout", 0.3) == 0
    assert served("--server-timeout", 0.3) == 0
    assert stop(server).startswith("1 events")


@pytest.mark.parametrize("comes_back", [False, True])
def test_a_server_that_dies_loses_and_doubles_nothing(winnow, serve, background, records, tmp_path, comes_back):
    alone = winnow.report(tmp_path, "--mdf", "-", "--output-file", tmp_path / "a.mdf", stdin=b"".join(records))
    server = serve(address=f"ipc://{tmp_path}/socket")
    files = ["--output-file", tmp_path / "b.mdf", "--report", tmp_path / "b.json"]
    options = ["--server", server.address, "--server-timeout", 5 if comes_back else 1, "--events-per-slice", 4]
    client = background(winnow.path, "--mdf", "-", *files, *options, stdin=subprocess.PIPE, text=False)
    client.stdin.write(b"".join(records[:60]))
    client.stdin.flush()
    wait_until(lambda: any(path.stat().st_size for path in tmp_path.glob("b.mdf.partial-*")))
    server.process.kill()
    server.process.wait()
    if comes_back:
        serve(address=server.address)
    client.communicate(b"".join(records[60:]), timeout=SECONDS_BEFORE_A_HANG)
    assert client.returncode == 0

    report = json.loads((tmp_path / "b.json").read_text())
    assert report["served_events"] == 120 if comes_back else 0 < report["served_events"] <= 60
    assert len(report["warnings"]) == (not comes_back)
    assert results(report) | {"warnings": []} == results(alone)
    assert (tmp_path / "a.mdf").read_bytes() == (tmp_path / "b.mdf").read_bytes()


def test_a_client_that_reads_late_gets_every_reply_and_delays_no_other(build, serve, connect, records):
    server = serve(program=build("cpu"))
    slow, other = connect(server), connect(server)
    tiny = without(records[0], *{type_of(bank) for bank in split_banks(records[0])} - {ODIN})
    for number in range(4000):
        slow.send([tiny], id=number)
    other.send([tiny], id=4000)
    assert other.receive()["id"] == 4000
    assert sorted(slow.receive()["id"] for _ in range(4000)) == list(range(4000))
    assert "; 0 replies were not delivered" in stop(server)


def test_a_repeated_request_counts_once_and_a_lost_reply_is_counted(serve, connect, records):
    server = serve("--events-per-slice", 2, "--deadline", 60_000)
    for client in connect(server), connect(server):
        client.send(records[:2], id=7)
        assert client.receive()["status"] == "done"
    client.send(records[2:3], id=7)
    client.send([b"junk"], id=8)
    assert client.receive()["status"] == "failed"  # so the one before it is in the queue
    client.socket.close(linger=0)
    for _ in range(20):  # which gives the server time to see that the client has left
        (later := connect(server)).send([b"junk"])
        later.receive()
    said = stop(server)
    assert said.startswith("3 events of 2 requests")
    assert "1 were repeated; 1 replies were not delivered" in said
