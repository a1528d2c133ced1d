"""Fellowships. They share neither experience nor loot here."""

from collections.abc import Callable

from app.sandbox.features.confirmations import ask_on_behalf
from app.sandbox.features.handlers import in_world, on_leaving
from app.sandbox.model import errors
from app.sandbox.model.player import Player
from app.sandbox.model.social import Fellowship
from app.sandbox.model.world import World
from protocol.character_options import Option
from protocol.enums import ChatType, ConfirmationType
from protocol.messages import fellowship as wire
from protocol.messages.chat import WeenieError, WeenieErrorWithString

MAX_MEMBERS = 9


@in_world(wire.FellowshipCreate)
def _create(world: World, player: Player, request: wire.FellowshipCreate) -> None:
    _quit(world, player)
    player.fellowship = Fellowship(request.name, player, [player], bool(request.shares_experience))
    player.send(player.fellowship.description(), wire.FellowshipFellowUpdateDone())


@in_world(wire.FellowshipUpdateRequest)
def _watch(world: World, player: Player, request: wire.FellowshipUpdateRequest) -> None:
    player.watches_fellows = bool(request.on)
    if player.fellowship and request.on:
        player.send(player.fellowship.description())


def _led_by(player: Player) -> Fellowship | None:
    """Returns the player's fellowship if it leads it, or else refuses the request."""
    if player.fellowship and player.fellowship.leader is not player:
        player.send(WeenieError(error=errors.NOT_THE_LEADER))
        return None
    return player.fellowship


@in_world(wire.FellowshipRecruit)
def _recruit(world: World, player: Player, request: wire.FellowshipRecruit) -> None:
    recruit = world.player(request.guid)
    if recruit is None:
        return

    def admit(then: Callable[[Fellowship], None]) -> None:
        if player.fellowship and len(player.fellowship.members) >= MAX_MEMBERS:
            player.send(WeenieError(error=errors.FELLOWSHIP_FULL))
        elif recruit.fellowship:
            player.send_chat(f"{recruit.name} is already a member of a Fellowship.")
        elif player.fellowship:
            then(player.fellowship)

    def join(fellowship: Fellowship) -> None:
        recruit.fellowship = fellowship
        fellowship.members.append(recruit)
        fellowship.send(fellowship.description())

    def invite(_: Fellowship) -> None:
        ask_on_behalf(world, player, recruit, ConfirmationType.FELLOWSHIP, "fellowship", lambda: admit(join))

    if recruit.has_option(Option.IGNORE_FELLOWSHIP_REQUESTS):
        player.send_chat(f"{recruit.name} is not accepting fellowship requests.", ChatType.FELLOWSHIP)
        player.send(WeenieError(error=errors.NOT_TAKING_INVITATIONS))
    elif (player.fellowship and player.fellowship.is_open) or _led_by(player):
        admit(join if recruit.has_option(Option.AUTO_ACCEPT_FELLOWSHIP_REQUESTS) else invite)


@in_world(wire.FellowshipDismiss)
def _dismiss(world: World, player: Player, request: wire.FellowshipDismiss) -> None:
    fellowship, member = _led_by(player), world.player(request.guid)
    if fellowship and member and member in fellowship.members and member is not player:
        fellowship.send(wire.FellowDismissed(guid=member.guid))
        fellowship.members.remove(member)
        member.fellowship = None
        fellowship.send(fellowship.description())


@in_world(wire.FellowshipAssignNewLeader)
def _pass_lead(world: World, player: Player, request: wire.FellowshipAssignNewLeader) -> None:
    fellowship, member = _led_by(player), world.player(request.guid)
    if fellowship and member and member in fellowship.members:
        _make_leader(fellowship, member)


def _make_leader(fellowship: Fellowship, leader: Player) -> None:
    fellowship.leader = leader
    fellowship.send(WeenieErrorWithString(error=errors.NEW_LEADER, text=leader.name), fellowship.description())


@in_world(wire.FellowshipChangeOpenness)
def _open(world: World, player: Player, request: wire.FellowshipChangeOpenness) -> None:
    if fellowship := _led_by(player):
        fellowship.is_open = bool(request.open)
        fellowship.send(fellowship.description())


@in_world(wire.FellowshipQuit)
def _leave(world: World, player: Player, request: wire.FellowshipQuit) -> None:
    if not request.disband:
        _quit(world, player)
    elif fellowship := _led_by(player):
        fellowship.send(wire.FellowshipDisband())
        for member in fellowship.members:
            member.fellowship = None


@on_leaving
def _quit(world: World, player: Player) -> None:
    if fellowship := player.fellowship:
        fellowship.send(wire.FellowQuit(guid=player.guid))
        fellowship.members.remove(player)
        player.fellowship = None
        if fellowship.leader is player and fellowship.members:
            _make_leader(fellowship, world.random.choice(fellowship.members))
