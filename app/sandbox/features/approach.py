"""Getting a player to its target before an action, in either of ACE's two ways.

An ordinary player is told to walk, and the server polls the last position that it reported. For a player killer the
server walks the body itself.
"""

import math
from collections.abc import Callable

from app.sandbox.features import driving
from app.sandbox.model.entity import Entity
from app.sandbox.model.player import Approach, Player
from app.sandbox.model.world import World
from physics.coordinates import to_wire
from physics.motion.locomotion import RUN_TURN_FACTOR, TURN_RATE
from protocol.enums import CombatMode, DescriptionFlag, MoveFlag
from protocol.messages.movement import (
    DEFAULT_MOVE_FLAGS,
    LARGEST_F32,
    MoveParameters,
    MoveToObject,
    MoveToPosition,
    TurnParameters,
    TurnToObject,
)

POLL_INTERVAL = 0.1
TIMEOUT = 15.0
CHARGE_FROM = 7.5
MAGIC_MODE_REDUCTION = 0.2
_CHARGE_FLAGS = 0x1EFFF


def approach(world: World, player: Player, target: Entity, then: Callable[[bool], None], *, turn: bool) -> None:
    """Brings the player within reach of the target, then calls `then` once with whether it arrived."""
    # With `turn`, a player who is already in reach faces the target first.
    if player.character.is_player_killer:
        _simulate(world, player, Approach(target, target.use_radius, then, world.clock.now), turn)
        return
    reduction = MAGIC_MODE_REDUCTION if player.combat_mode == CombatMode.MAGIC else 0.0
    pending = Approach(target, max(0.0, target.use_radius - reduction), then, world.clock.now)
    player.approach = None
    if not _in_range(player, pending):
        player.approach = pending
        is_portal = bool(target.game.description_flags & DescriptionFlag.PORTAL)
        order = walk_order(player, target, pending.radius, player.character.abilities.run_rate, to_point=is_portal)
        world.broadcast(player, player.motion_update(order))
        _poll(world, player, pending)
    elif turn:
        turn_to(world, player, target, lambda: then(True))
    else:
        then(True)


def interrupt(world: World, player: Player) -> None:
    """Cancels the approach, as when the player moves or makes another request. It ends at its next check."""
    if player.character.is_player_killer:
        driving.stop(world, player)
    else:
        player.approach = None


def turn_to(world: World, entity: Entity, target: Entity, then: Callable[[], None]) -> None:
    """Orders a turn and waits as long as it should take. Nothing cancels this."""

    def finish() -> None:
        entity.body.heading = entity.bearing_to(target)
        then()

    world.broadcast(entity, entity.motion_update(_turn_order(entity, target)))
    world.after(entity.angle_to(target) / (RUN_TURN_FACTOR * TURN_RATE), entity, finish)


def walk_order(
    walker: Entity, target: Entity, radius: float, run_rate: float, *, to_point: bool = False
) -> MoveToObject | MoveToPosition:
    charges = walker.distance_to(target) >= CHARGE_FROM
    flags = DEFAULT_MOVE_FLAGS | MoveFlag.CAN_CHARGE if charges else DEFAULT_MOVE_FLAGS
    goal = to_wire(target.body.pose)
    order = MoveToPosition(
        stance=walker.stance,
        cell=goal.cell,
        origin=goal.origin,
        parameters=MoveParameters(flags=flags, distance_to_object=0.0 if to_point else radius),
        run_rate=run_rate if charges else 0.0,
    )
    return order if to_point else MoveToObject.model_validate(dict(order, type=6, target=target.guid))


def charge_order(
    attacker: Entity, target: Entity, run_rate: float, *, speed: float = 1.0, limit: float = LARGEST_F32
) -> MoveToObject | MoveToPosition:
    """Returns an order to run to the target and stick to it. The run fails after `limit` metres."""
    pace = MoveParameters(flags=_CHARGE_FLAGS, speed=speed, walk_run_threshold=1.0, fail_distance=limit)
    return walk_order(attacker, target, pace.distance_to_object, run_rate).replace(parameters=pace, run_rate=run_rate)


def _turn_order(entity: Entity, target: Entity) -> TurnToObject:
    return TurnToObject(stance=entity.stance, target=target.guid, parameters=TurnParameters())


def _in_range(player: Player, pending: Approach) -> bool:
    return player.body.gap_to(pending.target.body) <= pending.radius


def _target_exists(world: World, player: Player, pending: Approach) -> bool:
    return world.find(player, pending.target.guid) is pending.target


def _end(player: Player, pending: Approach, arrived: bool) -> None:
    if player.approach is pending:
        player.approach = None
    pending.then(arrived)


def _poll(world: World, player: Player, pending: Approach) -> None:
    is_late = world.clock.now >= pending.began_at + TIMEOUT
    if player.approach is not pending or is_late or not _target_exists(world, player, pending):
        _end(player, pending, False)
    elif _in_range(player, pending):
        _end(player, pending, True)
    else:
        world.after(POLL_INTERVAL, player, lambda: _poll(world, player, pending))


def _simulate(world: World, player: Player, pending: Approach, turn: bool) -> None:
    driving.stop(world, player)
    if player.approach:
        _end(player, player.approach, False)
    order: MoveToObject | MoveToPosition | TurnToObject
    if not _in_range(player, pending):
        order = walk_order(player, pending.target, pending.radius, player.character.abilities.run_rate)
    elif turn:
        order = _turn_order(player, pending.target)
    else:
        pending.then(True)
        return

    def ended(arrived: bool) -> None:
        player.simulated_at = world.clock.now
        if arrived:
            _end(player, pending, True)
        else:
            world.after(0.0, player, lambda: _finish_once_still(world, player, pending))

    player.approach = pending
    world.broadcast(player, player.motion_update(order))
    driving.drive(world, player, order, ended, ticks=driving.FINE_STEP, timeout=math.inf)


def _finish_once_still(world: World, player: Player, pending: Approach) -> None:
    if player.approach is not pending:
        return
    if player.holds_keys or not player.body.grounded:
        world.after(POLL_INTERVAL, player, lambda: _finish_once_still(world, player, pending))
        return
    distance = max(0.0, player.body.gap_to(pending.target.body))
    faces_it = player.angle_to(pending.target) < 5.0 + 1.5 * max(0.0, 10.0 - distance)
    _end(player, pending, faces_it and _target_exists(world, player, pending) and _in_range(player, pending))
