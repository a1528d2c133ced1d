"""Works out which chat room a line of TurbineChat is in.

A line has a room id and a room type. The id is reliable, but differs from server to server. The type comes from the
speaker's client, which on the original servers often says Allegiance in a public room.
"""

from dataclasses import dataclass, field, replace

from protocol.codec import Message
from protocol.enums import RoomType
from protocol.messages.allegiance import AllegianceUpdate
from protocol.messages.channels import RoomLine, RoomRequest, SetTurbineChatChannels, TurbineChat, TurbineChatRequest
from protocol.players import PLAYER_GUIDS

_MAX_ROOMS = 1_000
_PUBLIC = frozenset({RoomType.GENERAL, RoomType.TRADE, RoomType.LOOKING_FOR_GROUP, RoomType.ROLEPLAY, RoomType.OLTHOI})
_BELIEVED = frozenset(RoomType) - {RoomType.ALLEGIANCE}

RoomMessage = SetTurbineChatChannels | AllegianceUpdate | TurbineChat | TurbineChatRequest
"""The messages that say something about rooms."""


@dataclass(slots=True)
class ChatRooms:
    ids: dict[RoomType, int] = field(default_factory=dict)
    """The server's latest list of rooms, with 0 for one that is closed to the player. Empty until it is sent."""
    _from_server: dict[int, int] = field(default_factory=dict)
    _from_speakers: dict[int, int] = field(default_factory=dict)

    def copy(self) -> "ChatRooms":
        return replace(self, _from_server=self._from_server.copy(), _from_speakers=self._from_speakers.copy())

    def learn(self, message: Message) -> None:
        match message:
            case SetTurbineChatChannels():
                self.ids = {kind: getattr(message, kind.name.lower()) for kind in RoomType}
                for kind, room in self.ids.items():
                    _note(self._from_server, room, kind)
            case AllegianceUpdate():
                _note(self._from_server, message.allegiance.chat_room, RoomType.ALLEGIANCE)
            case TurbineChat(payload=RoomLine() as line) | TurbineChatRequest(payload=line):
                if line.speaker.room_type in _BELIEVED:
                    _note(self._from_speakers, line.room, line.speaker.room_type)

    def type_of(self, line: RoomLine | RoomRequest) -> int | None:
        """Returns the room's type as the server gave it, or else as its speakers did. None if neither settles it."""
        if line.room in self._from_server:
            return self._from_server[line.room]
        if line.room >= PLAYER_GUIDS.start:  # On ACE, an allegiance's room has a guid as its id.
            return RoomType.ALLEGIANCE
        claimed = self._from_speakers.get(line.room, line.speaker.room_type)
        return claimed if claimed in _BELIEVED else None

    def is_public(self, line: RoomLine | RoomRequest) -> bool:
        """Whether the room is known to be open to all. Once the server has listed its rooms, no other room is."""
        return self.type_of(line) in _PUBLIC and (line.room in self._from_server or not self.ids)


def _note(types: dict[int, int], room: int, kind: int) -> None:
    """Records a room's type. A room that has been private stays so."""
    if room and (types[room] in _PUBLIC if room in types else len(types) < _MAX_ROOMS):
        types[room] = kind
