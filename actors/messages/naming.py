"""The names that players see. A server sends an item's material and plural apart from its name."""

import re
from functools import cache

from protocol import properties
from protocol.messages.objects import GameDescription
from protocol.players import plain_name


def display_name(game: GameDescription, count: int = 1) -> str:
    """Returns the name with its material in front, and in the plural unless `count` is 1."""
    name = game.name if count == 1 else game.plural_name or _plural(game.name)
    material = _material_name(game.material) if game.material else ""
    if not material or game.name == material:
        return name
    return " ".join((material, *re.sub(rf"\b{material}\b", "", name, count=1).split()))


def is_called(game: GameDescription, name: str) -> bool:
    """Whether this is its name, with or without its material, and if it stacks, in the singular or the plural."""
    names = [game.name, display_name(game)] if game.material else [game.name]
    if game.max_stack_size or game.stack_size:
        names += [game.plural_name or _plural(game.name), display_name(game, 2)]
    return plain_name(name) in map(plain_name, names)


def _plural(name: str) -> str:
    return name + ("es" if name.endswith(("s", "x", "z", "ch", "sh")) else "s")


@cache
def _material_name(material: int) -> str:
    return next((each.name.replace("_", " ").title() for each in properties.Material if each == material), "")
