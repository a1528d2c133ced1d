"""The methods that build a scene. Each puts one thing into the sandbox's world and returns its guid."""

from collections.abc import Iterable, Mapping

from app.failures import BadInputError
from app.sandbox.api.controls import Controls
from app.sandbox.features.combat.monsters import spawn
from app.sandbox.features.doors import Door
from app.sandbox.features.fixtures import Portal
from app.sandbox.features.items.inventory import receive, why_not_carry
from app.sandbox.features.items.vendors import Vendor
from app.sandbox.features.npcs import Npc
from app.sandbox.features.population import RAT
from app.sandbox.model.catalog import ITEM_TEMPLATES, ItemCounts, ItemTemplate
from app.sandbox.model.container import SLOTS, Chest
from app.sandbox.model.entity import Entity, class_id_for
from app.sandbox.model.item import Item, make_stacks
from app.sandbox.model.places import Location, resolve
from app.sandbox.village.looks import look_of
from physics.coordinates import Pose

Contents = Iterable[str] | Mapping[str, int]
"""Names of items, or how many of each."""

_FACING_SOUTH = 180.0


def _template(name: str) -> ItemTemplate:
    """Returns the item template with that name, or a plain one if the name is unknown."""
    plain_item = ItemTemplate(name, class_id_for(name), value=10, burden=10)
    return next((each for each in ITEM_TEMPLATES if each.name.casefold() == name.casefold()), plain_item)


def _goods(contents: Contents) -> ItemCounts:
    names = [contents] if isinstance(contents, str) else contents
    counts = names.items() if isinstance(names, Mapping) else ((name, 1) for name in names)
    goods = tuple((_template(name), count) for name, count in counts)
    if any(count < 1 for _, count in goods):
        raise BadInputError(f"There has to be at least one of each item: {contents}.")
    if sum(-(-count // template.max_stack) for template, count in goods) > SLOTS:
        raise BadInputError(f"That is more than {SLOTS} stacks of items.")
    return goods


class Scene(Controls):
    """Adds things to the world. Unless `at` gives a heading they face south, towards the spawn point."""

    def add_door(self, name: str = "Door", *, at: Location, locked: bool = False) -> int:
        return self._add(Door(next(self._world.fixed_guids), name, self._pose(at), locked=locked))

    def add_item(self, name: str, *, at: Location, count: int = 1) -> int:
        template = _template(name)
        if not 1 <= count <= template.max_stack:
            raise BadInputError(f"A stack of {name} holds from 1 to {template.max_stack}, not {count}.")
        return self._add(Item(next(self._world.dynamic_guids), template, count, self._pose(at)))

    def add_npc(self, name: str, *, at: Location, says: str = "Hello, {name}.", accepts: Contents = ()) -> int:
        accepted = tuple(template for template, _ in _goods(accepts))
        return self._add(Npc(next(self._world.fixed_guids), name, self._pose(at), says, look_of(name), accepted))

    def add_vendor(self, name: str = "Shopkeeper", *, at: Location, sells: Contents = ()) -> int:
        return self._add(Vendor(self._world, name, self._pose(at), tuple(template for template, _ in _goods(sells))))

    def add_chest(self, name: str = "Chest", *, at: Location, holds: Contents = (), locked: bool = False) -> int:
        pose, goods, world = self._pose(at), _goods(holds), self._world
        return self._add(Chest(next(world.fixed_guids), name, pose, goods, world.dynamic_guids, locked=locked))

    def add_portal(self, name: str = "Portal", *, at: Location, to: Location) -> int:
        return self._add(Portal(next(self._world.fixed_guids), name, self._pose(at), resolve(self._world, to)))

    def add_monster(
        self,
        name: str = RAT.name,
        *,
        at: Location,
        health: int = RAT.health,
        damage: int = RAT.damage,
        experience: int = RAT.experience,
        loot: Contents = (),
        respawns: bool = False,
    ) -> int:
        """Adds a monster. With `damage=0` it never fights back."""
        if health < 1 or min(damage, experience) < 0:
            raise BadInputError("A monster needs health of 1 or more, and damage and experience of 0 or more.")
        template = RAT._replace(name=name, health=health, damage=damage, experience=experience, loot=_goods(loot))
        with self._editing_world() as world:
            return spawn(world, template, self._pose(at), respawns=respawns).guid

    def give(self, character: str, name: str, count: int = 1) -> int:
        """Puts new items into a character's packs. If they take several stacks, the guid is the first's."""
        player, goods = self._player(character), _goods({name: count})
        if why_not_carry(player, goods):
            raise BadInputError(f"{character} cannot carry {count} more of {name}.")
        with self._editing_world() as world:
            items = make_stacks(world.dynamic_guids, goods)
            for item in items:
                receive(player, item)
        return items[0].guid

    def _pose(self, at: Location) -> Pose:
        return resolve(self._world, at, _FACING_SOUTH)

    def _add(self, entity: Entity) -> int:
        with self._editing_world() as world:
            world.add(entity)
        return entity.guid
