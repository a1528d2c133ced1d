"""Looking at the world: the base of what a live client and a view of a capture share."""

import linecache
import math
from collections.abc import Callable
from functools import partial
from operator import methodcaller
from typing import SupportsInt, TypeVar

from actors.messages.character import LifeChanged
from actors.messages.entity import Entity, Kind
from actors.messages.entity_table import EntityTable
from actors.messages.movement import Frame
from actors.messages.naming import is_called
from actors.messages.session import Phase, PhaseChanged
from actors.messages.world import EntityChanged, EntityRemoved, PlayerKnown
from actors.runtime.actor import handles
from app.client.arguments import checking_arguments
from app.client.spelling import did_you_mean
from app.failures import AcdreamError, BadInputError
from physics.coordinates import Pose
from protocol.players import plain_name

T = TypeVar("T")

DEFAULT_TIMEOUT = 30.0

__tracebackhide__ = methodcaller("errisinstance", (AcdreamError, TimeoutError))
"""Hides this module's frames from pytest's report when the error is a game failure or a timeout."""


def guid_of(entity: Entity | int) -> int:
    return int(entity) if isinstance(entity, SupportsInt) else entity.guid


def _unmet(condition: Callable[[], object]) -> str:
    """Returns the start of a sentence that names a condition and the line where it was written."""
    code = getattr(getattr(condition, "func", condition), "__code__", None)
    if code is None:
        return f"The condition {condition!r} was not met"
    source = linecache.getline(code.co_filename, code.co_firstlineno).strip()
    name = source if "lambda" in source else code.co_name
    return f"The condition at {code.co_filename}:{code.co_firstlineno} (`{name}`) was not met"


@checking_arguments
class WorldQueries:
    """The latest state that the actors have published, which its `@handles` methods receive.

    It and its subclasses hold only immutable values, so a shallow copy stays as it was.
    """

    def __init__(self) -> None:
        self._entities = EntityTable()
        self._player: int | None = None
        self._phase = Phase.CONNECTING
        self._frame: Frame | None = None
        self._alive = True

    @property
    def guid(self) -> int:
        """Our character's guid."""
        return self._player or 0

    @property
    def name(self) -> str:
        if self._player not in self._entities:
            raise LookupError("The character is not in the world.")
        return self.entity(self.guid).name

    @property
    def phase(self) -> Phase:
        return self._phase

    @property
    def entities(self) -> tuple[Entity, ...]:
        return tuple(self._entities.values())

    @property
    def pose(self) -> Pose:
        """Our character's pose, in world coordinates."""
        pose = self.pose_of(self.guid)
        if pose is None:
            raise LookupError("The character is not in the world.")
        return pose

    def pose_of(self, guid: Entity | int) -> Pose | None:
        """Returns an entity's pose, or None if it is carried or unknown."""
        return self._frame.pose(guid_of(guid)) if self._frame else None

    def distance_to(self, entity: Entity | int) -> float:
        """Returns the metres between our origin and the entity's: infinite when either is not in the landscape."""
        distance = self._frame.distance(self.guid, guid_of(entity)) if self._frame else None
        return math.inf if distance is None else distance

    def entity(self, guid: Entity | int) -> Entity:
        """Returns the entity as it is now. Entities are immutable, so one that you hold does not change."""
        guid = guid_of(guid)
        try:
            return self._entities[guid]
        except KeyError:
            raise LookupError(f"No entity 0x{guid:08X} is known.") from None

    def query(
        self,
        name: str | None = None,
        *,
        kind: Kind | str | None = None,
        class_id: int | None = None,
        within: float | None = None,
    ) -> tuple[Entity, ...]:
        """Returns the other entities in the landscape that match, nearest first.

        A name matches whole, in any case, with or without its material.
        """
        if kind and kind not in list(Kind):
            raise BadInputError(f"{kind!r} is not one of the kinds: {', '.join(Kind)}.")
        kind, name = kind and Kind(kind), name and plain_name(name)
        distances = self._frame.distances(self.guid) if self._frame else {}
        fitting = [
            (distance, each.guid, each)
            for each in self.entities
            if (distance := distances.get(each.guid)) is not None
            and (within is None or distance <= within)
            and (kind is None or kind == each.kind)
            and (class_id is None or class_id == each.game.class_id)
            and (name is None or is_called(each.game, name))
            # Only a name can mean ourselves: a search for players wants the others.
            and (bool(name) if each.guid == self._player else not each.hidden)
        ]
        return tuple(each for _, _, each in sorted(fitting))

    async def find(
        self,
        name: str | None = None,
        *,
        kind: Kind | str | None = None,
        class_id: int | None = None,
        within: float | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Entity:
        """Returns the nearest entity that `query` gives, waiting until there is one."""

        def nearest() -> Entity | None:
            return next(iter(self.query(name, kind=kind, class_id=class_id, within=within)), None)

        try:
            return await self._wait(nearest, timeout, f"Nothing {f'called {name!r}' if name else 'that fits'} was seen")
        except TimeoutError as late:
            raise TimeoutError(f"{late}{self._why_unseen(name) if name else ''}") from None

    async def wait_until(self, condition: Callable[[], T | None], *, timeout: float | None = DEFAULT_TIMEOUT) -> T:
        """Returns the condition's first true value. It is tried whenever the world, a pose or the chat changes."""
        return await self._wait(condition, timeout, partial(_unmet, condition))

    async def _wait(self, condition: Callable[[], T | None], timeout: float | None, what: str | Callable[[], str]) -> T:
        """Returns the condition's first true value, or raises a `TimeoutError` whose sentence starts with `what`."""
        raise NotImplementedError

    def _now(self) -> float:
        """Returns the time on the actors' clock."""
        raise NotImplementedError

    def _why_unseen(self, name: str) -> str:
        if others := self.query(name):
            return f" The nearest of that name is {others[0]!r}, {self.distance_to(others[0]):.0f} m away."
        if any(each.carried and is_called(each.game, name) for each in self.entities):
            return " One is carried or in a container, where `find` does not look: see `me.carried` and `me.contents`."
        return did_you_mean(name, (each.name for each in self.query()))

    @handles
    def _on_table_changed(self, changed: EntityChanged | EntityRemoved) -> None:
        self._entities = changed.entities

    @handles
    def _on_player_known(self, known: PlayerKnown) -> None:
        self._player = known.guid

    @handles
    def _on_phase_changed(self, changed: PhaseChanged) -> None:
        self._phase = changed.phase

    @handles
    def _on_frame(self, frame: Frame) -> None:
        self._frame = frame

    @handles
    def _on_life_changed(self, changed: LifeChanged) -> None:
        self._alive = changed.alive
