"""Using things, and what we carry."""

from actors.messages.entity import Entity
from actors.messages.interaction import Request, Verb
from app.client.core import ClientCore


class Handling(ClientCore):
    @property
    def inventory(self) -> tuple[Entity, ...]:
        """What is in our pack, and in the packs within it."""
        packs = {self.guid} | {each.guid for each in self.entities if each.container == self.guid}
        return tuple(each for each in self.entities if each.container in packs)

    async def use(self, entity: Entity) -> None:
        """One request, at any range. Returns when the server has answered, which does not prove that it acted."""
        await self.perform(Request(verb=Verb.USE, guid=entity.guid), f"use {entity.name}", None)

    async def pick_up(self, entity: Entity) -> None:
        """Returns when the item is in our pack."""
        await self.perform(Request(verb=Verb.PICK_UP, guid=entity.guid), f"pick up {entity.name}", None)
