import gzip
import io
import struct
import sys
import warnings
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.capture import CaptureError, read_messages
from protocol.capture.archives import MAX_DEPTH, open_archive
from protocol.messages.chat import SystemChat
from tests.protocol.test_capture import CLIENT, SERVER, carrying, ip, written


def saying(text):
    return written([ip(SERVER, CLIENT, carrying(0, SystemChat(text=text).encode()))])


def zipped(*members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(out := io.BytesIO(), "w", method) as archive, warnings.catch_warnings(action="ignore"):
        for name, content in members:
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return out.getvalue()


def nested(depth):
    content = zipped(("play.pcap", saying("deep")))
    for _ in range(depth - 1):
        content = zipped(("in.zip", content))
    return content


def with_entry_field(content, offset, layout, value):
    """Changes a field of the last member's entry in the archive's directory."""
    changed = bytearray(content)
    struct.pack_into(layout, changed, content.rindex(b"PK\1\2") + offset, value)
    return bytes(changed)


def said(path, warn=pytest.fail):
    return [each.body for each in read_messages(path, warn)]


def bodies(*texts):
    return [SystemChat(text=text).encode() for text in texts]


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    path = tmp_path_factory.mktemp("archives") / "all.zip"

    def write(content):
        path.write_bytes(content)
        return path

    return write


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_member_is_read_by_its_path(save, method):
    path = save(zipped(("2017/a b.pcap", saying("one")), ("packed", gzip.compress(saying("two"))), method=method))
    assert said(path / "2017" / "a b.pcap") + said(f"{path}/packed") == bodies("one", "two")
    assert list(path.parent.iterdir()) == [path]


def test_odd_names_are_distinct_printable_and_stay_inside(save):
    names = ["../up", "/root", "a\\b", "./a//b", "a/b", "bell\a\n", ".", "C:/é", "long" * 99]
    with open_archive(path := save(zipped(*((name, saying(str(n))) for n, name in enumerate(names))))) as archive:
        paths = [archive.path_of(name) for name in archive.members]
    assert all(str(each).isprintable() and ".." not in each.parts and each.is_relative_to(path) for each in paths)
    assert sorted(body for each in paths for body in said(str(each))) == bodies(*"012345678")


def test_archives_nest_to_a_stated_depth(save):
    def innermost(depth):
        return save(nested(depth)).joinpath(*["in.zip"] * (depth - 1), "play.pcap")

    assert said(innermost(MAX_DEPTH)) == bodies("deep")
    with pytest.raises(CaptureError, match=r"all\.zip is refused: it has archives nested more than 4 deep"):
        said(innermost(MAX_DEPTH + 1))


ONE = zipped(("in/play.pcap", saying("one")))


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (ONE, "", "is a zip archive; name a capture in it"),
        (ONE, "in", "is a folder"),
        (ONE, "in/other.pcap", "does not exist"),
        (saying("one"), "play.pcap", "does not exist"),
        (with_entry_field(ONE, 8, "<H", 1), "in/play.pcap", "is encrypted"),
        (with_entry_field(ONE, 10, "<H", 9), "in/play.pcap", "method that is not supported"),
        (with_entry_field(ONE, 16, "<I", 0), "in/play.pcap", "its packed data is broken"),
        (with_entry_field(ONE, 24, "<I", 1 << 31), "in/play.pcap", "unpacks to over 200 times its size"),
    ],
    ids=["archive", "folder", "missing", "not an archive", "encrypted", "deflate64", "checksum", "bomb"],
)
def test_a_refusal_names_its_cause(save, content, name, cause):
    with pytest.raises(CaptureError, match=cause):
        said(save(content) / name)


def test_a_member_that_understates_its_size_is_stopped_all_the_same(save, monkeypatch):
    monkeypatch.setattr("protocol.capture.opening.MAX_RECORD_SIZE", 1000)
    endless = zipped(("play.pcap", saying("one") + bytes(1 << 20)), method=zipfile.ZIP_BZIP2)
    heard = []
    assert said(save(with_entry_field(endless, 24, "<I", 100)) / "play.pcap", heard.append) == bodies("one")
    assert "unpacks to over 200 times its size" in heard[0]


@given(changes=st.dictionaries(st.integers(0, len(nested(2)) - 1), st.integers(0, 255), min_size=1, max_size=3))
def test_damage_gives_messages_or_our_own_error(save, changes):
    path = save(bytes(changes.get(position, byte) for position, byte in enumerate(nested(2))))
    try:
        found = said(path / "in.zip" / "play.pcap", str)
    except CaptureError:
        return
    assert found == bodies("deep")


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(gzip.compress(saying("one"))))))
    assert said(Path("-")) == bodies("one")
