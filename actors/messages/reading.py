"""What there is to read: books, signs, inscriptions and the server's pop-ups."""

from actors.messages.base import ActorMessage
from actors.messages.requests import Intent


class Reading(ActorMessage):
    """The text of a book, a sign, an inscribed item or a pop-up."""

    guid: int | None = None
    """None for a pop-up."""
    title: str = ""
    pages: tuple[str | None, ...] = ()
    """A page is None until the server has sent it."""
    authors: tuple[str, ...] = ()
    """The writer of each page of a book."""
    inscription: str = ""
    scribe: str = ""

    @property
    def text(self) -> str:
        """The pages and then the inscription, with an empty line between them."""
        return "\n\n".join(filter(None, (*self.pages, self.inscription)))

    def __str__(self) -> str:
        return self.text


class ReadingsChanged(ActorMessage):
    readings: tuple[Reading, ...]
    """The latest ones, oldest first."""
    is_new: bool = False
    """Whether the last one has just been opened."""


class Read(Intent):
    guid: int
