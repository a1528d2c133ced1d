"""The chat channels: their names, their verbs and their ids on the wire."""

from typing import NamedTuple

from protocol.enums import Channel, ChatType, RoomType


class Room(NamedTuple):
    """A channel of TurbineChat."""

    name: str
    verbs: tuple[str, ...]
    type: RoomType
    chat_type: int
    option: int | None
    """The character option that makes the server send its lines."""


class Group(NamedTuple):
    """One of the older channels, which use ChatChannel and ChannelBroadcast."""

    name: str
    verbs: tuple[str, ...]
    channel: Channel
    chat_type: int


ROOMS = (
    Room("General", ("cg", "general"), RoomType.GENERAL, 0x1B, 0x23),
    Room("Trade", ("ct", "trade"), RoomType.TRADE, 0x1C, 0x24),
    Room("LFG", ("clfg", "lfg"), RoomType.LOOKING_FOR_GROUP, 0x1D, 0x25),
    Room("Roleplay", ("crp", "roleplay"), RoomType.ROLEPLAY, 0x1E, 0x26),
    Room("Allegiance", ("a", "guild"), RoomType.ALLEGIANCE, ChatType.ALLEGIANCE, 0x1B),
    Room("Society", ("soc", "society"), RoomType.SOCIETY, 0x20, 0x2E),
    Room("Olthoi", ("o", "olthoi"), RoomType.OLTHOI, 0x1B, None),
)
GROUPS = (
    Group("Fellowship", ("f", "g", "fellowship"), Channel.FELLOWSHIP, ChatType.FELLOWSHIP),
    Group("Patron", ("p", "patron"), Channel.PATRON, ChatType.SOCIAL),
    Group("Vassals", ("v", "vassals"), Channel.VASSALS, ChatType.SOCIAL),
    Group("Monarch", ("m", "monarch"), Channel.MONARCH, ChatType.SOCIAL),
    Group("Co-vassals", ("c", "covassals"), Channel.CO_VASSALS, ChatType.SOCIAL),
    Group("Allegiance broadcast", ("ab",), Channel.ALLEGIANCE_BROADCAST, ChatType.ALLEGIANCE),
)
CHANNELS: tuple[Room | Group, ...] = (*ROOMS, *GROUPS)

_SOCIETIES = (RoomType.CELESTIAL_HAND, RoomType.ELDRYTCH_WEB, RoomType.RADIANT_BLOOD)


def find_channel(word: str) -> Room | Group | None:
    word = word.strip().casefold()
    return next((each for each in CHANNELS if word in (each.name.casefold(), *each.verbs)), None)


def room_of(room_type: int | None, room_id: int) -> Room:
    """Returns the room of this type. One of unknown type is named by its id."""
    wanted = RoomType.SOCIETY if room_type in _SOCIETIES else room_type
    return next((room for room in ROOMS if room.type == wanted), ROOMS[0]._replace(name=f"Room {room_id}"))


def group_of(channel: int) -> Group:
    """Returns the group with this id. Ids that are not in `GROUPS` are staff channels, and get a generic one."""
    name = next((str(each.name) for each in Channel if each == channel), f"channel 0x{channel:X}")
    other = Group(name.replace("_", " ").capitalize(), (), Channel(0), ChatType.CHANNEL)
    return next((group for group in GROUPS if group.channel == channel), other)
