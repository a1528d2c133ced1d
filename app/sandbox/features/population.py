"""Populates the village and its dungeon, and sets what a new character starts with."""

from app.sandbox import village
from app.sandbox.features import doors
from app.sandbox.features.combat.monsters import MonsterTemplate, spawn
from app.sandbox.features.fixtures import Altar, Lifestone, Portal, Sign
from app.sandbox.features.items.vendors import Vendor
from app.sandbox.features.npcs import Npc
from app.sandbox.features.reading import Signpost
from app.sandbox.features.use import on_picked_up
from app.sandbox.model import catalog
from app.sandbox.model.container import Chest
from app.sandbox.model.item import Item
from app.sandbox.model.places import pose_at
from app.sandbox.model.world import World
from app.sandbox.village import Model, Places, looks

TAPER_RETURNS_AFTER = 30.0
STARTING_ITEMS = ((catalog.PYREAL, 500), (catalog.WAND, 1))
STARTING_EXPERIENCE = 900
RAT = MonsterTemplate("Cave Rat", Model.RAT, 18, 3, 400, loot=((catalog.GEM, 1), (catalog.PYREAL, 15)))
SKELETON = MonsterTemplate("Skeleton", Model.MONSTER, 40, 8, 1500, 4, ((catalog.DAGGER, 1), (catalog.KEY, 1)))
_DIRECTIONS = """Welcome to the village.

North: the inn.
East: the shopkeeper and the life stone.
South-west: the portal to the caves.

Take the guide that lies here, and use it to read more."""
_FOOD = ((catalog.APPLE, 3), (catalog.POTION, 1))
_TREASURE = ((catalog.GEM, 2), (catalog.PYREAL, 200))
_WARES = tuple(each for each in catalog.ITEM_TEMPLATES if each not in (catalog.PYREAL, catalog.GEM, catalog.TAPER))


class Taper(Item):
    """The taper that lies near the spawn point, and is replaced after it is picked up."""

    def __init__(self, guid: int) -> None:
        super().__init__(guid, catalog.TAPER, pose=pose_at(village.TAPER))
        self.is_untouched = True


@on_picked_up.register
def _replace_later(taper: Taper, world: World) -> None:
    if taper.is_untouched:
        taper.is_untouched = False
        world.clock.after(TAPER_RETURNS_AFTER, lambda: _lay_taper(world))


def _lay_taper(world: World) -> None:
    if not any(taper.is_untouched for taper in world.entities_of(Taper)):
        world.add(Taper(next(world.dynamic_guids)))


def build(world: World) -> None:
    guid = world.fixed_guids.__next__
    welcome = "Welcome, {name}. Never mind the door: it shuts by itself."
    for entity in (
        doors.Door(guid(), "Door", pose_at(village.INN_DOOR)),
        doors.Door(guid(), "Locked Door", pose_at(village.LOCKED_DOOR), locked=True),
        Npc(guid(), "Tirenia", pose_at(Places.INNKEEPER), welcome, looks.INNKEEPER, (catalog.TAPER, catalog.APPLE)),
        Sign(guid(), "Inn Sign", pose_at(village.INN_SIGN), "Beds, broth and gossip. Ask for Tirenia."),
        Lifestone(guid(), pose_at(village.LIFESTONE)),
        Portal(guid(), "Portal", pose_at(village.PORTAL), pose_at(Places.DUNGEON_ARRIVAL)),
        Vendor(world, "Shopkeeper", pose_at(village.VENDOR), _WARES),
        Altar(guid(), pose_at(village.ALTAR)),
        Chest(guid(), "Chest", pose_at(village.CHEST), _FOOD, world.dynamic_guids),
        Portal(guid(), "Portal to the Village", pose_at(Places.RETURN_PORTAL), pose_at(village.PORTAL_EXIT)),
        doors.Door(guid(), "Vault Door", pose_at(Places.DUNGEON_DOOR), model=village.Model.FADING_DOOR),
        Chest(guid(), "Vault Chest", pose_at(Places.CHEST), _TREASURE, world.dynamic_guids, locked=True),
        Signpost(guid(), "Signpost", pose_at(village.SIGNPOST), _DIRECTIONS),
        Item(guid(), catalog.GUIDE, pose=pose_at(village.GUIDE)),
    ):
        world.add(entity)
    _lay_taper(world)
    first, *others = map(pose_at, Places.MONSTERS)
    spawn(world, RAT, first)
    for home in others:
        spawn(world, SKELETON, home)
    world.starting_items, world.starting_experience = STARTING_ITEMS, STARTING_EXPERIENCE


def reset(world: World) -> None:
    """Shuts the doors, clears away dropped tapers and lays a new one. Packs stay as they are."""
    for door in world.entities_of(doors.Door):
        doors.reset(world, door)
    for taper in world.entities_of(Taper):
        if not taper.is_untouched:
            world.remove(taper)
    _lay_taper(world)
