"""The sounds of the land, which the Region gives for each type of terrain and scenery."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np

from physics.coordinates import CELL_SIZE, LAST_LANDBLOCK
from resources.library import Library
from resources.world.landblocks import land_of
from ui.scene.assets.geometry import Floats

_NEAR, _FAR = 20.0, 120.0
"""Land counts in full within the first of these distances in metres, and not at all beyond the second."""
_SHORTEST_INTERVAL = 0.25
_STEPS = range(-int(_FAR // CELL_SIZE), int(_FAR // CELL_SIZE) + 1)
_Spot = tuple[int, int]
"""A terrain vertex, by how many steps east and north it is."""


class AmbientCue(NamedTuple):
    table: int
    sound: int
    volume: float
    offset: Floats
    """Where it is from the listener."""


class AmbientSounds:
    """A sound with no chance is continuous: it repeats, as loud as its land's share. Others come now and then."""

    def __init__(self, dice: Random) -> None:
        self._dice = dice
        self._waits: dict[tuple[int, int], float] = {}
        """The seconds until each sound is next due, by its ambience and its number there."""

    def advance(self, library: Library, listener: Floats, seconds: float) -> Iterator[AmbientCue]:
        around = _survey(library, (round(listener[0] / CELL_SIZE), round(listener[1] / CELL_SIZE)))
        total, dice = sum(sum(weights.values()) for weights in around.values()), self._dice
        self._waits = {key: wait for key, wait in self._waits.items() if key[0] in around}
        for index, weights in around.items():
            (table, sounds), share = library.region.ambiences[index], sum(weights.values()) / total
            for number, each in enumerate(sounds):
                interval = dice.uniform(each.min_rate, each.max_rate) if each.chance else each.min_rate
                wait = self._waits.get((index, number), interval if each.chance else seconds) - seconds
                self._waits[index, number] = wait if wait > 0 else wait + max(_SHORTEST_INTERVAL, interval)
                if wait > 0:
                    continue
                if not each.chance:
                    yield AmbientCue(table, each.sound, each.volume * share, np.zeros(3))
                elif dice.random() < each.chance * share:
                    east, north = dice.choices(list(weights), list(weights.values()))[0]
                    steps = np.array([east + dice.uniform(-0.4, 0.4), north + dice.uniform(-0.4, 0.4), 0])
                    yield AmbientCue(table, each.sound, each.volume, steps * CELL_SIZE)


@lru_cache(4)
def _survey(library: Library, middle: _Spot) -> dict[int, dict[_Spot, float]]:
    """Returns, for each ambience, the vertices around `middle` that have it, and how much each counts."""
    found: defaultdict[int, dict[_Spot, float]] = defaultdict(dict)
    for east, north in product(_STEPS, _STEPS):
        distance = max(math.hypot(east, north) * CELL_SIZE, _NEAR)
        if distance <= _FAR and (index := _ambience_at(library, middle[0] + east, middle[1] + north)) is not None:
            found[index][east, north] = (_NEAR / distance) ** 2
    return dict(found)


def _ambience_at(library: Library, east: int, north: int) -> int | None:
    (column, x), (row, y), region = divmod(east, 8), divmod(north, 8), library.region
    is_on_map = 0 <= column <= LAST_LANDBLOCK and 0 <= row <= LAST_LANDBLOCK
    if not (land := land_of(library, column << 8 | row) if is_on_map else None):
        return None
    try:
        scene_type = region.terrain.types[land.terrain_types[x, y]].scene_types[land.scenery_slots[x, y]]
        index = region.scene_types[scene_type].ambience
    except IndexError:
        return None
    return index if 0 <= index < len(region.ambiences) else None
