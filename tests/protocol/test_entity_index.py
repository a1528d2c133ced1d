import pytest

from protocol.capture.log import MessageLog
from protocol.filter import parse_filter
from protocol.messages.chat import SystemChat
from protocol.messages.items import Content, InventoryPutObjInContainer, UseWithTarget, ViewContents
from protocol.messages.movement import AutonomousPosition, Position, ReportStamps, UpdatePosition
from protocol.messages.objects import PlayerCreate, Script
from tests.support.described import described

ME, DRUDGE, AXE, BOLT = 0x50000001, 0x80000001, 0x80000002, 0x80000003
STAMPS = {"instance_stamp": 0, "position_stamp": 1, "teleport_stamp": 0, "force_position_stamp": 0}
STORY = {
    "long before": (0, Script(guid=BOLT, script=1)),
    "login": (0, PlayerCreate(guid=ME)),
    "me": (0, described(ME, "Ann", 1, cell=0x86020100)),
    "drudge": (1, described(DRUDGE, "Drudge", 7, cell=0x86030001)),
    "axe": (1, described(AXE, "Axe", 301, wielder=DRUDGE)),
    "walks": (2, UpdatePosition(guid=DRUDGE, cell=0x86040001, origin=(1, 2, 3), **STAMPS)),
    "glows": (3, Script(guid=AXE, script=1)),
    "listed": (4, ViewContents(recipient=ME, container=9, contents=(Content(guid=AXE),))),
    "taken": (5, InventoryPutObjInContainer(recipient=ME, guid=AXE, container=ME)),
    "report": (6, AutonomousPosition(position=Position(cell=0xA9B40019, origin=(1, 2, 3)), stamps=ReportStamps())),
    "swung": (7, UseWithTarget(guid=AXE, target=DRUDGE)),
    "launch": (8, Script(guid=BOLT, script=1)),
    "bolt": (8.1, described(BOLT, "Bolt", 99, cell=0xA9B40019)),
    "reused": (9, described(DRUDGE, "Cow", 14, cell=0xA9B40019)),
    "moos": (9, Script(guid=DRUDGE, script=1)),
    "chat": (9, SystemChat(text="Moo")),
}


@pytest.fixture
def log():
    log = MessageLog()
    for time, message in STORY.values():
        log.append(time, message.direction, message.encode())
    return log


def chosen(log, text):
    return [list(STORY)[logged.number] for logged in filter(parse_filter(text), log)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("wcid == 7", ["drudge", "walks", "swung"]),
        ("wcid == 301", ["axe", "glows", "listed", "taken", "swung"]),
        ("wcid == 99", ["launch", "bolt"]),
        ("entity == cow", ["reused", "moos"]),
        ("wcid == 1", ["login", "me", "taken"]),
        ("landblock == 8603", ["drudge", "axe"]),
        ("landblock == 0x8604FFFF", ["walks", "glows"]),
        ("landblock in {0x8602}", ["me", "listed", "taken"]),
        ("landblock == a9b4", ["report", "swung", "launch", "bolt", "reused", "moos", "chat"]),
    ],
)
def test_a_message_is_judged_by_what_its_entities_were_then(log, text, expected):
    assert chosen(log, text) == expected


def test_descriptions_outlive_the_messages_that_gave_them(log):
    log.drop_oldest(6)
    assert chosen(log, "wcid == 301 and landblock == 8604") == ["glows"]


def test_the_entities_that_changed_longest_ago_are_forgotten(log, monkeypatch):
    monkeypatch.setattr("protocol.capture.entities.MAX_ENTITIES", 2)
    log.drop_oldest(1)
    assert {logged.entity.name for logged in log if logged.entity} == {"Drudge", "Cow", "Bolt"}
