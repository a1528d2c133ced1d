"""What the original servers send and ACE does not, put together word by word from the references."""

import pytest

from protocol.capture.privacy import may_be_private, without_private_parts
from protocol.messages import staff
from protocol.messages.movement import UpdateMotion, UpdatePosition
from protocol.properties import IntKey
from tests.protocol.test_messages import ALICE, ITEM, action, event, read, shorts, singles, wide


@pytest.mark.parametrize("icon", [shorts(0x6495), shorts(0x8000, 0x6495)], ids=["ACE", "retail"])
def test_a_packed_id_is_written_back_in_the_form_that_it_came_in(icon):
    message = read("s2c", 0xF625, ITEM, b"\x11\0\0\1\7", icon, bytes(-(1 + len(icon)) % 4), shorts(1, 2))
    assert message.appearance.parts[0].model == 0x01006495


def test_a_long_line_with_its_whole_length_is_written_back_so():
    text = b"\x81\x2c" + ("x" * 300).encode("utf-16-le")
    assert (
        len(read("s2c", 0xF7DE, 0, 1, 1, 1, 0, 0, 0, 0, 0, 2, wide("Bob"), text, 12, ALICE, 0, 2).payload.text) == 300
    )


def test_a_position_with_a_movement_splits_into_the_two_updates():
    place = (ALICE, 0x74, 0xA9B40021, singles(1, 2, 3, 1), shorts(5, 6, 7, 8))
    movement = (shorts(9, 10, 1), b"\0\0", shorts(0, 0x3D), 0)
    position, motion = read("s2c", 0xF619, *place, *movement).split()
    assert position == read("s2c", 0xF748, *place)
    assert (type(position), type(motion)) == (UpdatePosition, UpdateMotion)
    assert (motion.guid, motion.instance_stamp, motion.movement_stamp, motion.autonomous) == (ALICE, 5, 9, 1)


def test_a_removal_has_no_padding_after_its_stamp():
    removal = read("s2c", 0x01D2, b"\3", ITEM, 28)
    assert (removal.stamp, removal.guid, removal.key) == (3, ITEM, IntKey.ARMOR_LEVEL)


def test_what_the_staff_asks_about_accounts_and_plugins_is_private():
    messages = [
        read("s2c", 0xF7CA, 0, 1, "account", 7),
        read("s2c", 0xF7CB, 0, 1, "Bob", 7),
        action(0x02AF, 1, "plugin"),
        action(0x02B2, 1, 1, "plugin", "author", "email", "page"),
        *(event(code, "anything") for code in (0x02AE, 0x02B1, 0x02B3)),
    ]
    assert {type(each).__module__ for each in messages} == {staff.__name__}
    assert all(may_be_private(type(each)) for each in messages)
    assert [without_private_parts(each, set(), str) for each in messages] == [None] * 7
