"""Which actors make a client. A new feature adds its line here."""

import asyncio
import os
from collections.abc import Callable

from actors import combat, items, social
from actors.actions.explainer import Explainer
from actors.character import Character
from actors.chat import Chat
from actors.effects import Effects
from actors.inspector.inspector import Inspector
from actors.movement import MovementController, navigator  # noqa: F401  It registers its request.
from actors.outbound import Heartbeat, Outbound
from actors.picker import Picker
from actors.probes import Probes
from actors.reading import Reader
from actors.requests.engine import Requests
from actors.runtime.actor import Actor
from actors.runtime.bus import Bus
from actors.world.world_state import WorldState
from app.game_data import NO_GAME_DATA, GameDataChoice, GameDataFinder


def game_actors(
    bus: Bus,
    heartbeat: Heartbeat | None,
    game_data: GameDataChoice = NO_GAME_DATA,
    clock: Callable[[], float] | None = None,
) -> list[Actor]:
    """Returns every actor except the source of messages. With no heartbeat, the client only watches."""
    return [
        Probes(bus, os.environ, clock or asyncio.get_running_loop().time),
        GameDataFinder(bus, game_data, spectating=heartbeat is None),
        WorldState(bus),
        Character(bus),
        MovementController(bus, spectating=heartbeat is None),
        *([Outbound(bus, heartbeat)] if heartbeat else []),
        Picker(bus),
        Effects(bus),
        Requests(bus),
        Chat(bus),
        Reader(bus),
        *(actor(bus) for feature in (items, combat, social) for actor in feature.ACTORS),
        Inspector(bus),
        Explainer(bus),
    ]


def viewer_actors(bus: Bus, game_data: GameDataChoice) -> list[Actor]:
    """Returns the actors that walk and inspect game data, without any that talk to a server."""
    probes = Probes(bus, os.environ, asyncio.get_running_loop().time)
    return [
        probes,
        GameDataFinder(bus, game_data),
        WorldState(bus),
        MovementController(bus),
        Picker(bus),
        Inspector(bus),
    ]
