"""Which room a line is in, and whether it may be published."""

import pytest

from actors.chat.incoming import to_chat_line
from protocol.capture.names import PrivateNames
from protocol.capture.privacy import without_private_parts
from protocol.enums import RoomType
from protocol.messages import channels
from protocol.messages.allegiance import Allegiance, AllegianceUpdate
from protocol.messages.movement import Position

GENERAL, SOCIETY, OURS = 9940, 9944, 4074
LISTED = channels.SetTurbineChatChannels(allegiance=OURS, general=GENERAL, society=SOCIETY, celestial_hand=SOCIETY)
TREE = AllegianceUpdate(allegiance=Allegiance(chat_room=OURS, hometown=Position(cell=0, origin=(0, 0, 0))))


def heard(room, claim):
    line = channels.RoomLine(room=room, sender_name="Bob", text="hi", speaker=channels.Speaker(guid=1, room_type=claim))
    return channels.TurbineChat(routing=channels.Routing(), payload=line)


def said(room, claim):
    line = channels.RoomRequest(context=1, room=room, text="hi", speaker=channels.Speaker(guid=1, room_type=claim))
    return channels.TurbineChatRequest(routing=channels.Routing(), payload=line)


@pytest.mark.parametrize(
    ("before", "room", "claim", "label", "is_public"),
    [
        ([LISTED], GENERAL, RoomType.ALLEGIANCE, "General", True),
        ([LISTED], OURS, RoomType.GENERAL, "Allegiance", False),
        ([LISTED], SOCIETY, RoomType.GENERAL, "Society", False),
        ([LISTED], 777, RoomType.GENERAL, "General", False),
        ([LISTED, LISTED.replace(allegiance=0, trade=OURS)], OURS, RoomType.TRADE, "Allegiance", False),
        ([], GENERAL, RoomType.GENERAL, "General", True),
        ([], GENERAL, RoomType.ALLEGIANCE, "Room 9940", False),
        ([], SOCIETY, RoomType.RADIANT_BLOOD, "Society", False),
        ([], 0x50000009, RoomType.GENERAL, "Allegiance", False),
        ([heard(GENERAL, RoomType.GENERAL)], GENERAL, RoomType.ALLEGIANCE, "General", True),
        ([heard(SOCIETY, RoomType.SOCIETY)], SOCIETY, RoomType.GENERAL, "Society", False),
        ([TREE], OURS, RoomType.GENERAL, "Allegiance", False),
    ],
)
def test_the_server_outranks_the_speaker(before, room, claim, label, is_public):
    names = PrivateNames()
    for message in (*before, heard(room, claim)):
        names.learn(message)
    rooms = names.copy().rooms
    assert to_chat_line(heard(room, claim), "", rooms).channel == label
    for line in (heard(room, claim), said(room, claim)):
        assert without_private_parts(line, set(), str, rooms) is (line if is_public else None)
