"""Chat channels, and the character options that join and leave them."""

from app.sandbox.features.handlers import in_world, on_entering
from app.sandbox.features.social.friends import tell_friends
from app.sandbox.model import errors
from app.sandbox.model.accounts import Character
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from protocol.character_options import Option, changed_by
from protocol.enums import Channel, RoomType
from protocol.messages import channels
from protocol.messages.character import SetCharacterOptions, SetSingleCharacterOption
from protocol.messages.chat import WeenieError, WeenieErrorWithString

_ROOMS: dict[int, Option] = {
    RoomType.GENERAL: Option.HEAR_GENERAL,
    RoomType.TRADE: Option.HEAR_TRADE,
    RoomType.LOOKING_FOR_GROUP: Option.HEAR_LFG,
    RoomType.ROLEPLAY: Option.HEAR_ROLEPLAY,
}
"""The option that joins each chat room. A room's id equals its type."""
_NAMES: dict[int, str] = dict(zip(_ROOMS.values(), ("General", "Trade", "LFG", "Roleplay"), strict=True))
_BY_NAME = 1
_ROUTING = channels.Routing(target=0xB00B5, transport_type=1, transport=0xB00B5)
_STAFF = (
    Channel.ABUSE,
    Channel.ADMIN,
    Channel.AUDIT,
    Channel.ADVOCATE_1,
    Channel.ADVOCATE_2,
    Channel.ADVOCATE_3,
    Channel.SENTINEL,
)
_ALLEGIANCE = (Channel.VASSALS, Channel.PATRON, Channel.MONARCH, Channel.CO_VASSALS, Channel.ALLEGIANCE_BROADCAST)
_REFUSALS: dict[int, int] = {
    Channel.FELLOWSHIP: errors.NO_FELLOWSHIP,
    **dict.fromkeys(_STAFF, errors.CHANNEL_FORBIDDEN),
    **dict.fromkeys(_ALLEGIANCE, errors.NO_ALLEGIANCE),
}


@in_world(channels.ChatChannel)
def _legacy_channel(world: World, player: Player, request: channels.ChatChannel) -> None:
    """Passes a line on to the player's fellows, patron, vassals or monarch, or refuses it if it has none."""
    me = player.character
    audiences: dict[int, list[Character]] = {
        Channel.FELLOWSHIP: [each.character for each in player.fellowship.members] if player.fellowship else [],
        Channel.PATRON: [me.patron] if me.patron else [],
        Channel.VASSALS: me.vassals,
        Channel.MONARCH: [me.monarch] if me.patron else [],
    }
    if audience := audiences.get(request.channel):
        for listener in (each for each in world.players if each is player or each.character in audience):
            name = "" if listener is player else player.name
            listener.send(channels.ChannelBroadcast(channel=request.channel, sender_name=name, text=request.text))
    elif request.channel in _REFUSALS:
        player.send(WeenieError(error=_REFUSALS[request.channel]))


@on_entering
def _join_rooms(world: World, player: Player) -> None:
    player.send(WeenieError(error=errors.CHANNELS_AVAILABLE))
    for option in filter(player.has_option, _ROOMS.values()):
        _announce(player, errors.JOINED_CHANNEL, option)


def _announce(player: Player, notice: int, option: int) -> None:
    player.send(WeenieErrorWithString(error=notice, text=_NAMES[option]), channels.SetTurbineChatChannels())


@in_world(SetSingleCharacterOption)
def _set_option(world: World, player: Player, request: SetSingleCharacterOption) -> None:
    player.character.options = changed_by(player.character.options, request)
    if request.option == Option.APPEAR_OFFLINE:
        tell_friends(world, player)
    if request.option in _NAMES:
        _announce(player, errors.JOINED_CHANNEL if request.value else errors.LEFT_CHANNEL, request.option)


@in_world(SetCharacterOptions)
def _set_options(world: World, player: Player, request: SetCharacterOptions) -> None:
    player.character.options = request.options


@in_world(channels.TurbineChatRequest)
def _speak_in_room(world: World, player: Player, request: channels.TurbineChatRequest) -> None:
    """Sends a line to a room's listeners. The speaker need not be one. As on ACE, its guid is not checked."""
    said = request.payload
    room = said.speaker.room_type if request.method == _BY_NAME else said.room
    if room not in _ROOMS:
        return
    speaker = channels.Speaker(guid=said.speaker.guid, room_type=room)
    line = channels.RoomLine(room=room, sender_name=player.name, text=said.text, speaker=speaker)
    for listener in world.players:
        if listener.has_option(_ROOMS[room]):
            listener.send(channels.TurbineChat(routing=_ROUTING, payload=line))
    receipt = channels.RoomReceipt(context=said.context)
    player.send(channels.TurbineChat(type=channels.RECEIPT, routing=_ROUTING, payload=receipt))
