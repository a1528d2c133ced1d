"""Signs, lifestones, portals and the altar."""

from collections.abc import Iterator

from app.sandbox.features.approach import interrupt
from app.sandbox.features.combat.stances import set_mode
from app.sandbox.features.confirmations import ask
from app.sandbox.features.teleport import teleport
from app.sandbox.features.use import activate, touch
from app.sandbox.features.vitals import change_vital, restore_vitals
from app.sandbox.model import errors, motions, sounds
from app.sandbox.model.entity import Entity, fixture, posture
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from app.sandbox.village import Model
from physics.coordinates import Pose
from protocol.enums import ChatType, CombatMode, DescriptionFlag, ItemType, PhysicsState, VitalId
from protocol.messages.chat import WeenieError

ATTUNING_TIME = 2.0
_BLUE, _PURPLE = 1, 4
_GLOWING = PhysicsState.GRAVITY | PhysicsState.LIGHTING


class Sign(Entity):
    def __init__(self, guid: int, name: str, pose: Pose, text: str) -> None:
        game = fixture(name, ItemType.MISC, use_radius=2.0)
        super().__init__(guid, game, Model.SIGN, pose, PhysicsState.GRAVITY)
        self.text = text


@activate.register
def _read(sign: Sign, world: World, player: Player) -> None:
    player.send_chat(f"The sign reads: {sign.text}")


class Lifestone(Entity):
    def __init__(self, guid: int, pose: Pose) -> None:
        flags = DescriptionFlag.LIFESTONE
        game = fixture("Life Stone", ItemType.LIFESTONE, flags, use_radius=2.0, radar_color=_BLUE)
        super().__init__(guid, game, Model.LIFESTONE, pose, _GLOWING)


@activate.register
def _use_lifestone(lifestone: Lifestone, world: World, player: Player) -> float:
    world.run_steps(player, _attune(world, player, lifestone))
    return ATTUNING_TIME


def _attune(world: World, player: Player, lifestone: Lifestone) -> Iterator[float]:
    if player.combat_mode != CombatMode.PEACE:
        set_mode(world, player, CombatMode.PEACE)
    world.broadcast(player, player.sound(sounds.LIFESTONE_ON), player.transient_update(posture(motions.ATTUNE)))
    yield ATTUNING_TIME
    if player.body.gap_to(lifestone.body) > lifestone.use_radius:
        player.send(WeenieError(error=errors.MOVED_TOO_FAR))
        return
    player.character.sanctuary = player.body.pose
    player.send_chat("The stone hums under your hand. You will return here.", ChatType.MAGIC)
    change_vital(world, player, VitalId.STAMINA, -(player.character.sheet.current[VitalId.STAMINA] // 2))


class Portal(Entity):
    def __init__(self, guid: int, name: str, pose: Pose, destination: Pose) -> None:
        game = fixture(name, ItemType.PORTAL, DescriptionFlag.PORTAL, radar_color=_PURPLE)
        state = _GLOWING | PhysicsState.ETHEREAL | PhysicsState.REPORT_COLLISIONS
        super().__init__(guid, game, Model.PORTAL, pose, state)
        self.destination = destination


@activate.register
@touch.register
def _travel(portal: Portal, world: World, player: Player) -> None:
    if not player.is_teleporting:
        # ACE ends the approach when the portal goes out of sight. A scene's portal may lead too near for that.
        interrupt(world, player)
        player.send(WeenieError(error=errors.TELEPORTED))
        teleport(world, player, portal.destination)


class Altar(Entity):
    def __init__(self, guid: int, pose: Pose) -> None:
        super().__init__(guid, fixture("Altar", ItemType.MISC, use_radius=2.0), Model.ALTAR, pose, _GLOWING)


@activate.register
def _offer_rest(altar: Altar, world: World, player: Player) -> None:
    def answer(is_yes: bool) -> None:
        if is_yes:
            restore_vitals(world, player)
        player.send_chat("You rise refreshed." if is_yes else "You step back from the altar.")

    ask(world, player, "Rest at the altar, and restore your health, stamina and mana?", answer)
