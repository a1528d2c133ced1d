"""Compares what two sets of captures show of each class of object."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from app.capture.search.traits import Sighting

_MAX_VALUES = 8
_FIXED = ("game.item_type", "game.valid_locations", "game.combat_use", "game.usable", "weapon.skill")
"""The fields that even players, corpses and generated loot take from their class."""


class Verdict(StrEnum):
    SAME = "same"
    """Some value was seen on both sides."""
    DIFFERS = "differs"
    VARIES = "varies"
    """No value was seen on both sides, but the field differs by instance."""
    UNKNOWN = "unknown"
    """One side does not show it, as when it has no appraisal."""


class Comparison(NamedTuple):
    field: str
    verdict: Verdict
    a: list[str | None]
    """The values that the first side showed. None means that an object lacked the field."""
    b: list[str | None]


class ClassProfile:
    """The values that one class's objects have shown."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.is_unique = False
        self.descriptions = self.appraisals = 0
        self.fields: dict[tuple[bool, str], dict[str, None]] = {}
        """The values by whether the field is an appraisal's, and its name."""
        self._whole: Counter[bool] = Counter()
        self._whole_with: Counter[tuple[bool, str]] = Counter()

    def add(self, sighting: Sighting) -> None:
        self.is_unique |= sighting.is_unique
        self.descriptions += not sighting.is_appraisal
        self.appraisals += sighting.is_appraisal
        self._whole[sighting.is_appraisal] += sighting.is_whole
        for name, text in sighting.fields.items():
            values = self.fields.setdefault(key := (sighting.is_appraisal, name), {})
            self._whole_with[key] += sighting.is_whole
            if text is not None and len(values) < _MAX_VALUES:
                values[text] = None

    def values(self, key: tuple[bool, str]) -> list[str | None]:
        is_ever_absent = self._whole_with[key] < self._whole[key[0]]
        return [*self.fields.get(key, ()), *[None] * is_ever_absent]


def profiles_of(sightings: Iterable[Sighting]) -> dict[int, ClassProfile]:
    profiles: dict[int, ClassProfile] = {}
    for sighting in sightings:
        profiles.setdefault(sighting.wcid, ClassProfile(sighting.name)).add(sighting)
    return profiles


def compare(first: ClassProfile, second: ClassProfile) -> list[Comparison]:
    """Compares each field that either side has a value for: the game's, physics, the appraisal's, then appearance."""
    keys = [key for key in first.fields | second.fields if first.fields.get(key) or second.fields.get(key)]
    keys.sort(key=lambda key: (key[1].startswith("appearance"), key[0], key[1].split(".")[0].split("[")[0]))
    comparisons = []
    for key in keys:
        a, b = first.values(key), second.values(key)
        if not a or not b:
            verdict = Verdict.UNKNOWN
        elif set(a) & set(b):
            verdict = Verdict.SAME
        elif len(a) > 1 or len(b) > 1 or ((first.is_unique or second.is_unique) and key[1] not in _FIXED):
            verdict = Verdict.VARIES
        else:
            verdict = Verdict.DIFFERS
        comparisons.append(Comparison(key[1], verdict, a, b))
    return comparisons
