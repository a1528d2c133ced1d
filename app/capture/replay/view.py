"""A read-only view of the world at one moment of a capture, and the actor from which views are taken."""

import copy
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from pydantic import BaseModel

from actors.items.examining import describe
from actors.messages.appraisals import Appraisal
from actors.messages.entity import Entity
from actors.messages.vendors import Ware
from actors.movement import STEP
from actors.playback import ActorFactory
from actors.runtime.actor import Actor, handlers_of, handles
from actors.runtime.bus import Bus
from actors.runtime.runner import OnDemand
from app.client import Client
from app.client.arguments import checking_arguments
from app.client.chat import ChatQueries
from app.client.combat import CombatQueries
from app.client.items import ItemsQueries
from app.client.reading import ReadingQueries
from app.client.social import SocialQueries
from app.client.trade import TradeQueries
from app.client.world import guid_of
from app.game_data import GameDataChoice
from app.wiring import game_actors
from protocol.messages.appraisal import IdentifyObjectResponse
from protocol.messages.objects import GameDescription

T = TypeVar("T")

SETTLING = 2 * STEP
"""Long enough for a step to finish, so that a frame shows the messages of that very moment."""

_INSTEAD = {
    "examine": " `appraisal_of` gives an appraisal that the capture saw.",
    "read": " `readings` gives what the capture had shown.",
    "events": " `acdream.read_capture` gives a capture's messages.",
}


class _Appraised(NamedTuple):
    game: GameDescription | None
    """None if the capture began after the object was described."""
    reply: IdentifyObjectResponse


class _Appraisals(dict[int, dict[int, _Appraised]]):
    """Every appraisal played so far, by guid and then by its place among them all.

    A connection's views and checkpoints share one, since playing again only writes the same entries.
    """

    shared_by_copies = True


@checking_arguments
class CaptureView(ChatQueries, ReadingQueries, ItemsQueries, CombatQueries, TradeQueries, SocialQueries):
    """The world at one moment of a capture. It has the names by which a `Client` looks, and never changes."""

    def __init__(self) -> None:
        super().__init__()
        self._time = 0.0
        self._appraisals = _Appraisals()
        self._appraisals_seen = 0

    def __repr__(self) -> str:
        who = f" as {self.name!r}" if self.guid in self._entities else ""
        return f"<view of a capture at {self.time:.3f} s{who}, with {len(self.entities):,} entities>"

    if not TYPE_CHECKING:  # Or a type checker would accept any name.

        def __getattr__(self, name: str) -> object:
            if name.startswith("_") or not hasattr(Client, name):
                raise AttributeError(f"'CaptureView' object has no attribute {name!r}", name=name, obj=self)
            problem = f"`{name}` needs a live character, and this is a read-only view of a capture."
            raise AttributeError(problem + _INSTEAD.get(name, ""))

    @property
    def time(self) -> float:
        """Seconds since the file's first packet."""
        return self._time

    def appraisal_of(self, thing: Entity | Ware | int) -> Appraisal | None:
        """Returns the latest appraisal that the capture had seen of an entity or a ware, even one that has gone."""
        guid = thing.guid if isinstance(thing, Ware) else guid_of(thing)
        found = self._appraisals.get(guid, {})
        latest = max((place for place in found if place < self._appraisals_seen), default=None)
        if latest is None:
            return None
        game, reply = found[latest]
        now = thing.game if isinstance(thing, Entity | Ware) else self._description_of(guid)
        if game and now and game.class_id not in (0, now.class_id):  # Servers reuse guids. A placeholder's class is 0.
            return None
        return describe(game or now or GameDescription(name=f"Unknown 0x{guid:08X}", class_id=0, item_type=0), reply)

    def _description_of(self, guid: int) -> GameDescription | None:
        wares = (ware for ware in self.vendor.stock if ware.guid == guid) if self.vendor else iter(())
        thing = self._entities.get(guid) or next(wares, None)
        return thing.game if thing else None

    def _now(self) -> float:
        return self._time

    async def _wait(self, condition: Callable[[], T | None], timeout: float | None, what: str | Callable[[], str]) -> T:
        """Tries the condition once, since nothing will change."""
        if value := condition():
            return value
        raise TimeoutError(f"{what() if callable(what) else what} at {self.time:.1f} s of the capture.")

    @handles
    def _on_appraisal(self, reply: IdentifyObjectResponse) -> None:
        if reply.success or reply.flags:  # Otherwise the server could not find it.
            appraised = _Appraised(self._description_of(reply.guid), reply)
            self._appraisals.setdefault(reply.guid, {})[self._appraisals_seen] = appraised
            self._appraisals_seen += 1


class Spectator(Actor):
    """Follows a replay as a script's client follows a connection. It is restored with the other actors."""

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._latest = CaptureView()
        self._view_handlers = handlers_of(self._latest)
        self.listen(*self._view_handlers)

    def handle(self, message: BaseModel) -> None:
        for handler in self._view_handlers[type(message)]:
            handler(self._latest, message)

    def view(self, time: float) -> CaptureView:
        view = copy.copy(self._latest)
        view._time = time
        return view


def watching_actors(game_data: GameDataChoice, *, has_window: bool = True) -> ActorFactory:
    """Returns the factory of a replay's actors. Without a window, it leaves out those that only serve one."""

    def make(bus: Bus, clock: Callable[[], float]) -> list[Actor]:
        actors = game_actors(bus, None, game_data, clock)
        return [*(actor for actor in actors if has_window or not isinstance(actor, OnDemand)), Spectator(bus)]

    return make
