"""Handles a client's keys, positions and jumps. Collisions and speed are not checked."""

import math

from app.sandbox.features.approach import interrupt
from app.sandbox.features.handlers import in_world, on_moving
from app.sandbox.features.use import touch
from app.sandbox.features.vitals import change_vital
from app.sandbox.model.player import PendingPosition, Player
from app.sandbox.model.world import World
from physics.coordinates import EPSILON, Pose, from_wire, is_indoors, is_valid, landblocks_apart, to_world_axes
from physics.motion.abilities import jump_cost
from physics.motion.locomotion import RUN_TURN_FACTOR, interpret
from physics.motion.mover import MAX_SPEED
from protocol.enums import Command, VitalId
from protocol.messages.movement import (
    AutonomousPosition,
    Interpreted,
    Jump,
    MoveToState,
    Position,
    RawMotion,
    VectorUpdate,
)

STANDING_LONG_JUMP = 0x2
LONGEST_STEP = 50.0
HIGHEST_CLIMB = 10.0
JUMP_GRACE = 1.0
BROADCAST_INTERVAL = 1.0
STALE_PHYSICS = 2.0
_GOING = (Command.WALK_FORWARD, Command.WALK_BACKWARDS, Command.RUN_FORWARD)


@in_world(AutonomousPosition)
def _on_autonomous_position(world: World, player: Player, report: AutonomousPosition) -> None:
    if report.contact and is_valid(report.position):
        player.last_ground = from_wire(report.position)
    _queue_position(world, player, report.position, broadcast=True)


@in_world(MoveToState)
def _on_move_to_state(world: World, player: Player, report: MoveToState) -> None:
    raw = report.motion
    player.holds_keys = bool(raw.sidestep or raw.turn or raw.forward in _GOING)
    player.simulated_at = world.clock.now
    interrupt(world, player)
    _queue_position(world, player, report.position, broadcast=False)
    echo = echo_of(raw, player.character.abilities.run_rate, charging=bool(report.contact & STANDING_LONG_JUMP))
    world.broadcast(player, player.motion_update(echo, autonomous=True))


def echo_of(raw: RawMotion, run_rate: float, *, charging: bool = False) -> Interpreted:
    """Returns the motion that ACE broadcasts for a client's keys."""
    # Of the hold keys and speeds, ACE reads only the main hold key and the turn speed. It leaves out a speed of 1.
    keys = RawMotion(
        hold_key=raw.hold_key,
        forward=None if charging else raw.forward,
        sidestep=None if charging else raw.sidestep,
        turn=raw.turn,
    )
    state = interpret(keys, run_rate)
    turn_speed = state.turn_speed
    if turn_speed and raw.turn_speed and 0 < raw.turn_speed <= RUN_TURN_FACTOR:
        turn_speed = math.copysign(raw.turn_speed, turn_speed)
    speeds = {"forward_speed": state.forward_speed, "sidestep_speed": state.sidestep_speed, "turn_speed": turn_speed}
    stance = (raw.stance or 0) & 0xFFFF
    return state.replace(
        motion_flags=STANDING_LONG_JUMP if charging else 0,
        stance=stance,
        style=stance or None,
        commands=tuple(emote for emote in raw.commands if emote.speed == 1.0),
        **{name: None if speed == 1.0 else speed for name, speed in speeds.items()},
    )


@in_world(Jump)
def _jump(world: World, player: Player, jump: Jump) -> None:
    if not all(map(math.isfinite, (jump.extent, *jump.velocity))):
        return
    interrupt(world, player)
    player.jumped_at = player.simulated_at = world.clock.now
    cost = jump_cost(player.character.abilities.load, min(max(jump.extent, 0.0), 1.0))
    change_vital(world, player, VitalId.STAMINA, -cost)
    share = MAX_SPEED / max(math.hypot(*jump.velocity), MAX_SPEED)
    right, forward, up = (share * part for part in jump.velocity)
    takeoff = VectorUpdate(
        guid=player.guid,
        velocity=(*to_world_axes(player.body.heading, right, forward), up),
        instance_stamp=player.stamps["instance"],
        vector_stamp=player.next_stamp("vector"),
    )
    world.broadcast(player, player.motion_update(Interpreted(stance=0), autonomous=True), takeoff)


def force_position(world: World, player: Player, pose: Pose) -> None:
    player.pending_position = None
    world.place(player, pose)
    player.next_stamp("force_position")
    send_position(world, player)


def send_position(world: World, player: Player) -> None:
    player.position_sent_at = world.clock.now
    world.broadcast(player, player.position_update())


def _queue_position(world: World, player: Player, position: Position, *, broadcast: bool) -> None:
    """Keeps a reported position for the next tick to check. Of several in one tick, only the last counts."""
    if is_valid(position) and not player.is_teleporting:
        player.pending_position = PendingPosition(from_wire(position), broadcast)
        world.clock.in_physics(1, lambda: _check_position(world, player))


def _check_position(world: World, player: Player) -> None:
    report, player.pending_position = player.pending_position, None
    if report is None or player not in world:
        return
    before = player.body.pose
    if math.dist(before.point, report.pose.point) > EPSILON and (
        _is_impossible(before, report.pose) or _only_restarts_physics(world, player)
    ):
        return
    if report.pose != before:
        world.place(player, report.pose)
    if player.last_ground and _is_flying(world, player, before, player.last_ground):
        force_position(world, player, player.last_ground)
        return
    if report.broadcast or world.clock.now - player.position_sent_at >= BROADCAST_INTERVAL:
        send_position(world, player)
    else:
        player.send(player.position_update())
    _touch_things(world, player, before)
    on_moving.fire(world, player)


def _is_impossible(before: Pose, after: Pose) -> bool:
    apart = landblocks_apart(before.cell, after.cell)
    if apart and is_indoors(before.cell) and is_indoors(after.cell):
        return True
    return apart > 1 and math.dist(before.point, after.point) > LONGEST_STEP


def _only_restarts_physics(world: World, player: Player) -> bool:
    """Returns whether to drop the report. A player killer's first after a long rest only restarts ACE's physics."""
    rested = world.clock.now - player.simulated_at > STALE_PHYSICS
    player.simulated_at = world.clock.now
    return rested and player.character.is_player_killer and not player.holds_keys and player not in world.drives


def _is_flying(world: World, player: Player, before: Pose, ground: Pose) -> bool:
    body = player.body
    return (
        not body.grounded
        and body.z - ground.z > HIGHEST_CLIMB
        and world.clock.now - player.jumped_at > JUMP_GRACE
        and landblocks_apart(before.cell, body.cell) == 0
        and landblocks_apart(ground.cell, body.cell) <= 1
    )


def _touch_things(world: World, player: Player, before: Pose) -> None:
    """Calls `touch` for each entity on the straight line from `before` to the player's new position."""
    body = player.body
    east, north = body.x - before.x, body.y - before.y
    squared = east * east + north * north
    if not squared:
        return
    touched = []
    for entity in world.visible_to(player):
        other = entity.body
        along = min(max(((other.x - before.x) * east + (other.y - before.y) * north) / squared, 0.0), 1.0)
        is_level = other.z < body.z + body.height and body.z < other.z + other.height
        if is_level and other.overlaps(before.x + along * east, before.y + along * north, body.radius):
            touched.append(entity)
    for entity in touched:
        touch(entity, world, player)
