"""Takes plain MDF files apart and puts them together, independently of the program."""

import struct

HEADER_BYTES = 48
MUON, DECISION_REPORTS, TRUE_PARTICLES, VELO_SUPERPIXELS, VELO_RETINA = 13, 17, 32, 63, 73


def split_records(data):
    records = []
    while data:
        (size,) = struct.unpack_from("<I", data)
        records.append(data[:size])
        data = data[size:]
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


def join_banks(banks):
    """A record without a checksum."""
    payload = b"".join(banks)
    size = HEADER_BYTES + len(payload)
    return struct.pack("<4I4B28x", size, size, size, 0, 0, 0x37, 1, 0) + payload


def without(record, *types):
    return join_banks(bank for bank in split_banks(record) if type_of(bank) not in types)
