"""Generated files with the real ones' counts and mean record sizes. The cell file takes 400 MB of temporary disk."""

import random
import time
import tracemalloc

import pytest

from app.cli.dat_check import check_file
from resources.dat import CELL, DatFile, GameData
from resources.dat.interiors import EnvCell
from tests.resources import dat_samples as samples
from tests.resources.dat_writer import write_dat, write_folder

BLOCKS = [east << 24 | north << 16 for east in range(255) for north in range(255)]
WITH_INTERIORS = BLOCKS[::12][:5346]
CELLS_EACH = range(0x100, 0x100 + 138)
"""With these, the file has 808,119 entries."""

PORTAL_RECORDS = {
    "GfxObj": (
        0x01000000,
        lambda each: samples.gfx_obj(
            each, vertex_count=40, polygons=[samples.polygon(key) for key in range(57)], tree=samples.drawing_chain(60)
        ),
    ),
    "Setup": (0x02000000, samples.setup),
    "Animation": (0x03000000, lambda each: samples.animation(each, parts=21, frames=46)),
    "INDEX16": (0x06000000, lambda each: samples.image(each, 101, 128, 128, bytes(32768), palette=0x04000001)),
    "DXT1": (0x06000000, lambda each: samples.image(each, 0x31545844, 256, 256, bytes(32768))),
    "A8R8G8B8": (0x06000000, lambda each: samples.image(each, 21, 128, 64, bytes(32768))),
}


def cell_records(blocks):
    with_interiors = set(WITH_INTERIORS)
    for block in blocks:
        if block in with_interiors:
            # Cells see 77 others on average, which puts many of them in two blocks.
            yield from (
                (block | cell, samples.env_cell(block | cell, surfaces=5, visible=47 + cell % 61))
                for cell in CELLS_EACH
            )
            yield block | 0xFFFE, samples.land_block_info(block | 0xFFFE)
        yield block | 0xFFFF, samples.land_block(block | 0xFFFF, [1] * 81)


def generated(folder, blocks):
    write_dat(write_folder(folder, {}, {}) / CELL, cell_records(blocks), kind=2, block=256)
    return folder


@pytest.fixture(scope="module")
def full_size(tmp_path_factory):
    folder = generated(tmp_path_factory.mktemp("full"), BLOCKS)
    yield folder
    (folder / CELL).unlink()


def visit(folder, blocks, count):
    rng = random.Random(1)
    with GameData(folder) as data:
        for _ in range(count):
            cell = data.load(EnvCell, rng.choice(blocks) | rng.choice(CELLS_EACH))
    return cell


def timed_check(benchmark, path):
    with DatFile(path) as file:
        started = time.process_time()
        report = benchmark.pedantic(check_file, [file], rounds=1)
        benchmark.extra_info["records per CPU second"] = round(report.parsed / (time.process_time() - started))
    assert report.failed == 0
    return report


def test_open_and_load_one_cell(benchmark, full_size):
    assert benchmark(visit, full_size, WITH_INTERIORS, 1).portals
    milliseconds = benchmark.stats["median"] * 1000
    what = "Opening files of 805,000 entries and loading one cell"
    benchmark.extra_info["figures"] = [{"what": what, "value": milliseconds, "unit": "ms", "at_most": 50}]


def test_load_1000_scattered_cells(benchmark, full_size):
    assert benchmark(visit, full_size, WITH_INTERIORS, 1000).portals


def test_memory_does_not_grow_with_the_file(benchmark, full_size, tmp_path):
    def peak_bytes(folder, blocks):
        tracemalloc.start()
        visit(folder, blocks, 2000)
        with DatFile(folder / CELL) as file:
            assert sum(1 for _ in file.entries(pytest.fail)) > 8000
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak

    small = peak_bytes(generated(tmp_path, BLOCKS[:650]), WITH_INTERIORS[:50])
    large = benchmark.pedantic(peak_bytes, [full_size, WITH_INTERIORS], rounds=1)
    what = "Peak memory in reading them, against files a hundredth the size"
    benchmark.extra_info["figures"] = [{"what": what, "value": large / small, "unit": "times", "at_most": 2}]
    assert large < 2 * small


def test_check_the_cell_file(benchmark, full_size):
    assert timed_check(benchmark, full_size / CELL).parsed > 805_000


@pytest.mark.parametrize("name", PORTAL_RECORDS)
def test_check_portal_records(benchmark, tmp_path, name):
    first, make = PORTAL_RECORDS[name]
    path = write_dat(tmp_path / "some.dat", ((each, make(each)) for each in range(first, first + 500)), block=1024)
    assert timed_check(benchmark, path).parsed == 500
