"""The server's own simulation of an ordered walk or turn, with the driver that the client uses."""

from collections.abc import Callable

from app.sandbox.model.clock import TICK_RATE
from app.sandbox.model.entity import Entity
from app.sandbox.model.world import World
from physics.coordinates import Pose, to_wire
from physics.motion.locomotion import STILL
from physics.motion.orders import Ending, Order, order_for
from protocol.enums import Command, MoveFlag
from protocol.messages.movement import DEFAULT_MOVE_FLAGS, Movement, MoveParameters, MoveToPosition

FINE_STEP = 2
COARSE_STEP = 6
"""Both are physics step lengths, in ticks."""
TIMEOUT = 15.0
POSITION_INTERVAL = 1.0
_WALK_FLAGS = DEFAULT_MOVE_FLAGS & ~MoveFlag.CAN_RUN.value
_OnEnd = Callable[[bool], None]


def drive(
    world: World,
    entity: Entity,
    movement: Movement,
    then: _OnEnd = lambda _: None,
    *,
    ticks: int = COARSE_STEP,
    timeout: float = TIMEOUT,
) -> None:
    """Simulates a movement and sends nothing. `then` gets whether it arrived, unless the entity leaves the world."""
    stop(world, entity)
    body, seconds = entity.body, ticks / TICK_RATE
    gives_up_at = world.clock.now + timeout

    def finish(arrived: bool) -> None:
        del world.drives[entity]
        body.motion = STILL
        then(arrived)

    def steer(order: Order | None) -> None:
        if order is None:
            finish(True)
            return
        if world.clock.now >= gives_up_at or (order.target and order.target.guid not in world.entities):
            finish(False)
            return
        motion = order.steer(body, seconds)
        if motion is Ending.ARRIVED:
            steer(order.next_order())
        elif isinstance(motion, Ending):
            finish(False)
        else:
            body.motion = motion
            world.clock.in_physics(ticks, lambda: step(order))

    def step(order: Order) -> None:
        if world.drives.get(entity) is finish:
            world.step(entity, seconds)
            steer(order)

    world.drives[entity] = finish
    steer(order_for(body, movement, world.mover.shadows, getattr(movement, "run_rate", None)))


def stop(world: World, entity: Entity) -> None:
    if finish := world.drives.get(entity):
        finish(False)


def drive_and_broadcast(world: World, entity: Entity, movement: Movement, then: _OnEnd = lambda _: None) -> None:
    """Simulates a movement, and broadcasts the position each second and at the end."""
    is_moving = True

    def show() -> None:
        if is_moving:
            world.broadcast(entity, entity.position_update())
            world.after(POSITION_INTERVAL, entity, show)

    def end(arrived: bool) -> None:
        nonlocal is_moving
        is_moving = False
        world.broadcast(entity, entity.position_update())
        then(arrived)

    world.after(POSITION_INTERVAL, entity, show)
    drive(world, entity, movement, end)


def start_move(world: World, entity: Entity, movement: Movement, then: _OnEnd = lambda _: None) -> None:
    """Broadcasts a creature's walk order and simulates the walk."""
    stop(world, entity)
    world.broadcast(entity, entity.motion_update(movement))
    drive_and_broadcast(world, entity, movement, then)


def start_idle_move(
    world: World, creature: Entity, movement: Movement, then: Callable[[], None] = lambda: None
) -> None:
    """Like `start_move`, but broadcasts a stop if the walk fails. With no further order, clients would walk on."""

    def settle(arrived: bool) -> None:
        if not arrived and creature.is_alive:
            world.broadcast(creature, creature.posture_update(Command.READY))
        then()

    start_move(world, creature, movement, settle)


def slow_move_to(goal: Pose, speed: float = 1.0) -> MoveToPosition:
    position = to_wire(goal)
    parameters = MoveParameters(flags=_WALK_FLAGS, speed=speed)
    return MoveToPosition(cell=position.cell, origin=position.origin, parameters=parameters, run_rate=1.0)
