"""Takes plain MDF files apart and puts them together, independently of the program."""

import csv
import itertools
import struct
import zlib
from collections import defaultdict

HEADER_BYTES = 48
MUON, DECISION_REPORTS, TRUE_PARTICLES, VELO_SUPERPIXELS, VELO_RETINA = 13, 17, 32, 63, 73
ODIN, ECAL, SCIFI, UT = 16, 21, 64, 66
ROUTING_BITS, SELECTION_REPORTS, LUMINOSITY = 53, 54, 56
TEST_DETECTOR = 51
GEOMETRY_RECORD = (TEST_DETECTOR, 0x7800)  # its type and source
LAST_LHCB_TYPE = 101
TRIGGER_BANKS = (DECISION_REPORTS, ROUTING_BITS, SELECTION_REPORTS, LUMINOSITY)
DETECTOR_BANKS = (VELO_SUPERPIXELS, VELO_RETINA, UT, SCIFI, MUON, ECAL)


def split_records(data):
    records, offset = [], 0
    while offset < len(data):
        (size,) = struct.unpack_from("<I", data, offset)
        records.append(data[offset : offset + size])
        offset += size
    return records


def split_banks(record):
    """Each with its header and padding."""
    banks, offset = [], HEADER_BYTES
    while offset < len(record):
        (size,) = struct.unpack_from("<H", record, offset + 2)
        end = offset + (size + 3) // 4 * 4
        banks.append(record[offset:end])
        offset = end
    return banks


def type_of(bank):
    return bank[4]


def source_of(bank):
    return struct.unpack_from("<H", bank, 6)[0]


def body_of(bank):
    return bank[8 : struct.unpack_from("<H", bank, 2)[0]]


def padded(data, unit=4):
    return data + bytes(-len(data) % unit)


def make_bank(kind, version, source, body):
    return padded(struct.pack("<HHBBH", 0xCBCB, 8 + len(body), kind, version, source) + body)


def join_banks(banks):
    """A record without a checksum."""
    payload = b"".join(banks)
    size = HEADER_BYTES + len(payload)
    return struct.pack("<4I4B28x", size, size, size, 0, 0, 0x37, 1, 0) + payload


def without(record, *types):
    return join_banks(bank for bank in split_banks(record) if type_of(bank) not in types)


def with_bodies(record, kind, change):
    """`change(bank)` gives the new body of each bank of one type."""
    return join_banks(
        make_bank(kind, bank[5], source_of(bank), change(bank)) if type_of(bank) == kind else bank
        for bank in split_banks(record)
    )


def with_odin_words(record, words):
    """Replaces words, by their index."""

    def change(bank):
        return struct.pack("<10I", *(words.get(i, word) for i, word in enumerate(struct.unpack("<10I", body_of(bank)))))

    return with_bodies(record, ODIN, change)


def with_checksum(record):
    """Jenkins's one-at-a-time hash, of the signed bytes behind the checksum."""
    state, mask = 0, 0xFFFFFFFF
    for (byte,) in struct.iter_unpack("b", record[16:]):
        state = (state + byte) * 1025 & mask
        state ^= state >> 6
    state = state * 9 & mask
    return record[:12] + struct.pack("<I", (state ^ state >> 11) * 32769 & mask) + record[16:]


def with_header(tail, content, compression=0):
    """`tail` is the header from byte 17 on."""
    size = 17 + len(tail) + len(content)
    return struct.pack("<4IB", size, size, size, 0, compression) + tail + content


def compressed(record, frame=b"ZL\x08", compress=zlib.compress):
    """As one frame of the kind that ROOT writes, without a checksum."""
    packed = compress(record[HEADER_BYTES:])
    sizes = len(packed).to_bytes(3, "little") + (len(record) - HEADER_BYTES).to_bytes(3, "little")
    return with_header(record[17:HEADER_BYTES], frame + sizes + packed, compression=1)


def time_alignment_group(records):
    payloads = [record[HEADER_BYTES:] for record in records]
    offsets = itertools.accumulate(map(len, payloads), initial=0)
    entries = [struct.pack("<3i", place - len(records) // 2, next(offsets), len(p)) for place, p in enumerate(payloads)]
    return join_banks([make_bank(48, 0, 0, b"".join(entries)), *payloads])


def rows_by_event(folder):
    """Every row of every dump, by the event's number."""
    rows = defaultdict(list)
    for path in sorted(folder.glob("*.csv")):
        for row in list(csv.reader(path.read_text().splitlines()))[1:]:
            rows[int(row[1])].append((path.stem, *row[2:]))
    return rows


def as_minimum_bias(record):
    """Without our own truth, which alone says what the signal is."""
    banks = split_banks(record)
    return join_banks(it for it in banks if type_of(it) != TEST_DETECTOR or source_of(it) == GEOMETRY_RECORD[1])
