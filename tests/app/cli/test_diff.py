import json

import pytest
from typer.testing import CliRunner

from app.cli.main import cli
from app.failures import BadInputError
from protocol.enums import DescriptionFlag, ItemType, PhysicsState
from protocol.messages.appraisal import CreatureProfile, Highlights, IdentifyObjectResponse
from protocol.messages.properties import SetStackSize
from protocol.properties import IntKey
from tests.support.described import capture_of, described


def thing(guid=1, **game):
    return described(guid, "Thing", 7, **game)


def appraised(guid=1, *, rest=None, **ints):
    return IdentifyObjectResponse(guid=guid, ints={IntKey[key]: each for key, each in ints.items()}, **rest or {})


def creature(health):
    return {"creature": CreatureProfile(health=health, max_health=50)}


@pytest.fixture
def diff(tmp_path):
    def run(first, second, *options):
        for name, messages in (("a", first), ("b", second)):
            (tmp_path / name).write_bytes(capture_of(*messages))
        arguments = ["diff", str(tmp_path / "a"), str(tmp_path / "b"), *options]
        return CliRunner().invoke(cli, arguments, catch_exceptions=False).stdout.splitlines()

    return run


DOOR, MONSTER = {"description_flags": DescriptionFlag.DOOR}, {"item_type": ItemType.CREATURE}
ENCHANTED = {"armor_highlights": Highlights(changed=1), "spells": (0x80000005,)}
NO_DIFFERENCE = {
    "guid, place and holder": ([thing(1, cell=0xA9B40019)], [thing(2, container=9)]),
    "stack": (
        [thing(stack_size=1, value=5, burden=2), appraised(VALUE=5)],
        [thing(stack_size=9, value=45, burden=18), SetStackSize(guid=1, size=3), appraised(VALUE=15)],
    ),
    "uses left": ([thing(structure=9, max_structure=9, value=90)], [thing(structure=2, max_structure=9, value=20)]),
    "contents": ([thing(item_capacity=24, burden=15)], [thing(item_capacity=24, burden=900)]),
    "open door": ([thing(**DOOR)], [thing(**DOOR, state=PhysicsState.ETHEREAL)]),
    "zero sent or left out": ([thing(value=0)], [thing()]),
    "health and age": (
        [thing(**MONSTER), appraised(rest=creature(50), CREATION_TIMESTAMP=5)],
        [thing(**MONSTER), appraised(rest=creature(3))],
    ),
    "one appraisal": ([thing(), appraised(ARMOR_LEVEL=20)], [thing()]),
    "failed appraisal": ([thing(), appraised(ARMOR_LEVEL=20)], [thing(), appraised(rest={"success": 0})]),
    "enchanted": ([thing(), appraised(ARMOR_LEVEL=20)], [thing(), appraised(ARMOR_LEVEL=70, rest=ENCHANTED)]),
    "instances overlap": ([thing(1, value=1), thing(2, value=2)], [thing(value=2)]),
    "instances vary": ([thing(1, value=1), thing(2, value=2)], [thing(value=3)]),
    "generated loot": ([thing(workmanship=3, value=10)], [thing(workmanship=6, value=900)]),
}


@pytest.mark.parametrize(("first", "second"), NO_DIFFERENCE.values(), ids=NO_DIFFERENCE)
def test_what_differs_by_instance_is_no_difference(diff, first, second):
    assert diff(first, second) == ["Classes in both: 1, of which 0 differ. Only in A: 0. Only in B: 0."]
    assert diff(second, first, "--wcid", "7", "--json") == []


RETAIL = [thing(stack_size=2, value=10), appraised(ARMOR_LEVEL=20, BONDED=1, LEVEL=3), described(2, "Other", 8)]
ACE = [thing(5, stack_size=3, value=18), appraised(5, ARMOR_LEVEL=25, LEVEL=3), described(6, "Other", 8)]


def test_a_class_is_shown_field_by_field(diff):
    assert diff(RETAIL, ACE, "--wcid", "7")[3:] == [
        "  Field             A   B",
        "! game.value        5   6",
        "! ints.ARMOR_LEVEL  20  25",
        "! ints.BONDED       1   (absent)",
        "",
        "Fields that differ: 3. The same: 4.",
    ]
    rows = {each["field"]: each for each in map(json.loads, diff(RETAIL, ACE[:1], "--wcid", "7", "--json", "--all"))}
    assert rows["ints.LEVEL"] == {"wcid": 7, "field": "ints.LEVEL", "verdict": "unknown", "a": ["3"], "b": []}


def test_without_a_class_those_that_differ_are_listed(diff):
    listed, summary = diff(RETAIL, [*ACE, described(9, "New", 9)])
    assert listed.split(maxsplit=2) == ["7", "Thing", "game.value, ints.ARMOR_LEVEL, ints.BONDED"]
    assert summary == "Classes in both: 2, of which 1 differ. Only in A: 0. Only in B: 1."


def test_a_class_that_one_side_lacks_is_an_error(diff):
    with pytest.raises(BadInputError, match=r"No object of class 8 is described in \S*b\.$"):
        diff(RETAIL, ACE[:1], "--wcid", "8")
