"""Writes small DAT files for tests. It shares our reading of the format: only the conformance tests can prove that."""

import struct
import zlib

ITERATION_ID = 0xFFFF0001
HEADER = 0x140
FIRST_BLOCK = 0x400
ENTRY = struct.Struct("<2H5I")
NODE_COUNT, NODE_ENTRIES = 62 * 4, 63 * 4
"""Offsets within a directory node."""


def write_dat(path, records, *, kind=1, block=2048, fanout=61, compressed=(), leaf_child=0, engine=110, subset=0):
    """`records` gives (id, bytes) in id order. At the default block size a directory node fits in one block."""
    with path.open("wb") as file:
        file.write(bytes(FIRST_BLOCK))
        end = FIRST_BLOCK

        def chain(data):
            nonlocal end
            first, size = end, block - 4
            for at in range(0, len(data) or 1, size):
                end += block
                following = end if at + size < len(data) else 0
                file.write(struct.pack("<I", following) + data[at : at + size].ljust(size, b"\xcd"))
            return first

        def entry(record_id, data):
            if record_id in compressed:
                data = struct.pack("<I", len(data)) + zlib.compress(data)
            return ENTRY.pack(record_id in compressed, 2, record_id, chain(data), len(data), 0, 1)

        def node(entries):
            children = [leaf_child]
            if len(entries) > fanout:
                stride = fanout + 1
                while len(entries) >= stride * (fanout + 1):
                    stride *= fanout + 1
                children = [node(entries[at : at + stride - 1]) for at in range(0, len(entries) + 1, stride)]
                entries = entries[stride - 1 :: stride]
            slots = struct.pack(f"<{len(children)}I", *children).ljust(NODE_COUNT, b"\xcd")
            return chain((slots + struct.pack("<I", len(entries)) + b"".join(entries)).ljust(1716, b"\xcd"))

        root = node([entry(*record) for record in records])
        file.seek(HEADER)
        file.write(
            struct.pack("<15I16sI", 0x5442, block, end, kind, subset, 0, 0, 0, root, 0, 0, 0, 0, engine, 0, b"", 6657)
        )
    return path


def with_iteration(records, total):
    return sorted({ITERATION_ID: struct.pack("<3i", total, -total, 1), **records}.items())


def write_folder(folder, portal, cell, highres=None, *, iterations=(5, 3, 2), **options):
    folder.mkdir(parents=True, exist_ok=True)
    write_dat(folder / "client_portal.dat", with_iteration(portal, iterations[0]), **options)
    write_dat(folder / "client_cell_1.dat", with_iteration(cell, iterations[1]), kind=2, block=256, engine=22, subset=1)
    if highres is not None:
        write_dat(folder / "client_highres.dat", with_iteration(highres, iterations[2]), subset=0x69466948)
    return folder


def overwrite(path, offset, word):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(struct.pack("<I", word))
