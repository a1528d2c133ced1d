"""The things that stand in the village, and what each does when it is used."""

import itertools
from typing import Any

from app.sandbox import doors, sounds
from app.sandbox.approach import interrupt, turn_to
from app.sandbox.entity import USABLE_NEARBY, Entity
from app.sandbox.items import ITEM_STATE, taken
from app.sandbox.player import Player
from app.sandbox.teleport import teleport
from app.sandbox.use import activate, touch
from app.sandbox.world import World
from physics.coordinates import Pose, outdoor_pose
from protocol.enums import ChatType, DescriptionFlag, ItemType, PhysicsState
from protocol.messages.chat import HearTell, SystemChat
from protocol.messages.objects import GameDescription, Sound
from resources import village
from resources.village import Model, Spot

FIRST_FIXED_GUID = 0x70000001 | village.LANDBLOCK << 12
TAPER_RETURNS_AFTER = 30.0
CREATURE_STATE = PhysicsState.GRAVITY | PhysicsState.REPORT_COLLISIONS
_YELLOW, _BLUE = 8, 1


def pose_at(spot: Spot) -> Pose:
    east, north, heading = spot
    return outdoor_pose(village.LANDBLOCK, east, north, village.GROUND, heading)


def _fixture(name: str, class_id: int, item_type: ItemType, flags: int = 0, **fields: Any) -> GameDescription:
    return GameDescription(
        name=name,
        class_id=class_id,
        item_type=item_type,
        description_flags=DescriptionFlag.STUCK | flags,
        usable=USABLE_NEARBY,
        **fields,
    )


class Innkeeper(Entity):
    def __init__(self, guid: int) -> None:
        game = _fixture("Tirenia", 0xF002, ItemType.CREATURE, use_radius=3.0, radar_color=_YELLOW)
        super().__init__(guid, game, Model.HUMAN, pose_at(village.INNKEEPER), CREATURE_STATE)


@activate.register
def _talk(innkeeper: Innkeeper, world: World, player: Player) -> None:
    text = f"Welcome, {player.name}. Never mind the door: it shuts by itself."
    tell = HearTell(text=text, sender_name=innkeeper.name, sender=innkeeper.guid, target=player.guid)
    turn_to(world, innkeeper, player, lambda: player.send(tell) if player in world else None)


class Sign(Entity):
    def __init__(self, guid: int) -> None:
        game = _fixture("Inn Sign", 0xF003, ItemType.MISC, use_radius=2.0)
        super().__init__(guid, game, Model.SIGN, pose_at(village.INN_SIGN), PhysicsState.GRAVITY)


@activate.register
def _read(sign: Sign, world: World, player: Player) -> None:
    player.send(SystemChat(text="The sign reads: Beds, broth and gossip. Ask for Tirenia."))


class Lifestone(Entity):
    def __init__(self, guid: int) -> None:
        game = _fixture(
            "Life Stone", 0xF004, ItemType.LIFESTONE, DescriptionFlag.LIFESTONE, use_radius=2.0, radar_color=_BLUE
        )
        state = PhysicsState.GRAVITY | PhysicsState.LIGHTING
        super().__init__(guid, game, Model.LIFESTONE, pose_at(village.LIFESTONE), state)


@activate.register
def _attune(lifestone: Lifestone, world: World, player: Player) -> None:
    world.broadcast(player, Sound(guid=player.guid, sound=sounds.LIFESTONE_ON))
    player.send(SystemChat(text="The stone hums under your hand.", chat_type=ChatType.MAGIC))


class Portal(Entity):
    def __init__(self, guid: int) -> None:
        game = _fixture("Portal", 0xF005, ItemType.PORTAL, DescriptionFlag.PORTAL)
        state = PhysicsState.GRAVITY | PhysicsState.LIGHTING | PhysicsState.ETHEREAL | PhysicsState.REPORT_COLLISIONS
        super().__init__(guid, game, Model.PORTAL, pose_at(village.PORTAL), state)


@activate.register
@touch.register
def _travel(portal: Portal, world: World, player: Player) -> None:
    if not player.is_teleporting:
        # A real portal leads out of sight of itself, which ends a wait for it. This one does not.
        interrupt(world, player)
        teleport(world, player, pose_at(village.PORTAL_EXIT))


class Taper(Entity):
    def __init__(self, guid: int) -> None:
        game = GameDescription(
            name="Prismatic Taper", class_id=0xF006, item_type=ItemType.SPELL_COMPONENT, value=22, burden=6
        )
        super().__init__(guid, game, Model.ITEM, pose_at(village.TAPER), ITEM_STATE)
        self.is_untouched = True


@taken.register
def _replace_later(taper: Taper, world: World) -> None:
    if taper.is_untouched:
        taper.is_untouched = False
        world.clock.after(TAPER_RETURNS_AFTER, lambda: _lay_taper(world))


def _lay_taper(world: World) -> None:
    if not any(taper.is_untouched for taper in world.every(Taper)):
        world.add(Taper(next(world.dynamic_guids)))


def build(world: World) -> None:
    guids = itertools.count(FIRST_FIXED_GUID)
    world.add(doors.Door(next(guids), "Door", pose_at(village.INN_DOOR)))
    world.add(doors.Door(next(guids), "Locked Door", pose_at(village.LOCKED_DOOR), locked=True))
    for kind in (Innkeeper, Sign, Lifestone, Portal):
        world.add(kind(next(guids)))
    _lay_taper(world)


def reset(world: World) -> None:
    """Shuts the doors, clears away dropped tapers and lays a new one. Packs stay as they are."""
    for door in world.every(doors.Door):
        doors.reset(world, door)
    for taper in world.every(Taper):
        if not taper.is_untouched:
            world.remove(taper)
    _lay_taper(world)
