"""Effects: the latest effect scripts of each entity, so that those under way can be shown after a seek."""

from collections.abc import Iterator
from itertools import chain

from pydantic import BaseModel

from actors.messages.effects import ScriptPlayed
from actors.messages.world import EntityChanged, EntityRemoved
from actors.runtime.actor import handles
from actors.runtime.bus import Bus
from actors.runtime.runner import OnDemand
from protocol import names
from protocol.messages.animation import PlayScriptId
from protocol.messages.objects import Script

KEPT_SCRIPTS, KEPT_ENTITIES = 8, 512


class Effects(OnDemand):
    serves = ScriptPlayed

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._played: dict[int, tuple[ScriptPlayed, ...]] = {}
        """By guid, with the most recent last."""
        self._hidden: set[int] = set()

    def current_state(self) -> Iterator[BaseModel]:
        return chain(*self._played.values())

    @handles
    def _play_effect(self, message: Script) -> None:
        self._play(ScriptPlayed(guid=message.guid, time=self.now, effect=message.script, intensity=message.speed))

    @handles
    def _play_script(self, message: PlayScriptId) -> None:
        self._play(ScriptPlayed(guid=message.guid, time=self.now, script=message.script_id))

    @handles
    def _play_hiding(self, changed: EntityChanged) -> None:
        """The server sends the script that fades a body out, but leaves the one that brings it back to the client."""
        guid, hidden = changed.entity.guid, changed.entity.hidden
        if hidden != (guid in self._hidden):
            self._hidden ^= {guid}
            effect = names.PlayScript.HIDDEN if hidden else names.PlayScript.UNHIDE
            self._play(ScriptPlayed(guid=guid, time=self.now, effect=effect))

    @handles
    def _forget(self, removed: EntityRemoved) -> None:
        self._played.pop(removed.guid, None)
        self._hidden.discard(removed.guid)

    def _play(self, played: ScriptPlayed) -> None:
        self._played[played.guid] = (*self._played.pop(played.guid, ()), played)[-KEPT_SCRIPTS:]
        if len(self._played) > KEPT_ENTITIES:
            del self._played[next(iter(self._played))]
        self.emit(played)
