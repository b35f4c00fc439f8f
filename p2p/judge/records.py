"""Files of records, which transcripts and journals both are.

A record is the msgpack array [size, bytes], in a fixed form: 92, CE and the size, C6 and the size, the bytes. The
size stands twice so that a damaged one cannot pass for a record that was cut short.
"""

import struct
from collections.abc import Iterator
from typing import BinaryIO

from p2p.wire import limits

_PREFIX = struct.Struct(">2sIsI")
MARK = b"\x92\xce"
PREFIX_SIZE = _PREFIX.size


class Damaged(Exception):
    pass


def frame(data: bytes) -> bytes:
    return _prefix(len(data)) + data


def read_records(file: BinaryIO) -> Iterator[bytes]:
    """The whole records. A torn last one ends them quietly, and anything else raises `Damaged`."""
    while prefix := file.read(PREFIX_SIZE):
        size = int.from_bytes(prefix[2:6].ljust(4, b"\0"))
        if not _prefix(size).startswith(prefix) or size > limits.PACKET_BYTES:
            raise Damaged
        data = file.read(size)
        if len(prefix) + len(data) < PREFIX_SIZE + size:
            return
        yield data


def _prefix(size: int) -> bytes:
    return _PREFIX.pack(MARK, size, b"\xc6", size)
