"""The viewer's selection and probe switches, which are carried over each seek."""

from pydantic import BaseModel

from actors.messages.inspector import Inspected
from actors.messages.interaction import Select
from actors.messages.probes import SwitchProbe
from actors.playback import ReplayRunner
from actors.runtime.bus import Bus


class Viewer:
    def __init__(self, inspected: int | None = None) -> None:
        self._inspected = inspected
        """The inspected guid. It outlasts its entity, so seeking back to the entity selects it again."""
        self._switches: dict[str, SwitchProbe] = {}
        self._waiting: list[BaseModel] = []

    def forward(self, message: BaseModel, runner: ReplayRunner | None) -> None:
        """Passes a message from the window to the runner. Between two runners, it is queued for the next."""
        if isinstance(message, SwitchProbe):
            self._switches[message.name] = message
        if runner is None:
            self._waiting.append(message)
        elif not runner.is_forwarding(message):
            runner.post(message)

    def note(self, inspected: Inspected) -> None:
        self._inspected = inspected.guid

    def attach(self, runner: ReplayRunner, bus: Bus) -> None:
        runner.post(Select(guid=self._inspected))
        runner.attach(bus)
        waiting, self._waiting = self._waiting, []
        for message in (*self._switches.values(), *waiting):
            runner.post(message)
