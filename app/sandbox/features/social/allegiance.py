"""Allegiances: swearing, breaking and the tree. No experience is passed up here, and every rank is 1."""

from app.sandbox.features.approach import approach
from app.sandbox.features.confirmations import ask_on_behalf
from app.sandbox.features.handlers import in_world
from app.sandbox.model import errors
from app.sandbox.model.accounts import Character
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from protocol.character_options import Option
from protocol.enums import ConfirmationType
from protocol.messages import allegiance as wire
from protocol.messages.chat import WeenieError
from protocol.messages.movement import Position

_NOWHERE = Position(cell=0, origin=(0, 0, 0), rotation=(1, 0, 0, 0))
_OFFLINE, _ONLINE = 0xC, 0xD


@in_world(wire.SwearAllegiance)
def _swear(world: World, player: Player, request: wire.SwearAllegiance) -> None:
    patron, character = world.player(request.patron), player.character
    if patron is None:
        return

    def may_swear() -> bool:
        if patron.has_option(Option.IGNORE_ALLEGIANCE_REQUESTS):
            player.send_chat("Your offer of allegiance was ignored.")
            player.send(WeenieError(error=errors.OATH_IGNORED))
        elif character.patron:
            player.send(WeenieError(error=errors.ALREADY_SWORN))
        elif patron.character.monarch is character:
            player.send_chat(f"You cannot swear allegiance to {patron.name}.")
        else:
            return True
        return False

    def swear() -> None:
        if may_swear():
            character.patron = patron.character
            patron.character.vassals.append(character)
            _send_to_members(world, character)

    def offer(arrived: bool) -> None:
        if arrived:  # As on ACE, nobody is told otherwise.
            ask_on_behalf(world, player, patron, ConfirmationType.SWEAR_ALLEGIANCE, "allegiance", swear)

    if may_swear():
        approach(world, player, patron, offer, turn=True)


@in_world(wire.BreakAllegiance)
def _break(world: World, player: Player, request: wire.BreakAllegiance) -> None:
    for vassal in (player.character, *player.character.vassals):
        if (patron := vassal.patron) and {vassal.guid, patron.guid} == {player.guid, request.guid}:
            vassal.patron = None
            patron.vassals.remove(vassal)
            _send_to_members(world, vassal)
            _send_to_members(world, patron)


def _send_to_members(world: World, member: Character) -> None:
    for player in world.players:
        if player.character.monarch is member.monarch:
            _send_tree(world, player)


def _send_tree(world: World, player: Player) -> None:
    def member(character: Character) -> wire.Member:
        return wire.Member(
            guid=character.guid,
            flags=_ONLINE if world.player(character.guid) else _OFFLINE,
            gender=character.creation.gender,
            heritage=character.creation.heritage,
            rank=character.rank,
            level=character.sheet.level,
            name=character.name,
        )

    me, tree = player.character, wire.Allegiance(hometown=_NOWHERE)
    if me.rank:
        # As on ACE, our patron is listed under the monarch, whoever stands between them.
        pairs = ((me.monarch, me.patron), (me.patron, me), *((me, vassal) for vassal in me.vassals))
        listed = [(above, each) for above, each in pairs if above and each and each.patron]
        tree = wire.Allegiance(
            total_members=me.monarch.followers + 1,
            total_vassals=me.followers,
            listed=len(listed) + 1,
            hometown=_NOWHERE,
            name=me.monarch.name,
            monarch=member(me.monarch),
            vassals=tuple(wire.Vassal(patron=above.guid, member=member(each)) for above, each in listed),
        )
    player.send(wire.AllegianceUpdate(rank=me.rank, allegiance=tree), wire.AllegianceUpdateDone())


in_world(wire.AllegianceUpdateRequest)(lambda world, player, _: _send_tree(world, player))
