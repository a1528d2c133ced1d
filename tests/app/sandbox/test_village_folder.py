"""The cache that holds the village's files."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.sandbox.village import folder, village_folder
from app.sandbox.village.art import build
from resources.dat import CELL, PORTAL


@pytest.fixture
def builds(monkeypatch):
    """Replaces the generator with a fake, and returns the list of its calls."""
    calls = []

    def write_village(staging):
        calls.append(staging)
        for name in (PORTAL, CELL):
            (staging / name).write_text(f"all of {name}")

    monkeypatch.setattr(build, "write_village", write_village)
    return calls


def is_complete(path):
    return all((path / name).read_text() == f"all of {name}" for name in (PORTAL, CELL))


def test_it_is_built_once(builds, tmp_path):
    assert folder.cached_village(tmp_path) == folder.cached_village(tmp_path)
    assert len(builds) == 1


@pytest.mark.parametrize("name", [PORTAL, CELL, "checksums"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[::-1]),
    ],
)
def test_a_damaged_copy_is_replaced(builds, tmp_path, name, damage):
    damage(folder.cached_village(tmp_path) / name)
    path = folder.cached_village(tmp_path)
    assert (len(builds), path.parent, is_complete(path)) == (2, tmp_path, True)


def test_builds_that_race_both_end_with_the_whole_village(builds, tmp_path, monkeypatch):
    write, both_building = build.write_village, threading.Barrier(2, timeout=30)
    monkeypatch.setattr(build, "write_village", lambda staging: (write(staging), both_building.wait()))
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(folder.cached_village, [tmp_path] * 2)
    assert list(tmp_path.iterdir()) == [first] == [second]
    assert is_complete(first)


def test_only_versions_that_have_gone_unused_are_cleared(builds, tmp_path):
    own, recent, stale = folder.cached_village(tmp_path), tmp_path / "recent", tmp_path / "stale"
    for other in (recent, stale):
        other.mkdir()
        (other / PORTAL).touch()
    for path in (own, stale):
        os.utime(path, (0, 0))
    folder.cached_village(tmp_path)
    assert set(tmp_path.iterdir()) == {own, recent}


def test_a_cache_that_cannot_be_written_falls_back_to_a_temporary_folder(builds, tmp_path):
    (tmp_path / "cache").write_text("a file, in which not even root can make a folder")
    assert is_complete(folder.cached_village(tmp_path / "cache" / "village"))


def run(code, *arguments):
    return subprocess.run([sys.executable, "-c", code, *arguments], check=True, capture_output=True, timeout=300).stdout


def test_another_process_makes_the_same_bytes_and_a_cached_start_does_not_import_the_generator(tmp_path):
    code = """
import pathlib, sys
from app.sandbox.village.folder import cached_village
cached_village(pathlib.Path(sys.argv[1]))
print(any(name.startswith(("app.sandbox.village.art", "resources.modelling")) for name in sys.modules))
"""
    assert [run(code, tmp_path).strip() for _ in range(2)] == [b"True", b"False"]
    for name in (PORTAL, CELL):
        assert (tmp_path / village_folder().name / name).read_bytes() == (village_folder() / name).read_bytes()
