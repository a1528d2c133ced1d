import os
import struct
import zlib

import pytest

from resources.dat import DamagedRecordError, DatFile, DatFileError, GameData, MissingRecordError
from tests.resources.dat_writer import HEADER, NODE_COUNT, NODE_ENTRIES, overwrite, write_dat, write_folder

RECORDS = {number * 0x01234567: bytes([number]) * (number * 41) for number in range(200)}
"""From an empty record to one of several blocks, with ids on both sides of 0x80000000."""


@pytest.fixture
def path(tmp_path):
    return write_dat(tmp_path / "some.dat", RECORDS.items(), fanout=6)


def read_all(path):
    """The records that read back as they were written, and the complaints."""
    good, errors = set(), []
    with DatFile(path) as file:
        for entry in file.entries(errors.append):
            try:
                assert file.read(entry) == RECORDS[entry.id]
                good.add(entry.id)
            except DamagedRecordError as error:
                errors.append(error)
    return good, [str(message) for message in errors]


def root_of(path):
    with DatFile(path) as file:
        return file.header.root, file.node(file.header.root)


@pytest.mark.parametrize(
    "options",
    [{}, {"block": 256, "fanout": 3}, {"block": 1024, "fanout": 5, "leaf_child": 0xCDCDCDCD}, {"compressed": RECORDS}],
    ids=["plain", "deep", "filler in leaves", "compressed"],
)
def test_every_record_is_listed_in_order_and_found_by_descent(tmp_path, options):
    with DatFile(write_dat(tmp_path / "some.dat", RECORDS.items(), **options)) as file:
        assert [entry.id for entry in file.entries(pytest.fail)] == list(RECORDS)
        assert {record_id: file.read(file.entry(record_id)) for record_id in RECORDS} == RECORDS
        assert not any(file.find(record_id + 1) for record_id in RECORDS)
        with pytest.raises(MissingRecordError, match=r"some\.dat has no record 0x00000007"):
            file.entry(7)


def test_a_file_longer_than_its_header_says_is_read(path):
    path.write_bytes(path.read_bytes() + bytes(100))
    assert read_all(path) == (set(RECORDS), [])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.unlink(), "cannot be read: .*(No such file|not found|cannot find)"),
        (lambda path: path.write_bytes(b""), "its 0 bytes cannot hold a header"),
        (lambda path: os.truncate(path, 5000), "is truncated: it has 5,000 of its"),
        (lambda path: path.write_bytes(b"PK" * 1000), "lacks the signature"),
        (lambda path: overwrite(path, HEADER + 4, 4), "a block size of 4"),
        (lambda path: overwrite(path, HEADER + 32, 0x7FFFFFFF), "damaged root directory"),
        (lambda path: (path.unlink(), path.mkdir()), "is not an ordinary file"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(path, damage, cause):
    damage(path)
    with pytest.raises(DatFileError, match=cause) as caught:
        DatFile(path)
    assert str(path) in str(caught.value)


@pytest.mark.parametrize(
    ("source", "target", "kind"),
    [("cell_1", "portal", "cell"), ("portal", "cell_1", "portal"), ("highres", "portal", "highres")],
)
def test_a_file_under_another_files_name_is_refused(tmp_path, source, target, kind):
    write_folder(tmp_path, {}, {}, {})
    (tmp_path / f"client_{target}.dat").write_bytes((tmp_path / f"client_{source}.dat").read_bytes())
    with pytest.raises(DatFileError, match=f"client_{target}.dat is not what its name says.* a {kind} file"):
        GameData(tmp_path)


@pytest.mark.parametrize(
    ("next_block", "cause"),
    [(lambda own: own, "loops"), (lambda own: 0, "ends 6,115 bytes early"), (lambda own: 1 << 31, "there is no block")],
)
def test_a_broken_chain_costs_one_record(path, next_block, cause):
    with DatFile(path) as file:
        damaged = file.entry(max(RECORDS))
    overwrite(path, damaged.offset, next_block(damaged.offset))
    good, [message] = read_all(path)
    assert good == set(RECORDS) - {damaged.id}
    assert f"0x{damaged.id:08X}" in message
    assert cause in message


def test_an_absurd_size_costs_one_record(path):
    root, node = root_of(path)
    overwrite(path, root + 4 + NODE_ENTRIES + 12, 0xFFFFFFFF)
    good, [message] = read_all(path)
    assert good == set(RECORDS) - {node.entries[0][2]}
    assert "4,294,967,295 bytes is absurd" in message


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        (struct.pack("<I", 1 << 31) + zlib.compress(b"x"), "absurd"),
        (struct.pack("<I", 10) + zlib.compress(bytes(1 << 20)), "does not unpack to the 10 bytes"),
        (struct.pack("<I", 1) + zlib.compress(b"x")[:-2], "does not unpack to the 1 bytes"),
        (b"\1\0\0\0not zlib", "does not unpack"),
    ],
    ids=["absurd", "longer than it claims", "cut short", "not zlib"],
)
def test_bad_compressed_data_is_a_damaged_record(tmp_path, stored, cause):
    with (
        DatFile(write_dat(tmp_path / "some.dat", [(1, stored)])) as file,
        pytest.raises(DamagedRecordError, match=cause),
    ):
        file.read(file.entry(1)._replace(flags=1))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path, root, child: overwrite(path, root + 4, root), "its own ancestor"),
        (lambda path, root, child: overwrite(path, child + 4 + NODE_COUNT, 1 << 30), "1,073,741,824 entries"),
    ],
)
def test_a_damaged_directory_node_costs_only_what_is_below_it(path, damage, cause):
    root, node = root_of(path)
    damage(path, root, node.children[0])
    good, [message] = read_all(path)
    assert good == {record_id for record_id in RECORDS if record_id >= node.entries[0][2]}
    assert cause in message
    with DatFile(path) as file:
        assert file.find(max(RECORDS))
        with pytest.raises(DamagedRecordError, match=cause):
            file.find(0)


def test_ids_out_of_order_are_reported(tmp_path):
    first, second, third = list(RECORDS.items())[:3]
    good, [message] = read_all(write_dat(tmp_path / "some.dat", [first, third, second]))
    assert len(good) == 3
    assert "0x01234567 comes after 0x02468ACE" in message


@pytest.mark.parametrize(
    ("levels", "cause"), [(20, "more nodes than the file has room for"), (40, "over 32 levels down")]
)
def test_a_directory_whose_nodes_share_their_children_ends(tmp_path, levels, cause):
    """Walked naively, 62 to the power of `levels` nodes."""
    nodes = [struct.pack("<63I", *[0x400 + 2048 * (level + 1)] * 62, 61).ljust(1716, b"\0") for level in range(levels)]
    path = write_dat(tmp_path / "some.dat", enumerate([*nodes, bytes(1716)]))
    overwrite(path, HEADER + 32, 0x400)
    errors = []
    with DatFile(path) as file:
        assert len(list(file.entries(errors.append))) < 2000
    assert any(cause in str(message) for message in errors)
