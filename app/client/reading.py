"""The client's calls for books, signs, inscriptions and pop-ups."""

from typing import cast

from actors.messages.entity import Entity
from actors.messages.reading import Read, Reading, ReadingsChanged
from actors.runtime.actor import handles
from app.client.arguments import checking_arguments
from app.client.core import ClientCore
from app.client.world import WorldQueries


class ReadingQueries(WorldQueries):
    def __init__(self) -> None:
        super().__init__()
        self._readings: tuple[Reading, ...] = ()

    @property
    def readings(self) -> tuple[Reading, ...]:
        """The latest 100 books, signs, inscriptions and pop-ups, oldest first."""
        return self._readings

    @handles
    def _on_readings_changed(self, changed: ReadingsChanged) -> None:
        self._readings = changed.readings


@checking_arguments
class ReadingMixin(ClientCore, ReadingQueries):
    async def read(self, entity: Entity, *, timeout: float | None = None) -> Reading:
        """Returns a book's pages, or else the description and inscription of a sign or an item."""
        return cast(Reading, await self.perform(Read(guid=entity.guid), f"read {entity.name}", timeout))
