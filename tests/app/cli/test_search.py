"""`acdream decode` over many captures."""

import csv
import gzip
import io
import json
import os
import signal
import subprocess
import sys
from multiprocessing import active_children
from pathlib import Path

import pytest
from typer.testing import CliRunner

from app.capture.search.workers import WorkerLost, stream_in_order
from app.cli.decode import print_capture
from app.cli.main import cli
from protocol.capture import CaptureError
from protocol.capture.archives import MAX_DEPTH
from protocol.capture.writer import Entry, EntryKind, packet_block
from protocol.messages.appraisal import IdentifyObjectResponse
from protocol.messages.chat import SystemChat
from protocol.messages.objects import Sound
from tests.protocol.test_archives import nested, saying, with_entry_field, zipped
from tests.support.described import capture_of, described
from tests.support.long_capture import write_capture

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links, named pipes or process groups")


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(contents):
        for name, content in contents.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)

    return write


def searched(*paths, fields="file,text", **options):
    out, warnings = io.StringIO(), []
    try:
        print_capture(*map(Path, paths), out=out, warn=warnings.append, fields=fields, **options)
    except CaptureError as error:
        warnings.append(f"failed: {error}")
    return [line.replace(os.sep, "/").replace("\t", " ") for line in out.getvalue().splitlines()], warnings


MIXED = {
    "all/b/deep/er/no suffix": saying("3"),
    "all/a.pcap.gz": gzip.compress(saying("1")),
    "all/a.txt": b"notes",
    "all/._a.pcap": b"\0\5\x16\7....",
    "all/b/broken.pcap": b"nothing like a capture",
    "all/b/c.zip": zipped(("z.zip", zipped(("in.pcap", saying("2b")))), ("read me", b""), ("y/x.pcap", saying("2a"))),
    "all/cut.zip": zipped(("x.pcap", saying("lost")))[:-30],
    "all/d.7z": b"7z\xbc\xaf....",
    "all/e.pcap": saying("4") + b"cut",
}


@pytest.mark.parametrize("workers", [0, 2])
def test_folders_and_archives_are_read_in_order_and_what_is_damaged_is_named(files, workers):
    files(MIXED)
    lines, warnings = searched("all", workers=workers)

    assert lines == [
        "all/a.pcap.gz 1",
        "all/b/c.zip/y/x.pcap 2a",
        "all/b/c.zip/z.zip/in.pcap 2b",
        "all/b/deep/er/no suffix 3",
        "all/e.pcap 4",
    ]
    assert [Path(each.split()[0]).name for each in warnings] == ["broken.pcap", "cut.zip", "d.7z", "e.pcap"]
    assert active_children() == []


@pytest.mark.parametrize(
    ("paths", "texts", "failure"),
    [
        (["all/b/c.zip/y", "all/b/c.zip/z.zip", "all/b/c.zip/z.zip/in.pcap"], ["2a", "2b", "2b"], None),
        (["all/a.txt", "all/a.pcap.gz", "gone"], ["1"], "2 of the 3 paths given could not be read."),
        (["all/b/c.zip/read me"], [], "is empty."),
        (["all/b/c.zip/gone"], [], "does not exist."),
        (["empty"], [], "empty has no captures in it."),
        (["bad"], [], "No capture could be read."),
    ],
)
def test_a_path_that_was_given_must_be_readable(files, paths, texts, failure):
    files(MIXED | {"empty/notes.txt": b"", "bad/a.pcap": b"", "bad/b.pcap": b""})
    lines, warnings = searched(*paths, fields="text")

    assert lines == texts
    assert warnings[-1].startswith("failed") and warnings[-1].endswith(failure) if failure else not warnings


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped(("a.pcap", saying("no")), ("b.zip", nested(MAX_DEPTH))), "nested more than 4 deep"),
        (with_entry_field(zipped(("a.pcap", saying("no")), ("b", b"")), 24, "<I", 1 << 30), "200 times its size"),
        (zipped(("a.zip", zipped(*((str(n), b"") for n in range(20))))), "more than 20 members"),
    ],
    ids=["deep", "large", "many"],
)
def test_an_archive_past_a_limit_is_refused_whole_and_the_search_goes_on(files, monkeypatch, content, cause):
    monkeypatch.setattr("protocol.capture.archives.MAX_MEMBERS", 20)
    files({"all/a.zip": content, "all/b.pcap": saying("yes")})
    lines, (warning,) = searched("all", fields="text")
    assert (lines, cause in warning) == (["yes"], True)


@posix_only
def test_links_are_followed_once_and_a_pipe_is_not_opened(files):
    files({"all/a.pcap": saying("1"), "outside/b.pcap": saying("2")})
    for name, target in {"loop": ".", "out": "../outside", "self": "self", "z.pcap": "gone"}.items():
        Path("all", name).symlink_to(target)
    os.mkfifo("all/pipe.pcap")
    assert searched("all") == (["all/a.pcap 1", "all/out/b.pcap 2"], ["all/z.pcap does not exist."])


def test_plain_lines_name_their_file_and_entity(files):
    files({"a.pcap": capture_of(described(5, "Cow", 14), Sound(guid=5, sound=1))})
    alone, both = (searched(*paths, fields=None, filter_text="Sound")[0] for paths in (["a.pcap"], ["a.pcap"] * 2))

    assert alone[0].split()[:6] == ["0.250", "2", "s2c", "Sound", "entity='Cow'", "guid=0x00000005"]
    assert both == [f"a.pcap: {alone[0]}"] * 2


def test_columns_are_chosen_for_text_json_and_csv(files):
    appraisal = IdentifyObjectResponse(guid=5, ints={28: -3, 19: 7})
    files({"a.pcap": capture_of(described(5, "Cap, red", 14, cell=0xA9B40019), appraisal)})
    fields = "guid, wcid,landblock,game.name,origin.x,ints.ArmorLevel,ints"

    assert searched("a.pcap", fields=fields)[0][0] == "0x00000005 14 0xA9B4 Cap, red 5  "
    assert list(json.loads(searched("a.pcap", fields=fields, as_json=True)[0][1]).values()) == [
        5, 14, 0xA9B4, None, None, -3, {"28": -3, "19": 7}
    ]  # fmt: skip
    assert searched("a.pcap", fields=fields, as_csv=True)[0] == [
        "guid,wcid,landblock,game.name,origin.x,ints.ArmorLevel,ints",
        '0x00000005,14,0xA9B4,"Cap, red",5,,',
        '0x00000005,14,0xA9B4,,,-3,"{ARMOR_LEVEL: -3, VALUE: 7}"',
    ]


def test_a_spreadsheet_gets_text_and_never_a_formula(files):
    said = ["=1+1", "+Admin", "-1", "@SUM(A1)", " =1", "\t=1", 'a"\r\n=1']
    files({"=a.pcap": capture_of(*(SystemChat(text=text) for text in said))})
    out = io.StringIO()
    print_capture(Path("=a.pcap"), out=out, warn=pytest.fail, as_csv=True, fields="file,text")
    _, *rows = csv.reader(io.StringIO(out.getvalue()))

    assert {file for file, _ in rows} == {"'=a.pcap"}
    assert [text for _, text in rows] == ["'=1+1", "'+Admin", "'-1", "'@SUM(A1)", "' =1", r"\t=1", r'a"\r\n=1']


def test_markers_are_listed_in_their_place_and_can_be_filtered(files):
    path = write_capture(Path("a.pcapng"), [(0, SystemChat(text="before"))])
    with path.open("ab") as file:
        file.write(packet_block(Entry(1.7e9 + 1, EntryKind.COMMENT, b"It sticks"), None, 9000))
    message, marker = map(json.loads, searched(path, fields=None, as_json=True)[0])

    assert marker.keys() == message.keys()
    assert (marker["time"], marker["name"], marker["fields"]) == (1, "Marker", {"text": "It sticks"})
    assert searched(path, fields=None, filter_text="Marker")[0][0].split()[3:] == ["Marker", "text='It", "sticks'"]
    assert searched(path, fields="name,guid,summary", filter_text="'sticks'")[0] == ["Marker  text='It sticks'"]


@pytest.mark.parametrize(
    ("options", "said"), [(["--fields", "time,game.nam"], "Did you mean game.name"), (["--csv", "--json"], "one of")]
)
def test_a_mistake_in_the_options_comes_before_any_reading(options, said):
    ran = CliRunner().invoke(cli, ["decode", "gone.pcap", *options])
    assert (ran.exit_code, ran.stdout, said in ran.stderr) == (2, "", True)


def test_workers_wait_for_a_slow_reader_and_end_with_it(monkeypatch):
    monkeypatch.setattr("app.capture.search.workers.MAX_UNREAD_BYTES", 100)
    results = stream_in_order(range, [1000, 0, 3, 10**15, 10**15], 3)
    assert [next(results) for _ in range(1005)] == [*range(1000), 0, 1, 2, 0, 1]
    results.close()
    assert active_children() == []


def test_a_worker_that_dies_is_reported():
    with pytest.raises(WorkerLost, match="7"):
        list(stream_in_order(os._exit, [7], 1))


@posix_only
@pytest.mark.parametrize("ending", ["closed pipe", "Ctrl+C"])
def test_no_worker_outlives_the_command(files, ending):
    files({"a.pcap": capture_of(*(SystemChat(text=f"{n:400}") for n in range(400)))})
    command = [sys.executable, "-m", "acdream", "decode", "-", *["a.pcap"] * 2000, "--jobs", "1"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes, process_group=0) as process:
        process.stdin.write(saying("piped"))
        process.stdin.close()
        assert [process.stdout.readline().split(b":")[0] for _ in range(2)] == [b"-", b"a.pcap"]
        if ending == "closed pipe":
            process.stdout.close()
        else:
            os.killpg(process.pid, signal.SIGINT)
        assert process.stderr.read() == b""  # Every worker has it open, so this waits for them all.
