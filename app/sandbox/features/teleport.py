"""Portal space: a player is hidden, and its positions ignored, from a teleport until its client says LoginComplete."""

from app.sandbox.features import driving
from app.sandbox.features.handlers import in_world
from app.sandbox.features.login import await_arrival
from app.sandbox.features.movement import send_position
from app.sandbox.model.player import IN_PORTAL_SPACE, Player
from app.sandbox.model.world import World
from physics.coordinates import Pose
from protocol.enums import PhysicsState
from protocol.messages.login import LoginComplete
from protocol.messages.movement import PlayerTeleport

LIFT = 0.005
"""ACE sets a player down this far above the destination."""


def teleport(world: World, player: Player, pose: Pose) -> None:
    driving.stop(world, player)
    player.pending_position = None
    player.send(PlayerTeleport(teleport_stamp=player.next_stamp("teleport")))
    world.place(player, pose._replace(z=pose.z + LIFT))
    send_position(world, player)
    if not player.is_teleporting:
        world.broadcast(player, player.state_update(add=IN_PORTAL_SPACE, clear=PhysicsState.REPORT_COLLISIONS))
    send_position(world, player)
    await_arrival(world, player)


@in_world(LoginComplete)
def _arrive(world: World, player: Player, notice: LoginComplete) -> None:
    world.broadcast(player, player.state_update(add=PhysicsState.REPORT_COLLISIONS, clear=IN_PORTAL_SPACE))
