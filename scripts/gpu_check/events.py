"""Turns simulated events into those that the simulation does not write."""

import struct
from collections.abc import Callable
from pathlib import Path

RECORD_HEADER_BYTES = 48
BANK_HEADER_BYTES = 8
ODIN, VELO_SUPERPIXELS = 16, 63
TRUTH = (32, 33)
DECAY_TREE_MARK = b"winnow\xc8"
LUMINOSITY_BIT = 0x8  # of the event type, which is ODIN's second word


def rewrite(source: Path, target: Path, change: Callable[[int, bytes], bytes]) -> None:
    """`change(type, bank)` gives what takes a bank's place. The new records have no checksum."""
    with source.open("rb") as records, target.open("wb") as output:
        while header := records.read(RECORD_HEADER_BYTES):
            payload = records.read(struct.unpack_from("<I", header)[0] - RECORD_HEADER_BYTES)
            banks, start = [], 0
            while start < len(payload):
                size, kind = struct.unpack_from("<HB", payload, start + 2)
                end = start + (size + 3) // 4 * 4
                banks.append(change(kind, payload[start:end]))
                start = end
            size = RECORD_HEADER_BYTES + sum(map(len, banks))
            output.write(struct.pack("<4I", size, size, size, 0) + header[16:] + b"".join(banks))


def as_from_the_detector(kind: int, bank: bytes) -> bytes:
    is_truth = kind in TRUTH or bank.startswith(DECAY_TREE_MARK, BANK_HEADER_BYTES)
    return b"" if is_truth or kind == VELO_SUPERPIXELS else bank


def as_luminosity_event(kind: int, bank: bytes) -> bytes:
    place = BANK_HEADER_BYTES + 4
    return bank[:place] + bytes([bank[place] | LUMINOSITY_BIT]) + bank[place + 1 :] if kind == ODIN else bank
