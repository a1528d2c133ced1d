"""The request to examine something, and what it showed."""

from collections.abc import Iterator

from pydantic import Field

from actors.messages.base import ActorMessage
from actors.messages.items import ItemIntent
from actors.messages.naming import display_name
from actors.messages.property_table import PropertyTable
from actors.messages.requests import Intent
from protocol import properties
from protocol.messages.appraisal import ArmorProfile, CreatureProfile, IdentifyObjectResponse, WeaponProfile
from protocol.messages.objects import GameDescription


class Examine(ItemIntent):
    """Appraises something, without waiting in the queue."""


class Appraisal(ActorMessage):
    """What examining something showed."""

    guid: int
    game: GameDescription
    success: bool
    """False when the character's skill fell short, and so it shows less."""
    facts: tuple[tuple[str, str], ...] = ()
    """Headings and their values, as text."""
    spells: tuple[int, ...] = ()
    description: str = ""
    reply: IdentifyObjectResponse = Field(repr=False)
    """The server's message, from which the tables and profiles below come."""

    @property
    def name(self) -> str:
        return self.game.name

    @property
    def display_name(self) -> str:
        return display_name(self.game, self.game.stack_size or 1)

    @property
    def ints(self) -> PropertyTable[int]:
        return PropertyTable(self.reply.ints, properties.IntKey)

    @property
    def int64s(self) -> PropertyTable[int]:
        return PropertyTable(self.reply.int64s, properties.Int64Key)

    @property
    def bools(self) -> PropertyTable[int]:
        return PropertyTable(self.reply.bools, properties.BoolKey)

    @property
    def floats(self) -> PropertyTable[float]:
        return PropertyTable(self.reply.floats, properties.FloatKey)

    @property
    def strings(self) -> PropertyTable[str]:
        return PropertyTable(self.reply.strings, properties.StringKey)

    @property
    def data_ids(self) -> PropertyTable[int]:
        return PropertyTable(self.reply.data_ids, properties.DataIdKey)

    @property
    def weapon(self) -> WeaponProfile | None:
        return self.reply.weapon

    @property
    def armor(self) -> ArmorProfile | None:
        return self.reply.armor

    @property
    def creature(self) -> CreatureProfile | None:
        return self.reply.creature

    def lines(self) -> Iterator[str]:
        yield self.display_name
        yield from (f"{heading}: {value}" for heading, value in self.facts)
        yield from self.description.splitlines()

    def __str__(self) -> str:
        return "\n".join(self.lines())


class Examined(ActorMessage):
    """An `Examine` request's result. It comes just before the `RequestFinished`."""

    request: Intent
    appraisal: Appraisal
