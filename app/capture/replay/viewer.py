"""What the person watching has chosen. It belongs to no moment of the capture, so it is carried over each seek."""

from pydantic import BaseModel

from actors.messages.inspector import Inspected
from actors.messages.interaction import Select
from actors.messages.probes import SwitchProbe
from actors.playback import ReplayRunner
from actors.runtime.bus import Bus


class Viewer:
    def __init__(self) -> None:
        self._inspected: int | None = None
        """Unlike the selection it outlasts its entity, so seeking back to that selects it again."""
        self._switches: dict[str, SwitchProbe] = {}
        self._waiting: list[BaseModel] = []

    def pass_in(self, message: BaseModel, runner: ReplayRunner | None) -> None:
        """Between two theatres, it waits for the next."""
        if isinstance(message, SwitchProbe):
            self._switches[message.name] = message
        if runner is None:
            self._waiting.append(message)
        elif not runner.is_saying(message):
            runner.tell(message)

    def note(self, inspected: Inspected) -> None:
        self._inspected = inspected.guid

    def take_seat(self, runner: ReplayRunner, bus: Bus) -> None:
        runner.tell(Select(guid=self._inspected))
        runner.open_to(bus)
        waiting, self._waiting = self._waiting, []
        for message in (*self._switches.values(), *waiting):
            runner.tell(message)
