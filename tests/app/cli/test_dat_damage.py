"""Whatever happens to a file, it ends in our own error, costs no more than it must, and takes little memory."""

import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.cli.dat_check import check_file
from app.cli.dat_show import record_lines
from resources.dat import DatError, DatFile, DatFileError
from tests.resources.dat_samples import CELL_RECORDS, PORTAL_RECORDS
from tests.resources.dat_writer import FIRST_BLOCK, HEADER, NODE_COUNT, NODE_ENTRIES, with_iteration, write_dat

pytestmark = pytest.mark.filterwarnings("error")

FILES = {1: dict(with_iteration(PORTAL_RECORDS, 5)), 2: dict(with_iteration(CELL_RECORDS, 3))}
BLOCK = 2048
WORDS = st.sampled_from([0, 1, 0x7F, 0xFFFF, 0x100000, 0x7FFFFFFF, 0xCDCDCDCD, 0xFFFFFFFF]) | st.integers(0, 0xFFFFFFFF)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("damage") / "some.dat"


def with_word(data, at, word):
    return data[:at] + word.to_bytes(4, "little") + data[at + 4 :]


def show_all(file, ids):
    for record_id in ids:
        try:
            yield list(record_lines(file, file.entry(record_id), whole=False))
        except DatError:
            yield None


@pytest.mark.parametrize(
    ("kind", "victim"), [pytest.param(kind, each, id=f"{kind}-{each:08X}") for kind in FILES for each in FILES[kind]]
)
@settings(max_examples=20)
@given(choices=st.data())
def test_a_damaged_record_costs_at_most_itself(path, kind, victim, choices):
    stored = FILES[kind][victim]
    places = st.integers(0, len(stored) - 1)
    for at, word in choices.draw(st.lists(st.tuples(places, WORDS), min_size=1, max_size=3)):
        stored = with_word(stored, at, word)
    with DatFile(write_dat(path, (FILES[kind] | {victim: stored}).items(), kind=kind)) as file:
        report = check_file(file)
        [shown] = show_all(file, [victim])
    assert report.entries == report.parsed + report.unsupported + report.failed == len(FILES[kind])
    assert [f"0x{victim:08X}" in failure for failure in report.failures] in ([], [True])
    assert shown or report.failed


@pytest.mark.parametrize("kind", FILES)
def test_no_record_passes_when_cut_short(path, kind):
    for record_id, stored in FILES[kind].items():
        if record_id >> 24 != 0x40:  # a font is not parsed
            for size in range(0, len(stored), 1 + len(stored) // 25):
                with DatFile(write_dat(path, [(record_id, stored[:size])], kind=kind)) as file:
                    assert check_file(file).failed == 1


@pytest.mark.parametrize("record_id", [0x01000001, 0x02000001, 0x03000001, 0x06000001, 0x09000001, 0x0D000001])
def test_an_absurd_count_anywhere_allocates_nothing(path, record_id):
    stored, failed = PORTAL_RECORDS[record_id], 0
    tracemalloc.start()
    try:
        for at in range(0, len(stored) - 3, 2):
            with DatFile(write_dat(path, [(record_id, with_word(stored, at, 0x3FFFFFFF))])) as file:
                failed += check_file(file).failed
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert failed > 0
    assert peak < 2 << 20


@settings(max_examples=150)
@given(choices=st.data())
def test_damage_to_the_header_the_chains_or_the_directory_ends_in_our_own_error(path, choices):
    whole = write_dat(path, FILES[1].items(), block=BLOCK, fanout=2, compressed={0x13000000}).read_bytes()
    blocks = range(FIRST_BLOCK, len(whole), BLOCK)
    in_a_node = [0, 4, 8, 12, 4 + NODE_COUNT, *range(4 + NODE_ENTRIES, 4 + NODE_ENTRIES + 16, 4)]
    in_header = st.sampled_from(range(HEADER, HEADER + 36, 4))
    places = st.sampled_from([block + at for block in blocks[len(FILES[1]) - 2 :] for at in in_a_node])
    changes = st.lists(st.tuples(places, st.sampled_from(blocks) | WORDS), min_size=1, max_size=8)
    for at, word in choices.draw(changes) + choices.draw(st.lists(st.tuples(in_header, WORDS), max_size=1)):
        whole = with_word(whole, at, word)
    path.write_bytes(whole)
    try:
        file = DatFile(path)
    except DatFileError as error:
        refusal = str(error)
    else:
        with file:
            assert check_file(file).entries <= 61 * len(whole) // 1716
            assert len(list(show_all(file, [0x02000001, 0x08000001, 0x12000001]))) == 3
        return
    assert str(path) in refusal
