"""Which actors make a client. A new feature adds its line here."""

import asyncio
import os

from actors.actor import Actor, handles
from actors.bus import Bus
from actors.character import Character
from actors.chat import Chat
from actors.fellowship import Fellowship
from actors.interaction import Interaction
from actors.messages.world import SceneryKnown
from actors.movement import MovementController
from actors.outbound import Heartbeat, Outbound
from actors.picker import Picker
from actors.probes import Probes
from actors.world_state import WorldState
from protocol.messages.login import ServerName
from resources.village import SERVER_NAME, village


class GameData(Actor):
    """Knows the sandbox by its name, wherever it runs, and supplies the village."""

    _supplied = False

    @handles
    def _recognise(self, server: ServerName) -> None:
        if server.name == SERVER_NAME and not self._supplied:
            self._supplied = True
            self.emit(SceneryKnown(scenery=village()))


def game_actors(bus: Bus, heartbeat: Heartbeat | None) -> list[Actor]:
    """All but the source of messages. With no heartbeat, the client only watches."""
    return [
        Probes(bus, os.environ, asyncio.get_running_loop().time),
        GameData(bus),
        WorldState(bus),
        Character(bus),
        MovementController(bus, spectating=heartbeat is None),
        *([Outbound(bus, heartbeat)] if heartbeat else []),
        Picker(bus),
        Interaction(bus),
        Chat(bus),
        Fellowship(bus),
    ]
