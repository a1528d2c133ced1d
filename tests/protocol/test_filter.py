import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.capture.log import LoggedMessage, MessageLog
from protocol.enums import Command, ItemType, PhysicsState
from protocol.filter import MAX_DEPTH, MAX_LENGTH, FilterError, parse_filter
from protocol.filter.names import messages_called
from protocol.filter.tokens import fold
from protocol.messages.ace_names import ACE_NAMES
from protocol.messages.chat import HearSpeech, Talk
from protocol.messages.items import Content, UseItem, ViewContents
from protocol.messages.movement import Interpreted, Position, UpdateMotion
from protocol.messages.objects import (
    Appearance,
    CreateObject,
    GameDescription,
    ObjectStamps,
    PhysicsDescription,
    SetState,
)
from protocol.messages.player import PlayerDescription
from protocol.messages.properties import PrivateUpdatePropertyInt

DOOR, CHEST, GEM = 0x7A9B4001, 0x80000674, 0x8000064B
OPEN = PhysicsState.ETHEREAL | PhysicsState.GRAVITY
STAMPS = {"instance_stamp": 0, "movement_stamp": 1, "server_control_stamp": 0, "autonomous": 0}
MESSAGES = {
    "create": CreateObject(
        guid=DOOR,
        appearance=Appearance(),
        physics=PhysicsDescription(
            state=PhysicsState.GRAVITY, position=Position(cell=0xA9B40019, origin=(84, 7.1, 94)), stamps=ObjectStamps()
        ),
        game=GameDescription(name="Inn Door", class_id=278, item_type=ItemType.CREATURE, use_radius=0.6),
    ),
    "use": UseItem(guid=DOOR),
    "state": SetState(guid=DOOR, state=OPEN, instance_stamp=0, state_stamp=1),
    "motion": UpdateMotion(guid=CHEST, movement=Interpreted(forward=Command.ON.short), **STAMPS),
    "contents": ViewContents(container=CHEST, contents=(Content(guid=1), Content(guid=GEM))),
    "speech": HearSpeech(text="Mind the door", sender_name="Tirenia", sender=5),
    "password": Talk(text="@passwd hunter2 hunter3"),
    "player": PlayerDescription(ints={25: 7, 5: 300}),
}
LOG = MessageLog()
for time, message in enumerate(MESSAGES.values()):
    LOG.append(time, message.direction, message.encode(), packet=10 + time)
LOG.append(8, "s2c", b"\x01\x02\x03\x04")
LOG.append(9, "s2c", MESSAGES["state"].encode()[:10])
LOG.stale[3] = "its movement stamp is old"
LABELS = [*MESSAGES, "unknown", "short"]


def chosen(text):
    wanted = parse_filter(text)
    return " ".join(label for label, logged in zip(LABELS, LOG, strict=True) if wanted(logged))


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["SetState", "set_state", "name == 'SETSTATE'", "name = setstate", "*State", "0xF74B"], "state short"),
        (["name in {UseItem, Talk}", "c2s", "dir eq OUT", "not s2c", "opcode == f7b1"], "use password"),
        (["guid == 0x7A9B4001", "7a9b4001", f"guid == {DOOR}", 'guid == "0X7a9b4001"'], "create use state short"),
        (["guid == 80000674", "guid in {0x80000674 0x8000064B}"], "motion contents"),
        (["guid == 0x8000064B", "contents.guid == 1", "contents[1].guid > 1", "contents.0.guid == 1"], "contents"),
        (["fields.guid == 0x8000064B", "contents[0].guid > 1", '"hunter2"', "hex contains 68756e746572"], ""),
        (["state & ethereal", "state has ETHEREAL|GRAVITY", "state & 0x4", "SetState.state"], "state"),
        (["state == (gravity | ethereal)", "state == 'ETHEREAL|GRAVITY'", "fields.state != 0"], "state"),
        (["state & ETHEREAL|GRAVITY", "state contains gravity"], "create state"),
        (["physics.state & gravity", "game.name contains DOOR", "game.name == inn*", "use_radius == 0.6"], "create"),
        (["origin.x > 83.5 && origin.y == 7.1", "cell == A9B40019", "position", "class_id in (1, 278)"], "create"),
        (
            ["forward == on", "forward == MotionCommand.On", "stale", "stale contains stamp", "movement.type == 0"],
            "motion",
        ),
        (['"door"', "\u201cDOOR\u201d"], "create speech"),
        (["ints.25 == 7", "ints[5] >= 300", "ints == 300"], "player"),
        (["ints.Level == 7", "PlayerDescription.ints[encumbrance_val] > 7", "GameEventPlayerDescription"], "player"),
        (["ints.Level == 300", "ints.ArmorLevel", "value == 7", "connection == 1", "Marker"], ""),
        (["wcid == 278", "entity == 'inn door'", r"entity matches '^inn\s'"], "create use state"),
        (["ObjectCreate", "name == GameMessageCreateObject", "ObjectCreate.guid"], "create"),
        (["Use", "name in {GameActionUseItem}", "name matches '^use'"], "use"),
        (["text matches 'the (door|gate)$'", "matches '^TIR'", r"text matches '^(\w+ ?)*r$'"], "speech"),
        (["unknown", "name == Unknown", "length < 5"], "unknown"),
        (["malformed", "time ge 9", "SetState and !state"], "short"),
        (["c2s and Talk or UseItem and s2c", "not (s2c || UseItem)", "packet == 16", "text ~ '@passwd'"], "password"),
        (["guid != 0x7A9B4001 and time < 5", "guid not in {0x7A9B4001} and time < 5"], "motion contents"),
        (["", "  ", "c2s or s2c"], " ".join(LABELS)),
    ],
)
def test_each_spelling_chooses_the_same_messages(texts, expected):
    assert {text: chosen(text) for text in texts} == dict.fromkeys(texts, expected)


@pytest.mark.parametrize(
    ("text", "pointed_at", "said"),
    [
        ("c2s and SetStat", "SetStat", "Did you mean SetState"),
        ("physics.stat == 1", "physics.stat", "Did you mean physics.state"),
        ("SetState.gid == 1", "SetState.gid", "SetState has no field gid. Did you mean SetState.guid"),
        ("directon == c2s", "directon", "Did you mean direction"),
        ("state & gravity|etherial", "etherial", "Did you mean ETHEREAL"),
        ("name == Door", "Door", "game.name"),
        ("direction == up", "up", "c2s or s2c"),
        ("guid == door", "door", "is a whole number"),
        ("game.name > 3", "game.name", "does not apply"),
        ("physics == 3", "physics", "made of other fields"),
        ("game.name == Inn Door", "Door", "in quotes"),
        ("text matches 'a(b'", "'a(b'", "unclosed group"),
        ("text matches '(?=a)'", "'(?=a)'", "look-around"),
        ("text matches '((a{999}){999}){999}'", "'((a{999}){999}){999}'", "size limit"),
        ("guid matches 7A", "guid", "does not apply"),
        ("landblock == Holtburg", "Holtburg", "four hexadecimal digits"),
        ("ints.ArmourLevel > 1", "ints.ArmourLevel", "Did you mean ints.ARMOR_LEVEL"),
        ("ArmorLevel > 1", "ArmorLevel", "Did you mean ints.ARMOR_LEVEL"),
        ("c2s or YoureTooBusy", "YoureTooBusy", "error == YOURE_TOO_BUSY"),
        ("wicd == 5", "wicd", "Did you mean wcid"),
        ("(c2s or (s2c)", "(", "never closed"),
        ("c2s)", ")", "closes nothing"),
        ("text == 'abc", "'abc", "never closed"),
        ("guid == and c2s", "and", "value is missing"),
        ("c2s and", "", "missing here"),
        ("__import__('os')", "__import__", "No message or field"),
        ("c2s; s2c", ";", "means nothing"),
        ("(" * (MAX_DEPTH + 1) + "c2s", "(", "at most 50 deep"),
        (" " * MAX_LENGTH + "c2s", "c2s", "at most 2,000 characters"),
    ],
)
def test_a_mistake_is_pointed_at_and_explained(text, pointed_at, said):
    with pytest.raises(FilterError) as raised:
        parse_filter(text)
    assert text[raised.value.start : raised.value.end] == pointed_at
    assert said in raised.value.reason


def test_a_property_goes_by_its_name_or_its_number():
    logged = LoggedMessage(0, 0, "s2c", PrivateUpdatePropertyInt(key=25, value=7).encode())
    assert [parse_filter(f"key == {key}")(logged) for key in ("level", 25, "encumbrance_val")] == [True, True, False]


def test_carets_stand_under_the_mistake():
    with pytest.raises(FilterError) as raised:
        parse_filter("c2s and dir == up")
    assert raised.value.pointing_at("c2s and dir == up").splitlines()[1:] == ["  c2s and dir == up", " " * 17 + "^^"]


TERMS = st.sampled_from(["c2s", "SetState", "0x7A9B4001", "state & gravity", "time > 4", "'door'", "unknown"])
PIECES = "name guid state hex origin.x text == != < & | contains in not and ( ) { } , 1 -1e999 0xFFFFFFFFFF * [ . '' \0"


@given(TERMS, TERMS, TERMS)
def test_the_joins_are_those_of_sets(a, b, c):
    first, second, third = (set(chosen(each).split()) for each in (a, b, c))
    assert set(chosen(f"{a} or {b} and not {c}").split()) == first | second - third
    assert set(chosen(f"!({a} || {b}) && {c}").split()) == third - first - second


@given(st.lists(st.lists(st.sampled_from(PIECES.split(" ")), max_size=5).map(" ".join) | st.text(max_size=9)))
def test_any_text_is_a_filter_or_a_pointed_mistake(texts):
    mistakes = {}
    for text in texts:
        try:
            chosen(text)
        except FilterError as error:
            mistakes[text] = error
    assert all(0 <= error.start <= error.end <= len(text) for text, error in mistakes.items())


def test_an_expression_that_would_backtrack_for_ever_gets_its_answer():
    logged = LoggedMessage(0, 0, "s2c", HearSpeech(text="a" * 400 + "!", sender_name="", sender=5).encode())
    assert [parse_filter(f"text matches '^(a|aa)+{end}$'")(logged) for end in ("", "!")] == [False, True]


def test_each_of_aces_names_is_accepted():
    assert {name: tuple(each.__name__ for each in messages_called(fold(name))) for name in ACE_NAMES} == ACE_NAMES


WORKING = [
    "error == YoureTooBusy", "ints.ArmorLevel > 100", "SetState.state & ETHEREAL", "physics.state has gravity|hidden",
    "game.name contains door", "landblock == A9B4 and wcid == 5", "name == UseDone", "not (Sound or position.cell)",
    "skills.WarMagic.ranks > 1", "forward in {on, off}", "unknown or stamps", "fields.guid == 5", "text matches a",
]  # fmt: skip


def first_mistake(text):
    """Returns where it starts, after checking that each suggestion leaves mistakes only in later terms."""
    try:
        parse_filter(text, knows_stale=False)
    except FilterError as error:
        mistake = error
    else:
        return None
    offered = re.search(r"Did you mean (.*)\?$", mistake.reason)
    for each in offered[1].split(" or ") if offered else ():
        later = first_mistake(mended := text[: mistake.start] + each + text[mistake.end :])
        assert later is None or re.search(r" (and|or) ", mended[mistake.start : later])
    return mistake.start


@given(st.sampled_from(WORKING), st.data())
def test_every_suggestion_works(working, data):
    at = data.draw(st.sampled_from([index for index, each in enumerate(working) if each.isalpha()]))
    assert first_mistake(working) is None
    first_mistake(working[:at] + data.draw(st.sampled_from(["", "e"])) + working[at + data.draw(st.integers(0, 3)) :])


@pytest.mark.parametrize(("text", "useless"), [("physcs > 3", "physics"), ("stal", "stale"), ("UseDon > 1", "UseDone")])
def test_a_name_that_would_not_work_there_is_not_suggested(text, useless):
    with pytest.raises(FilterError) as raised:
        parse_filter(text, knows_stale=False)
    assert useless not in re.findall(r"[\w.]+", raised.value.reason)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("SetState", True),
        ("UseItem or c2s", False),
        ("not (0xF74B and s2c)", False),
        ("game.name == Door", False),
        ('"door"', False),
        ("state & ETHEREAL", None),
        ("not state & ETHEREAL", None),
        ("wcid == 278 and UseItem", False),
        ("wcid == 278 or SetState", True),
    ],
)
def test_what_a_class_decides_is_known_without_decoding(text, answer):
    logged = LOG[LABELS.index("state")]
    assert parse_filter(text).for_class_of(logged) is answer
    assert logged.decoded is None
