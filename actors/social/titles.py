"""Titles: those that our character has earned, and the one that it shows."""

from collections.abc import Iterator

from actors.messages.social import ShowTitle, TitlesChanged
from actors.requests.policy import Steps, request_steps
from actors.requests.sources import StateSource
from actors.requests.task import RequestTask, not_sent
from actors.runtime.actor import handles
from actors.runtime.bus import Bus
from actors.social.steps import SOCIAL, confirm
from protocol.messages.character import CharacterTitle, SetTitle, UpdateTitle
from protocol.messages.login import LoggedOff, ServerReady


class Titles(StateSource):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._state = TitlesChanged()

    def current_state(self) -> Iterator[TitlesChanged]:
        yield self._state

    @handles
    def _update(self, message: CharacterTitle | UpdateTitle | ServerReady | LoggedOff) -> None:
        before = self._state
        match message:
            case CharacterTitle():
                self._state = TitlesChanged(titles=tuple(sorted(set(message.titles))), shown=message.current or None)
            case UpdateTitle():
                titles = tuple(sorted({*before.titles, message.title}))
                self._state = TitlesChanged(titles=titles, shown=message.title if message.shown else before.shown)
            case _:
                self._state = TitlesChanged()
        if self._state != before:
            self.emit(self._state)


@request_steps(SOCIAL)
def _show(request: ShowTitle, task: RequestTask) -> Steps[None]:
    if request.title not in task.world.titles.titles:  # ACE would grant it.
        raise not_sent("You have not earned that title.")
    yield from confirm(task, SetTitle(title=request.title), lambda: task.world.titles.shown == request.title)
