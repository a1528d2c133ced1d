"""Writes a DAT file in one pass: each record's chain of blocks, then the directory."""

import struct
import zlib
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

from resources.dat.catalog import ITERATION_ID, Iteration, Run
from resources.dat.container import ENTRY, HEADER, HEADER_OFFSET, MAGIC, NODE_BYTES, FileKind
from resources.dat.writer.records import encode

FIRST_BLOCK = 0x400
NODE_COUNT = 62 * 4
"""The offset, within a directory node, of its count of entries."""

_FILLER = b"\xcd"
_MINOR_VERSION = 6657

Records = Iterable[tuple[int, bytes]]


def write_dat(
    path: Path,
    records: Records,
    *,
    kind: int = FileKind.PORTAL,
    block: int = 2048,
    fanout: int = 61,
    compressed: Container[int] = (),
    leaf_child: int = 0,
    engine: int = 110,
    subset: int = 0,
) -> Path:
    """Writes `records`, which must be in id order. At the default block size a directory node fits in one block."""
    with path.open("wb") as file:
        file.write(bytes(FIRST_BLOCK))
        end = FIRST_BLOCK

        def chain(data: bytes) -> int:
            nonlocal end
            first, size = end, block - 4
            for at in range(0, len(data) or 1, size):
                end += block
                following = end if at + size < len(data) else 0
                file.write(struct.pack("<I", following) + data[at : at + size].ljust(size, _FILLER))
            return first

        def entry(record_id: int, data: bytes) -> bytes:
            if record_id in compressed:
                data = struct.pack("<I", len(data)) + zlib.compress(data)
            return ENTRY.pack(record_id in compressed, 2, record_id, chain(data), len(data), 0, 1)

        def node(entries: list[bytes]) -> int:
            children = [leaf_child]
            if len(entries) > fanout:
                stride = fanout + 1
                while len(entries) >= stride * (fanout + 1):
                    stride *= fanout + 1
                children = [node(entries[at : at + stride - 1]) for at in range(0, len(entries) + 1, stride)]
                entries = entries[stride - 1 :: stride]
            slots = struct.pack(f"<{len(children)}I", *children).ljust(NODE_COUNT, _FILLER)
            return chain((slots + struct.pack("<I", len(entries)) + b"".join(entries)).ljust(NODE_BYTES, _FILLER))

        root = node([entry(*record) for record in records])
        file.seek(HEADER_OFFSET)
        fields = (MAGIC, block, end, kind, subset, 0, 0, 0, root, 0, 0, 0, 0, engine, 0, b"", _MINOR_VERSION)
        file.write(HEADER.pack(*fields))
    return path


def write_cell_dat(path: Path, records: Records) -> Path:
    return write_dat(path, records, kind=FileKind.CELL, block=256, engine=22, subset=1)


def with_iteration(records: Mapping[int, bytes], total: int) -> list[tuple[int, bytes]]:
    """Returns the records in id order, plus an Iteration record that lists every patch up to `total`."""
    return sorted({ITERATION_ID: encode(ITERATION_ID, Iteration(total, (Run(1, total),))), **records}.items())
