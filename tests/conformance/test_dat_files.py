"""A pair of files that DatReaderWriter wrote, against what ACE read from them."""

import contextlib
import hashlib
import re
from collections import defaultdict

import numpy as np
import pytest

from app.cli.dat_check import check_file
from app.cli.retail_facts import TOPICS, Finding
from app.cli.where import ground_height
from app.sandbox.village import village_folder
from physics.locations import parse_location
from resources.dat import CELL, PORTAL, GameData
from resources.dat.catalog import iteration_of, parse, type_of
from resources.dat.meshes import GfxObj
from resources.dat.models import Animation
from resources.dat.surfaces import PixelFormat, RenderSurface
from resources.world import splits_southwest_to_northeast
from tests.conformance.dat_as_ace import named, record_as_ace
from tests.support.outside_data import data_path, load_json


def with_numbers(value):
    """The readings give large numbers, and every key, as strings."""
    if isinstance(value, dict):
        return {int(key, 0) if key[0].isdigit() else key: with_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [with_numbers(item) for item in value]
    return int(value, 16) if isinstance(value, str) and re.fullmatch("0x[0-9A-F]+", value) else value


EXPECTED = with_numbers(load_json("dats/expected.json"))
MISREADS = EXPECTED["ace_misreads"]
FILES = {"portal": PORTAL, "cell": CELL}
HEADER_NAMES = (
    "FileType BlockSize FileSize DataSet DataSubset FreeHead FreeTail FreeCount BTree NewLRU OldLRU UseLRU MasterMapID "
    "EnginePackVersion GamePackVersion VersionMajor VersionMinor"
)


@pytest.fixture(scope="module")
def data():
    with GameData(data_path("dats")) as opened:
        yield opened


def differences(ours, theirs, path=""):
    """A key that either side lacks is a difference too."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        yield from (f"{path}/{key} is on one side only" for key in ours.keys() ^ theirs.keys())
        for key in ours.keys() & theirs.keys():
            yield from differences(ours[key], theirs[key], f"{path}/{key}")
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for place, pair in enumerate(zip(ours, theirs, strict=True)):
            yield from differences(*pair, f"{path}/{place}")
    elif ours != (pytest.approx(theirs, rel=1e-6, abs=1e-5) if isinstance(ours, float) else theirs):
        yield f"{path} is {ours!r}, not {theirs!r}"


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def rgba(hexadecimal):
    return np.frombuffer(bytes.fromhex(hexadecimal), np.uint8).astype(int)


@pytest.mark.parametrize("key", FILES)
def test_a_file_reads_as_ace_read_it(data, key):
    file, expected = data.files[FILES[key]], EXPECTED[key]
    entries = list(file.entries(pytest.fail))
    levels = [[file.header.root]]
    while below := [child for offset in levels[-1] for child in file.node(offset).children]:
        levels.append(below)
    header = file.header._replace(guid=file.header.guid.hex(), uses_cache=file.header.uses_cache == 1)
    ours = {
        "file_sha256": sha256(file.path.read_bytes()),
        "header": named(HEADER_NAMES, header),
        "iteration": iteration_of(file).total,
        "entry_count": len(entries),
        "directory_depth": len(levels),
        "directory_nodes": sum(map(len, levels)),
        "all_records_sha256": sha256(b"".join(each.id.to_bytes(4, "little") + file.read(each) for each in entries)),
        "entries": {
            entry.id: named(
                "offset size iteration sha256", (entry.offset, entry.size, entry.iteration, sha256(file.read(entry)))
            )
            for entry in map(file.entry, expected["entries"])
        },
        "records": {
            each: record_as_ace(parse(file, file.entry(each), type_of(file, each)), each)
            for each in expected["records"]
        },
    }
    swap = MISREADS["replace_object_hook"]
    misread = f"/records/{swap['animation']}/PartFrames/{swap['frame']}/Hooks/{swap['hook']}/APChange/PartID"
    known = [f"{misread} is {swap['part_id']}, not {swap['ace_part_id']}"] if key == "portal" else []
    assert list(differences(ours, expected)) == known
    assert [file.find(entry.id) for entry in entries] == entries


@pytest.mark.parametrize("key", FILES)
def test_check_parses_every_record(data, key):
    report, count = check_file(data.files[FILES[key]]), EXPECTED[key]["entry_count"]
    assert report.as_json() == {"iteration": EXPECTED[key]["iteration"], "entries": count, "parsed": count, "failed": 0}


@pytest.mark.parametrize("image_id", EXPECTED["pixels"], ids=lambda image_id: EXPECTED["pixels"][image_id]["name"])
def test_pixels(data, image_id):
    image, pixels = EXPECTED["pixels"][image_id], data.pixels(image_id).astype(int)
    assert image.keys() == {"name", "width", "height", "tolerance", "rgba", "ace_rgba"}
    assert EXPECTED["names"][f"RenderSurface.{image['name']}"] == image_id
    assert pixels.shape == (image["height"], image["width"], 4)
    assert np.abs(pixels.ravel() - rgba(image["rgba"])).max() <= image["tolerance"]
    if image["ace_rgba"] is not None and image_id != MISREADS["a4r4g4b4_pixels"]:
        if data.load(RenderSurface, image_id).format in (PixelFormat.A8, PixelFormat.LANDSCAPE_ALPHA):
            pixels = pixels[..., [3, 3, 3, 0]]  # ACE shows alpha as opaque grey
        assert np.abs(pixels.ravel() - rgba(image["ace_rgba"])).max() <= image["tolerance"]


def test_terrain_heights(data):
    def ours(point):
        location = parse_location(f"{point['landblock'] >> 16:04X}0001 {point['x']} {point['y']} 0")
        height = pytest.approx(ground_height(data, location), abs=1e-3)
        return {"landblock": location.cell | 0xFFFF, "x": point["x"], "y": point["y"], "z": height}

    assert EXPECTED["terrain_heights"]
    assert EXPECTED["terrain_heights"] == [ours(point) for point in EXPECTED["terrain_heights"]]


@pytest.mark.parametrize("block", EXPECTED["terrain_split_sw_ne"], ids=hex)
def test_terrain_diagonals(block):
    column, row = 8 * (block >> 24), 8 * (block >> 16 & 0xFF)
    ours = "".join(str(int(splits_southwest_to_northeast(column + x, row + y))) for x in range(8) for y in range(8))
    assert ours == EXPECTED["terrain_split_sw_ne"][block]


def test_we_are_right_where_ace_is_wrong(data):
    swap, portals, image_id = (MISREADS[key] for key in ("replace_object_hook", "bsp_portal_refs", "a4r4g4b4_pixels"))
    hook = data.load(Animation, swap["animation"]).hooks[swap["frame"]][swap["hook"]]
    pairs = data.load(GfxObj, portals["gfxobj"]).drawing.tree.portals.values
    place = {key: swap[key] for key in ("animation", "frame", "hook", "ace_part_id")}
    ours = {
        "replace_object_hook": place | named("part_index part_id", hook.body),
        "bsp_portal_refs": {
            "gfxobj": portals["gfxobj"],
            "correct": [named("polygon_id portal_index", each) for each in pairs],
        },
        "a4r4g4b4_pixels": image_id,
    }
    assert ours == MISREADS
    image = EXPECTED["pixels"][image_id]
    assert data.pixels(image_id).tobytes().hex() == image["rgba"] != image["ace_rgba"]


def test_every_retail_fact_can_be_put_to_a_record_of_its_type(data):
    """The real records are not here, so this only shows that asking cannot crash."""
    records = defaultdict(list)
    for key, name in FILES.items():
        file = data.files[name]
        for record_id in EXPECTED[key]["records"]:
            record = parse(file, file.entry(record_id), type_of(file, record_id))
            records[type(record)].append(record)
    with GameData(village_folder()) as village:  # The invented world has no tables or levels of detail.
        file = village.files[PORTAL]
        for entry in file.entries(pytest.fail):
            if (kind := type_of(file, entry.id)) and kind.record not in records:
                records[kind.record].append(parse(file, entry, kind))

    class FakeGameData:
        files = data.files

        def __init__(self, index):
            self.index = index

        def load(self, record, _):
            return records[record][self.index % len(records[record])]

        def pixels(self, _):
            return np.zeros((32, 32, 4), np.uint8)

    for topic in TOPICS:
        findings = []
        for index in range(max(map(len, records.values()))):
            with contextlib.suppress(LookupError):
                for claim in topic.claims(FakeGameData(index)):
                    findings.append((Finding(*claim).holds, str(Finding(*claim))))
        assert {type(holds) for holds, _ in findings} == {bool}, topic.subject
