#!/usr/bin/env python3
"""Builds and runs the targets of libFuzzer, which start from simulated events. It needs Clang and its runtime.

What a target finds is kept in build/fuzz/findings, and what it has learnt in build/fuzz/corpus.
"""

import argparse
import json
import lzma
import os
import struct
import subprocess
import sys
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build" / "fuzz"
WINNOW = ROOT / "build" / "cpu" / "bin" / "winnow"
HEADER_BYTES = 48
LONGEST_INPUT = 16384

Bank = tuple[int, int, int, bytes]  # type, version, source ID and body
Event = list[Bank]


def events_of(data: bytes) -> Iterator[Event]:
    while data:
        (size,) = struct.unpack_from("<I", data)
        event, offset = [], HEADER_BYTES
        while offset < size:
            length, kind, version, source = struct.unpack_from("<HBBH", data, offset + 2)
            event.append((kind, version, source, data[offset + 8 : offset + length]))
            offset += length + -length % 4
        yield event
        data = data[size:]


def padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 4)


def payload(banks: Event) -> bytes:
    return b"".join(padded(struct.pack("<HHBBH", 0xCBCB, 8 + len(b[3]), *b[:3]) + b[3]) for b in banks)


def record(content: bytes, compression: int = 0, kind: int = 1) -> bytes:
    return struct.pack("<4I4B28x", *[HEADER_BYTES + len(content)] * 3, 0, compression, 0x37, kind, 0) + content


def record_inputs(event: Event) -> Iterator[bytes]:
    plain = payload(event[:3])
    yield record(plain) * 3
    yield record(payload([(48, 0, 0, struct.pack("<6i", 0, 0, len(plain), 1, len(plain), len(plain)))]) + 2 * plain)
    # The last two frames are written out: a raw block of Zstandard, and an LZ4 block of literals alone.
    short = payload([(16, 6, 0, bytes(4))])
    for tag, packed, size in [
        (b"ZL", zlib.compress(plain), len(plain)),
        (b"XZ", lzma.compress(plain, preset=0), len(plain)),
        (b"ZS", b"\x28\xb5\x2f\xfd\x20\x0c\x61\0\0" + short, len(short)),
        (b"L4", bytes(8) + b"\xc0" + short, len(short)),
    ]:
        yield record(tag + b"\0" + len(packed).to_bytes(3, "little") + size.to_bytes(3, "little") + packed, 1) * 2


def packet_inputs(event: Event) -> Iterator[bytes]:
    """Multi-event packets of both formats, from four boards, with the same event twice."""
    banks = [(kind, version, source, padded(body)) for kind, version, source, body in event[:4]]
    lists = [struct.pack("<2B2x2H", kind, kind, len(body), len(body)) + 2 * body for kind, _, _, body in banks]
    sources = struct.pack("<4H", *(bank[2] for bank in banks))

    blocks = [struct.pack("<QH2xI", 0, 2, len(rest) - 8) + rest for rest in lists]
    offsets = struct.pack("<4I", *(sum(map(len, blocks[:i])) for i in range(4)))
    versions = struct.pack("<4H", *(bank[1] for bank in banks))
    prototype = struct.pack("<2H4xQ", 4, 2, sum(map(len, blocks))) + sources + versions + offsets + b"".join(blocks)
    yield from (prototype, record(prototype, kind=2) * 2)

    blocks = [
        struct.pack("<2HIQH2B", 0x40CE, 2, 20 + len(r), 7, b[2], 2, b[1]) + r for b, r in zip(banks, lists, strict=True)
    ]
    offsets = struct.pack("<4I", *(8 + sum(map(len, blocks[:i])) // 4 for i in range(4)))
    yield 2 * (struct.pack("<2HI", 0xCEFA, 4, 8 + sum(map(len, blocks)) // 4) + sources + offsets + b"".join(blocks))


def bank_inputs(*types: int, max_banks: int = 6) -> Callable[[Event], Iterator[bytes]]:
    def inputs(event: Event) -> Iterator[bytes]:
        for kind in types:
            banks = sorted((bank for bank in event if bank[0] == kind), key=lambda bank: -len(bank[3]))[:max_banks]
            for settings in range(4 if banks else 0):
                yield bytes([settings]) + b"".join(struct.pack("<2B2H", *b[:3], len(b[3])) + b[3] for b in banks)

    return inputs


def geometry_inputs(_: Event) -> Iterator[bytes]:
    yield from (struct.pack("<4I", choice, 1000, 1, 3) for choice in range(18))
    # The SciFi's version 3, with room for the shifts of its cells.
    yield struct.pack("<4I", 0x109, 104104 + 96 + 2048 * 1536, 56, 3)


def codec_inputs(_: Event) -> Iterator[bytes]:
    """Sixty-four values that are all the centre, with a built book of one token and with a prebuilt one."""
    for shape in ([64], [8, 8], [4, 4, 4]):
        for chunk in ([255 << 8 | 1 << 16, 7, 1, 0, 0], [0b010101, 7, 0, 0]):
            words = [0x5A4E4957, 1, 0, 0, len(shape), *shape, len(chunk), *chunk]
            yield struct.pack(f"<{len(words)}I", *words)


def object_inputs(_: Event) -> Iterator[bytes]:
    """The last file that was saved, without its checksums and with little of its header."""
    data = (BUILD / "objects.wo").read_bytes()
    (words,) = struct.unpack_from("<I", data, 8)
    header = json.dumps({"columns": json.loads(data[16 : 16 + 4 * words])["columns"]}, separators=(",", ":")).encode()
    header += b" " * (-len(header) % 4)
    parts = [data[:8] + struct.pack("<I", len(header) // 4), header]
    rest = data[20 + 4 * words :]
    events, _control, words = struct.unpack_from("<3I", rest)
    parts += [rest[:12], rest[16 : 16 + 12 * events], rest[20 + 12 * events :][: 4 * words], bytes(12)]
    yield b"".join(struct.pack("<I", len(part) // 4) + part for part in parts)


STARTING_INPUTS = {
    "records": record_inputs,
    "packets": packet_inputs,
    "velo": bank_inputs(63, 73),
    "ut": bank_inputs(66),
    "scifi": bank_inputs(64),
    "muon": bank_inputs(13),
    "other_banks": bank_inputs(16, 17, 21, 51, 54, 56, 77, 84, max_banks=2),
    "geometry": geometry_inputs,
    "truth": bank_inputs(32, 33, 51),
    "codec": codec_inputs,
    "objects": object_inputs,
}


def triggered(*options: str) -> list[Event]:
    """Small events, with the trigger's own banks."""
    events, output = BUILD / "events.mdf", BUILD / "accepted.mdf"
    subprocess.run([WINNOW, "simulate", "-n", "3", "--pile-up", "0", *options, "--output-file", events], check=True)
    keep_all = ["--set", "Hlt1Passthrough.prescale=1", "--save-objects", str(BUILD / "objects.wo")]
    subprocess.run(
        [WINNOW, "run", "--mdf", events, *keep_all, "--output-file", output], check=True, stdout=subprocess.DEVNULL
    )
    return list(events_of(output.read_bytes()))


def fuzz(target: str, seconds: int, events: list[Event]) -> bool:
    corpus, findings = BUILD / "corpus" / target, BUILD / "findings"
    for folder in (corpus, findings):
        folder.mkdir(parents=True, exist_ok=True)
    for number, start in enumerate(start for event in events for start in STARTING_INPUTS[target](event)):
        (corpus / f"seed-{number}").write_bytes(start)
    options = [
        f"-max_total_time={seconds}",
        f"-max_len={LONGEST_INPUT}",
        "-timeout=10",
        f"-artifact_prefix={findings}/{target}-",
    ]
    process = subprocess.run(
        [BUILD / "tests" / "fuzz" / "fuzz", *options, corpus],
        env=os.environ | {"WINNOW_FUZZ_TARGET": target},
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    lines = process.stderr.splitlines()
    print(f"{target}:", "\n".join(lines[-60:]) if process.returncode else lines[-1], flush=True)
    return process.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "targets", nargs="*", metavar="TARGET", help=f"any of {', '.join(STARTING_INPUTS)} (default all)"
    )
    parser.add_argument("--seconds", type=int, default=600, help="how long to fuzz each target (default 600)")
    parser.add_argument(
        "--jobs", type=int, default=os.cpu_count(), help="targets to fuzz at a time (default one for each core)"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(STARTING_INPUTS):
        parser.error(f"there is no target {unknown.pop()}")

    for preset, target in (("cpu", "winnow"), ("fuzz", "fuzz")):
        subprocess.run(["cmake", "--preset", preset, "--log-level=WARNING"], cwd=ROOT, check=True)
        subprocess.run(["cmake", "--build", "--preset", preset, "--target", target], cwd=ROOT, check=True)
    events = [
        *triggered("--process", "b2jpsik"),
        *triggered("--process", "b2jpsik", "--readout", "run3"),
        *triggered("--process", "gun", "--gun", "count=4"),
    ]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(
            pool.map(lambda target: fuzz(target, arguments.seconds, events), arguments.targets or STARTING_INPUTS)
        )
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
