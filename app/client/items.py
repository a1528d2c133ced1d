"""The client's calls for items, containers, vendors and confirmations."""

from collections.abc import Callable
from contextlib import suppress
from typing import cast

from actors.messages.appraisals import Appraisal, Examine
from actors.messages.entity import Entity, Kind
from actors.messages.items import (
    Close,
    ContainerChanged,
    Drop,
    Equip,
    Give,
    Inventory,
    Merge,
    Open,
    Pack,
    Put,
    Reply,
    Split,
    Use,
    UseOn,
)
from actors.messages.naming import is_called
from actors.messages.questions import Answer, Question, QuestionsChanged
from actors.messages.requests import Intent
from actors.messages.vendors import Buy, Sell, Vendor, VendorChanged, Ware
from actors.runtime.actor import handles
from app.client.arguments import checking_arguments
from app.client.core import ClientCore
from app.client.spelling import did_you_mean
from app.client.world import DEFAULT_TIMEOUT, WorldQueries
from app.failures import ActionFailedError, BadInputError, GoneError, RefusedError
from protocol.enums import EquipSlot


@checking_arguments
class ItemsQueries(WorldQueries):
    def __init__(self) -> None:
        super().__init__()
        self._inventory = Inventory()
        self._container: Pack | None = None
        self._vendor: Vendor | None = None
        self._questions: tuple[Question, ...] = ()

    @property
    def inventory(self) -> tuple[Entity, ...]:
        """What is in our pack, and in the packs within it."""
        return self._inventory.inventory

    @property
    def packs(self) -> tuple[Pack, ...]:
        """The main pack and then the side packs, each with its items in order."""
        return self._inventory.packs

    @property
    def equipment(self) -> tuple[Entity, ...]:
        """What we wear and wield. Each has its `wielded_location`."""
        return self._inventory.equipment

    @property
    def contents(self) -> tuple[Entity, ...]:
        """What is in the chest or corpse that is open; nothing if none is."""
        return self._container.contents if self._container else ()

    @property
    def vendor(self) -> Vendor | None:
        """The vendor who is showing us their stock, until we close it or walk away."""
        return self._vendor

    @property
    def coins(self) -> int:
        """The pyreals in our packs."""
        return self._inventory.coins

    @property
    def burden(self) -> int:
        """The weight of all that we carry, in burden units."""
        return self._inventory.burden

    @property
    def questions(self) -> tuple[Question, ...]:
        """What the server is waiting for us to `answer`."""
        return self._questions

    def carried(self, name: str) -> Entity:
        """Returns the first item in our packs or on our body with this name, in any case, or raises `LookupError`."""
        for item in self.inventory + self.equipment:
            if is_called(item.game, name):
                return item
        hint = did_you_mean(name, (item.name for item in self.inventory + self.equipment))
        raise LookupError(f"The character has nothing called {name!r}.{hint}")

    @handles
    def _on_inventory(self, inventory: Inventory) -> None:
        self._inventory = inventory

    @handles
    def _on_container_changed(self, changed: ContainerChanged) -> None:
        self._container = changed.container

    @handles
    def _on_vendor_changed(self, changed: VendorChanged) -> None:
        self._vendor = changed.vendor

    @handles
    def _on_questions_changed(self, changed: QuestionsChanged) -> None:
        self._questions = changed.questions


@checking_arguments
class ItemsMixin(ClientCore, ItemsQueries):
    """Item actions are queued, so any number can be started at once.

    Each returns when the server has shown its effect, and the properties show it by then. `timeout` includes the time
    in the queue; without one, no step takes over 30 s.
    """

    async def use(self, entity: Entity, *, timeout: float | None = None) -> Reply:
        """Uses it, at any range, and returns what answered. An open door or chest is shut; a portal returns on arrival.

        An NPC's reply is taken to have ended after 2 s of silence. If nothing answers, it raises `ActionTimeoutError`.
        """
        return cast(Reply, await self.perform(Use(guid=entity.guid), f"use {entity.name}", timeout))

    async def use_on(self, item: Entity, target: Entity, *, timeout: float | None = None) -> None:
        """Uses a key, a kit or a tool. Returns once it has been tried, or once the server has asked a question."""
        await self.perform(UseOn(guid=item.guid, target=target.guid), f"use {item.name} on {target.name}", timeout)

    async def open(self, entity: Entity, *, timeout: float | None = None) -> tuple[Entity, ...]:
        """Opens a door, a chest, a corpse or a vendor, unless it is open. Returns a container's contents."""
        await self.perform(Open(guid=entity.guid), f"open {entity.name}", timeout)
        packs = (*self.packs, self._container)
        return next((pack.contents for pack in packs if pack and pack.guid == entity.guid), ())

    async def close(self, entity: Entity | Vendor, *, timeout: float | None = None) -> None:
        """Closes a door, a container or a vendor, unless it is closed. A door is solid by the time that it returns."""
        await self.perform(Close(guid=entity.guid), f"close {entity.name}", timeout)

    async def pick_up(self, entity: Entity, *, timeout: float | None = None) -> Entity:
        """Takes an item from the ground or a container into the first pack with room, and returns it as updated."""
        return await self._result(Put(guid=entity.guid), f"pick up {entity.name}", timeout)

    async def loot(
        self, container: Entity, wanted: Callable[[Entity], object] | None = None, *, timeout: float | None = None
    ) -> tuple[Entity, ...]:
        """Opens it, takes everything or what is `wanted`, and closes it. Returns what was taken.

        `timeout` is for each of those steps.
        """
        if container.kind is Kind.DOOR or container.is_creature:
            raise RefusedError(f"Could not loot {container.name}: it is not a chest or a corpse.")
        taken: list[Entity] = []
        try:
            for item in filter(wanted, await self.open(container, timeout=timeout)):
                taken.append(await self.pick_up(item, timeout=timeout))
        except BaseException as error:
            # Left open, it would be shut to everyone else. This is queued, so even a cancelled task can ask for it.
            self.post(Close(guid=container.guid, ticket=next(self._tickets)))
            done = tuple(f"The {item.name} was taken." for item in taken)
            if not isinstance(error, ActionFailedError):
                for sentence in done:
                    error.add_note(sentence)
                raise
            with suppress(ActionFailedError):
                await self.close(container, timeout=timeout)
            raise type(error)(str(error), done=done) from None
        with suppress(GoneError):  # An empty corpse does not last.
            await self.close(container, timeout=timeout)
        return tuple(taken)

    async def drop(self, item: Entity, amount: int | None = None, *, timeout: float | None = None) -> Entity:
        """Drops it, or that many from its stack. Returns what is on the ground."""
        dropped = await self._result(Drop(guid=item.guid, amount=check_amount(amount)), f"drop {item.name}", timeout)
        await self.wait_until(lambda: self.pose_of(dropped.guid) or dropped.guid not in self._entities)
        return dropped

    async def give(self, item: Entity, to: Entity, amount: int | None = None, *, timeout: float | None = None) -> int:
        """Returns how many were taken, once an NPC has finished its reply. Most NPCs take only one from a stack."""
        give = Give(guid=item.guid, target=to.guid, amount=check_amount(amount))
        return cast(int, await self.perform(give, f"give {item.name} to {to.name}", timeout))

    async def equip(self, item: Entity, slot: EquipSlot | None = None, *, timeout: float | None = None) -> Entity:
        """Wears or wields it, after putting away whatever is in the way. `slot` chooses a wrist, a finger or, with
        `EquipSlot.SHIELD`, the off hand. Returns the item as it is worn."""
        return await self._result(Equip(guid=item.guid, slots=slot), f"equip {item.name}", timeout)

    async def unequip(self, item: Entity, *, timeout: float | None = None) -> Entity:
        """Puts it in the first pack with room. Returns the item as it is there."""
        self._check_able(f"unequip {item.name}")
        if not self._inventory.find(item.guid):
            raise RefusedError(f"Could not unequip {item.name}. You do not have it.")
        return await self._result(Put(guid=item.guid), f"unequip {item.name}", timeout)

    async def move(
        self, item: Entity, into: Entity | Pack, position: int = 0, *, timeout: float | None = None
    ) -> Entity:
        """Puts it in one of our packs or in a chest, at a position counted from 0. Returns the item as it is there."""
        put = Put(guid=item.guid, container=into.guid, position=position)
        return await self._result(put, f"move {item.name} to {into.name}", timeout)

    async def split(
        self, stack: Entity, amount: int, into: Entity | Pack | None = None, *, timeout: float | None = None
    ) -> Entity:
        """Takes that many from a stack, and returns the new stack that they make."""
        check_amount(amount)
        split = Split(guid=stack.guid, amount=amount, container=into.guid if into else None)
        return await self._result(split, f"split {stack.name}", timeout)

    async def merge(
        self, stack: Entity, into: Entity, amount: int | None = None, *, timeout: float | None = None
    ) -> Entity:
        """Adds that many, or as many as fit, to another stack. Returns that stack."""
        merge = Merge(guid=stack.guid, target=into.guid, amount=check_amount(amount))
        return await self._result(merge, f"merge {stack.name}", timeout)

    async def examine(self, thing: Entity | Ware, *, timeout: float | None = None) -> Appraisal:
        """Appraises an entity or a ware, without waiting its turn. The result has the raw numbers too."""
        return cast(Appraisal, await self.perform(Examine(guid=thing.guid), f"examine {thing.name}", timeout))

    async def buy(self, ware: Ware | str, amount: int = 1, *, timeout: float | None = None) -> tuple[Entity, ...]:
        """Buys from the open vendor. A name is looked up in their stock. Returns the new items."""
        check_amount(amount)
        if isinstance(ware, str):
            self._check_able(f"buy {ware}")
            if self._vendor is None:
                raise RefusedError(f"Could not buy {ware}. No vendor is open.")
            ware = self._vendor.ware(ware)
        return await self._results(Buy(guid=ware.guid, amount=amount), f"buy {ware.name}", timeout)

    async def sell(self, *items: Entity, timeout: float | None = None) -> int:
        """Sells whole stacks to the vendor who is open. Returns the pyreals that they paid."""
        names = ", ".join(item.name for item in items)
        coins = await self._results(Sell(guids=tuple(item.guid for item in items)), f"sell {names}", timeout)
        return sum(stack.stack_size for stack in coins)

    async def question(self, *, timeout: float | None = DEFAULT_TIMEOUT) -> Question:
        """Returns the oldest open question, waiting until the server asks one."""
        return await self._wait(lambda: next(iter(self._questions), None), timeout, "The server asked nothing")

    async def answer(self, question: Question, accept: bool, *, timeout: float | None = None) -> None:
        """Only sends the answer, since the server does not acknowledge it. Raises `GoneError` if it has expired."""
        await self.perform(Answer(question=question, accept=bool(accept)), "answer the question", timeout)

    async def _results(self, intent: Intent, what: str, timeout: float | None) -> tuple[Entity, ...]:
        guids = await self.perform(intent, what, timeout)
        try:
            return tuple(self.entity(guid) for guid in guids)
        except LookupError:
            raise GoneError(f"The server let us {what}, but took the result away at once.") from None

    async def _result(self, intent: Intent, what: str, timeout: float | None) -> Entity:
        return (await self._results(intent, what, timeout))[0]


def check_amount(amount: int | None) -> int | None:
    if amount is not None and amount < 1:
        raise BadInputError(f"The amount must be at least 1, not {amount}.")
    return amount
