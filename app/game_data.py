"""Decides which game data a connection uses."""

from pathlib import Path

from actors.actor import Actor, handles
from actors.bus import Bus
from actors.messages.world import SceneryKnown
from protocol.messages.login import ServerName
from resources.village import SERVER_NAME, village


class GameDataFinder(Actor):
    """Knows the sandbox by its name, wherever it runs, and supplies the village."""

    def __init__(self, bus: Bus, dat_dir: Path | None) -> None:
        super().__init__(bus)
        self._dat_dir = dat_dir
        self._supplied = False

    @handles
    def _recognise(self, server: ServerName) -> None:
        if server.name == SERVER_NAME and not self._supplied:
            self._supplied = True
            self.emit(SceneryKnown(scenery=village()))
