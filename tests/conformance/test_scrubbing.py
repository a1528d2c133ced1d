"""Real captures, scrubbed."""

import shutil
import subprocess

import pytest

from app.capture.reading import read_capture
from app.cli.scrub import scrub
from protocol.capture.reader import read_datagrams
from protocol.link.handshake import read_login
from protocol.messages.chat import HearTell
from protocol.messages.login import CharacterList, EnterWorld
from tests.app.capture.test_scrubbing import found_in
from tests.support.outside_data import data_path, fail_unless_slice

CAPTURES = [path for folder in ("captures", "retail", "ace") for path in sorted(data_path(folder).glob("*.pcap*"))]


def gameplay(records):
    """The time and bytes of the messages about the world, and of what NPCs said."""
    return [
        (pytest.approx(each.time, abs=1e-5), each.connection, each.direction, each.body)
        for each in records
        if type(each.message).__module__.endswith(("objects", "movement", "items", "combat", "magic", "vendors"))
        or isinstance(each.message, HearTell)
    ]


@pytest.mark.parametrize("capture", CAPTURES, ids=lambda path: path.stem)
def test_the_private_names_go_and_the_game_stays(capture, tmp_path):
    once, twice = tmp_path / "once.pcapng", tmp_path / "twice.pcapng"
    scrub(capture, once)
    scrub(once, twice)
    before = list(read_capture(capture, fail_unless_slice))
    messages = [each.message for each in before]
    played = {each.guid for each in messages if isinstance(each, EnterWorld)}
    lists = [each for each in messages if isinstance(each, CharacterList)]
    datagrams = list(read_datagrams(capture, pytest.fail))
    logins = [login for each in datagrams if (login := read_login(getattr(each, "payload", b"")))]
    private = {each.account for each in [*messages, *logins] if hasattr(each, "account")}
    private |= {one.name.lstrip("+") for each in lists for one in each.characters if one.guid not in played}

    assert (set(found_in(capture, *private)), found_in(once, *private)) == (private, [])
    assert gameplay(read_capture(once, fail_unless_slice)) == gameplay(before)
    assert twice.read_bytes() == once.read_bytes()
    if shutil.which("tshark") and "academy" in capture.name:
        shown = subprocess.run(["tshark", "-nr", once, "-Y", "udp"], capture_output=True, check=True)
        assert len(shown.stdout.splitlines()) == len(datagrams)
