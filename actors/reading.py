"""Reader: keeps what has been read, and fetches the pages that a book came without."""

import math
from collections.abc import Iterator

from actors.items.policy import IN_TURN
from actors.items.using import use
from actors.messages.entity import Entity
from actors.messages.reading import Read, Reading, ReadingsChanged
from actors.messages.requests import Outcome
from actors.messages.session import PhaseChanged, Send
from actors.requests.policy import Steps, request_steps
from actors.requests.task import NO_ANSWER, RequestError, RequestTask
from actors.runtime.actor import WorldReader, handles
from actors.runtime.bus import Bus
from protocol import properties
from protocol.enums import DescriptionFlag
from protocol.messages.appraisal import IdentifyObject, IdentifyObjectResponse
from protocol.messages.chat import PopupText
from protocol.messages.writing import BookDataResponse, BookPageData, BookPageDataResponse

KEPT_READINGS = 100
MAX_PAGES = 1000
_STILL_OPEN = 10.0
"""Seconds after its arrival within which a replay's seek finds a text still open."""


class Reader(WorldReader):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._readings: tuple[Reading, ...] = ()
        self._opened_at = -math.inf
        self._can_ask = False

    def current_state(self) -> Iterator[ReadingsChanged]:
        if self._readings:
            yield ReadingsChanged(readings=self._readings, is_new=self.now - self._opened_at < _STILL_OPEN)

    @handles
    def _open(self, reading: Reading) -> None:
        others = (each for each in self._readings if each.guid is None or each.guid != reading.guid)
        self._readings, self._opened_at = (*others, reading)[-KEPT_READINGS:], self.now
        self.emit(ReadingsChanged(readings=self._readings, is_new=True))

    @handles
    def _on_popup(self, popup: PopupText) -> None:
        self._open(Reading(pages=(popup.text,)))

    @handles
    def _on_book(self, book: BookDataResponse) -> None:
        """ACE sends every page's text at once. The original's servers sent each only when asked."""
        entity, pages = self.entities.get(book.book), book.pages[:MAX_PAGES]
        self._open(
            Reading(
                guid=book.book,
                title=entity.name.strip() if entity else "",
                pages=tuple(page.text for page in pages),
                authors=tuple(page.author_name.strip() for page in pages),
                inscription=book.inscription,
                scribe=book.scribe_name,
            )
        )
        for index, page in enumerate(pages):
            if page.text is None and self._can_ask:
                self.emit(Send(message=BookPageData(book=book.book, index=index)))

    @handles
    def _on_page(self, sent: BookPageDataResponse) -> None:
        def filled(book: Reading) -> Reading:
            pages = tuple(sent.page.text if index == sent.index else text for index, text in enumerate(book.pages))
            return book.model_copy(update={"pages": pages})

        self._readings = tuple(filled(each) if each.guid == sent.book else each for each in self._readings)
        self.emit(ReadingsChanged(readings=self._readings))

    @handles
    def _on_phase_changed(self, changed: PhaseChanged) -> None:
        self._can_ask = changed.phase.is_playing


@request_steps(IN_TURN._replace(receives=(*IN_TURN.receives, ReadingsChanged, IdentifyObjectResponse)))
def _read(request: Read, task: RequestTask) -> Steps[Reading]:
    thing = task.entity(request.guid)
    if not thing.flags & DescriptionFlag.BOOK:
        return (yield from _read_appraisal(task, thing))

    def latest() -> Reading | None:
        books = (book for changed in reversed(task.recorded(ReadingsChanged)) for book in changed.readings)
        return next((book for book in books if book.guid == thing.guid), None)

    yield from use(task, thing)
    opened = yield from task.expect(latest, "It did not open.")
    yield from task.look_for(lambda: None not in (latest() or opened).pages)
    return latest() or opened


def _read_appraisal(task: RequestTask, thing: Entity) -> Steps[Reading]:
    """Most signs are not books: their words are their description."""
    task.send(IdentifyObject(guid=thing.guid))
    reply = yield from task.expect(
        lambda: next((each for each in task.received(IdentifyObjectResponse) if each.guid == thing.guid), None),
        NO_ANSWER,
    )
    key, strings = properties.StringKey, reply.strings
    description = strings.get(key.LONG_DESC) or strings.get(key.SHORT_DESC)
    reading = Reading(
        guid=thing.guid,
        title=thing.display_name.strip(),
        pages=(description,) if description else (),
        inscription=strings.get(key.INSCRIPTION, ""),
        scribe=strings.get(key.SCRIBE_NAME, ""),
    )
    if not reading.text:
        raise RequestError(Outcome.REFUSED, f"Nothing is written on the {reading.title}.")
    task.world.emit(reading)
    return reading
