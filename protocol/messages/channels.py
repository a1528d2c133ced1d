"""Chat channels: the old ones, and the rooms of TurbineChat."""

from typing import Annotated

from protocol.codec import (
    I32,
    MINOR,
    TO_END,
    U32,
    ClientMessage,
    ClientText,
    Counted,
    GameAction,
    GameEvent,
    Guid,
    Id,
    Named,
    Queue,
    ServerMessage,
    SizeOfRest,
    Struct,
    Switch,
    Text,
    WideText,
)
from protocol.codec.cursor import Reader, Siblings
from protocol.codec.primitives import Utf16Text
from protocol.enums import Channel, RoomType

ChannelId = Annotated[U32, Named(Channel)]
Names = Annotated[tuple[Text, ...], Counted(U32)]


class ChatChannel(GameAction, sub_opcode=0x0147):
    channel: ChannelId
    text: ClientText


class ChannelBroadcast(GameEvent, sub_opcode=0x0147):
    channel: ChannelId
    sender_name: Text
    """The speaker's name, which is empty for the player's own line."""
    text: Text


class AddChannel(GameAction, sub_opcode=0x0145):
    channel: ChannelId


class RemoveChannel(GameAction, sub_opcode=0x0146):
    channel: ChannelId


class ListChannel(GameAction, sub_opcode=0x0148):
    channel: ChannelId


class ChannelList(GameEvent, sub_opcode=0x0148):
    listeners: Names = ()


class IndexChannels(GameAction, sub_opcode=0x0149):
    """Asks which staff chat channels the player can use. ACE answers only staff, with ChannelIndex."""


class ChannelIndex(GameEvent, sub_opcode=0x0149):
    """The staff channels that the player can use. ACE writes one list for each staff role that the player has."""

    lists: Annotated[tuple[Names, ...], TO_END] = ()


class SetTurbineChatChannels(GameEvent, sub_opcode=0x0295):
    """Gives the id of each chat room. `allegiance` and `society` are 0 for a player who has none."""

    allegiance: U32 = 0
    general: U32 = 2
    trade: U32 = 3
    looking_for_group: U32 = 4
    roleplay: U32 = 5
    olthoi: U32 = 10
    society: U32 = 0
    celestial_hand: U32 = 7
    eldrytch_web: U32 = 8
    radiant_blood: U32 = 9


class Speaker(Struct):
    size: Annotated[U32, SizeOfRest()] = 0
    guid: Guid
    result: I32 = 0
    room_type: Annotated[U32, Named(RoomType)]
    """What the speaker's client said. The original servers pass it on unchecked, so `ChatRooms` goes by the room."""


class _ReadWithWholeLength(str):
    """A line that came with its whole length, as the original servers send it. It is written back that way."""

    __slots__ = ()


class _LineOfAnyLength(Utf16Text):
    """A room line's text. ACE writes only the low byte of a long length, so the message's size supplies the rest."""

    _LONG, _SPEAKER_BYTES = 0x80, 16

    def read(self, reader: Reader, siblings: Siblings) -> str:
        length = (reader.remaining - 2 - self._SPEAKER_BYTES) // 2
        if length <= 0xFF:
            return super().read(reader, siblings)
        if not reader.data.startswith(bytes([self._LONG, length & 0xFF]), reader.offset):
            return _ReadWithWholeLength(super().read(reader, siblings))
        return reader.take(2 + 2 * length)[2:].decode("utf-16-le", "surrogatepass")

    def write(self, out: bytearray, value: str, siblings: Siblings) -> None:
        start = len(out)
        super().write(out, value, siblings)
        if not isinstance(value, _ReadWithWholeLength):
            out[start] = min(out[start], self._LONG)


class RoomLine(Struct):
    room: U32
    sender_name: WideText
    text: Annotated[str, _LineOfAnyLength()]
    speaker: Speaker


class RoomReceipt(Struct):
    context: U32
    response: U32 = 2
    method: U32 = 2
    result: I32 = 0


class RoomRequest(Struct):
    context: U32
    """An id that the server returns in its receipt."""
    response: U32 = 2
    method: U32 = 2
    room: U32
    text: WideText
    speaker: Speaker


class Routing(Struct):
    target_type: U32 = 1
    target: Id = 0
    transport_type: U32 = 0
    transport: Id = 0
    cookie: U32 = 0


LINE, REQUEST, RECEIPT = 1, 3, 5


class TurbineChat(ServerMessage, opcode=0xF7DE, queue=Queue.LOGIN):
    """A line said in a chat room, or the receipt for the player's own line. ACE overstates both sizes by 8."""

    size: Annotated[U32, SizeOfRest(excess=8)] = 0
    type: U32 = LINE
    method: U32 = 1
    routing: Annotated[Routing, MINOR]
    payload_size: Annotated[U32, SizeOfRest(excess=8)] = 0
    payload: Annotated[RoomLine | RoomReceipt, Switch("type", {LINE: RoomLine, RECEIPT: RoomReceipt})]


class TurbineChatRequest(ClientMessage, opcode=0xF7DE):
    size: Annotated[U32, SizeOfRest()] = 0
    type: U32 = REQUEST
    method: U32 = 2
    routing: Annotated[Routing, MINOR]
    payload_size: Annotated[U32, SizeOfRest()] = 0
    payload: RoomRequest
