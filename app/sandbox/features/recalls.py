"""Recalling to the lifestone or the marketplace: a long animation, during which the player must stay put."""

import math
from collections.abc import Iterator

from app.sandbox.features.combat.stances import set_mode
from app.sandbox.features.handlers import in_world
from app.sandbox.features.teleport import teleport
from app.sandbox.features.vitals import change_vital
from app.sandbox.model import errors, motions
from app.sandbox.model.places import pose_at
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from physics.coordinates import Pose
from protocol.enums import ChatType, CombatMode, VitalId
from protocol.messages.chat import SystemChat, WeenieError
from protocol.messages.travel import TeleToLifestone, TeleToMarketplace

RECALL_TIME = 14.0
MAX_DRIFT = 8.0
MARKETPLACE = (101.0, 63.5, 40.0)
"""In front of the shopkeeper."""


@in_world(TeleToLifestone)
def _to_lifestone(world: World, player: Player, request: TeleToLifestone) -> None:
    if not player.is_occupied:
        change_vital(world, player, VitalId.MANA, -player.character.sheet.current[VitalId.MANA] // 2)
    world.run_steps(player, _recall(world, player, "lifestone", motions.LIFESTONE_RECALL, player.character.sanctuary))


@in_world(TeleToMarketplace)
def _to_marketplace(world: World, player: Player, request: TeleToMarketplace) -> None:
    world.run_steps(player, _recall(world, player, "marketplace", motions.MARKETPLACE_RECALL, pose_at(MARKETPLACE)))


def _recall(world: World, player: Player, place: str, gesture: int, destination: Pose) -> Iterator[float]:
    if player.is_occupied:
        player.send(WeenieError(error=errors.TOO_BUSY))
        return
    if player.combat_mode != CombatMode.PEACE:
        set_mode(world, player, CombatMode.PEACE)
    world.say_nearby(player, SystemChat(text=f"{player.name} begins a {place} recall.", chat_type=ChatType.RECALL))
    world.broadcast(player, player.gesture_update(gesture))
    player.is_busy, start = True, player.body.pose
    yield RECALL_TIME
    player.is_busy = False
    if math.dist(start.point, player.body.pose.point) > MAX_DRIFT:
        player.send(WeenieError(error=errors.MOVED_TOO_FAR))
    else:
        teleport(world, player, destination)
