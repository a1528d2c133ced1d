"""Numbers shown by name, ACE's names for messages, and the summary of a message."""

import subprocess
import sys

import pytest

from protocol.codec import declared_messages
from protocol.codec.display import format_record, json_fields
from protocol.codec.summary import summarize_record
from protocol.enums import Command
from protocol.messages import chat, items, movement, objects, properties, vendors
from protocol.messages.ace_names import ACE_NAMES
from protocol.messages.appraisal import IdentifyObjectResponse
from protocol.names import MotionCommand, SoundType

GAME = objects.GameDescription(name="Apple", class_id=258, item_type=0x20, value=3)


@pytest.mark.parametrize(
    ("record", "text"),
    [
        (items.UseDone(error=0x1D), "error=YOURE_TOO_BUSY"),
        (chat.WeenieErrorWithString(error=0x1E, text=""), "error=IS_TOO_BUSY_TO_ACCEPT_GIFTS"),
        (items.UseDone(error=0x7777), "error=0x00007777"),
        (objects.Sound(guid=1, sound=148), "sound=OPEN_FAIL_DUE_TO_LOCK"),
        (objects.Sound(guid=1, sound=SoundType.BREATHE_FLAEM), "sound=BREATHE_FLAME"),
        (objects.Script(guid=1, script=0x8A), "script=LEVEL_UP"),
        (movement.OneShot(command=0x87, stamp=1), "command=WAVE"),
        (movement.RawMotion(forward=0x13000087), "forward=WAVE"),
        (properties.PrivateUpdatePropertyInt(key=28, value=1), "key=ARMOR_LEVEL"),
        (IdentifyObjectResponse(guid=1, ints={28: 100, 9999: 1}), "ints={ARMOR_LEVEL: 100, 9999: 1}"),
    ],
)
def test_numbers_print_by_name(record, text):
    assert text in format_record(record)


def test_json_keeps_the_numbers():
    assert json_fields(IdentifyObjectResponse(guid=1, ints={28: 100}))["ints"] == {"28": 100}


def test_the_commands_that_the_client_acts_on_have_the_same_names_in_the_whole_table():
    assert [MotionCommand(each).name for each in Command] == [each.name for each in Command]


def test_decoding_loads_no_table_of_names():
    script = """
import sys
from protocol.messages import decode
decode(bytes.fromhex("50f70000 01000000 94000000 0000803f"), "s2c").sound
print([name for name in sys.modules if name.startswith(("protocol.names.", "protocol.properties."))])
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b"[]"


def test_aces_names_lead_to_our_messages_and_hide_none():
    ours = {each.__name__ for each in declared_messages()}
    assert {name for names in ACE_NAMES.values() for name in names} <= ours
    assert not {name.replace("_", "").lower() for name in ACE_NAMES} & {name.lower() for name in ours}


@pytest.mark.parametrize(
    ("message", "start"),
    [
        (items.UseDone(recipient=5, sequence=6), "error=NONE recipient="),
        (chat.HearTell(text="hi", sender_name="Bob", sender=1, target=2), "sender_name='Bob' text='hi' target="),
        (properties.PublicUpdatePropertyInt(stamp=3, guid=2, key=19, value=0), "key=VALUE value=0 guid=0x00000002"),
        (objects.SetState(guid=1, state=4, instance_stamp=1, state_stamp=2), "state=ETHEREAL instance_stamp="),
        (IdentifyObjectResponse(guid=1, success=0), "success=0 "),
        (
            objects.CreateObject(
                guid=1,
                appearance=objects.Appearance(),
                physics=objects.PhysicsDescription(state=4, stamps=objects.ObjectStamps()),
                game=GAME,
            ),
            "name='Apple' class_id=258 item_type=FOOD value=3 state=ETHEREAL",
        ),
        (
            vendors.SellItems(
                vendor=1, goods=[vendors.Goods(amount=2, guid=9, description=GAME), vendors.Goods(amount=2, guid=8)]
            ),
            "goods=[{name='Apple'}, {guid=0x00000008 amount=2}]",
        ),
    ],
)
def test_a_summary_leads_with_what_matters_and_leaves_out_the_subject(message, start):
    assert summarize_record(message, subject=1).startswith(start)
