"""Our character, fighting, casting and recalls."""

import asyncio
from typing import Literal

from actors.messages.character import Enchantment, LifeChanged, Raise, Sheet, SheetChanged, Stat, Train, Vitals
from actors.messages.chat import ChatLine
from actors.messages.combat import (
    Attack,
    AttackEnded,
    Cast,
    ChangeStance,
    Fight,
    HealthMeasured,
    MeasureHealth,
    Place,
    Recall,
    StanceChanged,
)
from actors.messages.entity import Entity
from actors.messages.game_data import GameDataKnown
from actors.messages.movement import Arrived, Frame
from actors.messages.session import Phase
from actors.runtime.actor import handles
from app.client.arguments import checking_arguments
from app.client.core import DEFAULT_TIMEOUT, ClientCore
from app.client.spelling import did_you_mean
from app.connection import Connection
from app.failures import BadInputError, RefusedError
from protocol.enums import AttackHeight, ChatType, CombatMode
from resources.library import Library
from resources.tables import Aim, Spell, spell_of

FIGHT_TIMEOUT = 120.0
TRAVEL_TIMEOUT = 60.0

_HEIGHTS = {height.name.lower(): height for height in AttackHeight}


@checking_arguments
class Fighting(ClientCore):
    """Whatever needs a living character raises `DiedError` if ours is dead, or dies meanwhile."""

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._sheet = Sheet()
        self._stance = CombatMode.PEACE
        self._alive = True
        self._tables: Library | None = None
        self._frame_before_arrival: Frame | None = None

    @property
    def character(self) -> Sheet:
        """Level, experience, attributes, skills and the rest, as they are now: `me.character.stat("Run").value`."""
        return self._sheet

    @property
    def vitals(self) -> Vitals:
        """Health, stamina and mana, each with `current`, `maximum` and `fraction`."""
        return self._sheet.vitals

    @property
    def is_dead(self) -> bool:
        return not self._alive

    @property
    def stance(self) -> CombatMode:
        return self._stance

    @property
    def enchantments(self) -> tuple[Enchantment, ...]:
        """The spells on us that count. `character.enchantments` also has those that a stronger one surpasses."""
        return self._sheet.in_effect

    @property
    def spells(self) -> tuple[Spell, ...]:
        """The spellbook."""
        return tuple(map(self.spell, self._sheet.spells))

    def spell(self, spell: Spell | int | str) -> Spell:
        """Any spell by its id; or by its name, in any letter case, one that is in the spellbook or on us."""
        if not isinstance(spell, str):
            return spell if isinstance(spell, Spell) else spell_of(self._tables, spell)
        candidates = [*self.spells, *(self.spell(each.spell) for each in self._sheet.enchantments)]
        for candidate in candidates:
            if candidate.name.casefold() == spell.strip().casefold():
                return candidate
        is_nameless = any(each.aim is Aim.UNKNOWN for each in candidates)
        hint = " Without the game's spell table, spells have only ids." if is_nameless else ""
        hint += did_you_mean(spell, (each.name for each in candidates))
        raise LookupError(f"The spellbook has no {spell!r}.{hint}")

    def time_left(self, spell: Spell | int | str) -> float:
        """The seconds for which a spell stays on us: 0 if it is not, and infinite if it never ends.

        Give the id of one that is not in the spellbook: a name that is not known raises `LookupError`.
        """
        return self._sheet.seconds_left(self.spell(spell).id, asyncio.get_running_loop().time())

    async def health_of(self, creature: Entity, *, timeout: float | None = DEFAULT_TIMEOUT) -> float:
        """Asks the server. From 0 to 1: it does not give another's health in points."""
        with self.watching(HealthMeasured) as measured:
            await self.perform(MeasureHealth(guid=creature.guid), f"learn the health of {creature.name}", timeout)
        return [each.fraction for each in measured if each.guid == creature.guid][-1]

    async def change_stance(self, mode: CombatMode | None = None, *, timeout: float | None = DEFAULT_TIMEOUT) -> None:
        """By default to the one that suits what we wield. `attack` and `cast` do this by themselves."""
        await self.perform(ChangeStance(mode=mode), "change stance", timeout)

    async def attack(
        self,
        target: Entity,
        *,
        height: Literal["low", "medium", "high"] = "medium",
        power: float = 0.5,
        repeat: bool = True,
        timeout: float | None = FIGHT_TIMEOUT,
    ) -> Fight:
        """Fights with what we wield until the target has died and left its corpse; once, if not `repeat`.

        `power` runs from 0 to 1, and is a missile's accuracy. The server walks us to the target in a straight line.
        Cancelling the task, or running out of time, cancels the attack. We stay in the combat stance afterwards.
        """
        if height not in _HEIGHTS or not 0 <= power <= 1:
            raise BadInputError(f"An attack is low, medium or high, with a power from 0 to 1: not {height!r}, {power}.")
        attack = Attack(target=target.guid, height=_HEIGHTS[height], power=power, repeat=repeat)
        with self.watching(AttackEnded) as ended:
            finished = await self.perform(attack, f"attack {target.name}", timeout)
        return next(each.fight for each in ended if each.request is finished.request)

    async def cast(
        self, spell: Spell | int | str, target: Entity | None = None, *, timeout: float | None = DEFAULT_TIMEOUT
    ) -> tuple[str, ...]:
        """Returns once the spell has been cast and another can be, with the lines about magic heard meanwhile.

        Its target may still resist it, and a bolt may miss. A fizzle raises `FizzledError`. We must be wielding a wand,
        staff or orb. A spell that has begun is not called back by cancelling the task.
        """
        known = self.spell(spell)
        if known.aim is Aim.OTHER and target is None:
            raise RefusedError(f"{known.name} needs a target.")
        if known.aim is Aim.SELF and target and target.guid != self.guid:
            raise RefusedError(f"{known.name} can be cast only on yourself.")
        cast = Cast(spell=known.id, target=known.target(self.guid, target.guid if target else None))
        with self.watching(ChatLine) as lines:
            await self.perform(cast, f"cast {known.name}", timeout)
        return tuple(line.text for line in lines if line.chat_type == ChatType.MAGIC)

    async def raise_stat(
        self, name: str, ranks: int = 1, *, experience: int | None = None, timeout: float | None = DEFAULT_TIMEOUT
    ) -> Stat:
        """Raises an attribute, vital or skill by some ranks, or by an amount of experience. Returns it as it then is.

        Only the game's data says what a rank costs, so without that give `experience`.
        """
        if ranks < 1 or (experience is not None and not 0 < experience < 2**32):
            raise BadInputError(f"{name} can be raised by 1 or more ranks, or by 1 to {2**32 - 1:,} experience.")
        await self.perform(Raise(name=name, ranks=ranks, experience=experience), f"raise {name}", timeout)
        return self._sheet.stat(name)

    async def train(self, skill: str, *, timeout: float | None = DEFAULT_TIMEOUT) -> Stat:
        """Spends skill credits on an untrained skill. Returns it as it then is."""
        await self.perform(Train(name=skill), f"train {skill}", timeout)
        return self._sheet.stat(skill)

    async def recall(
        self, place: Literal["lifestone", "marketplace"] = "lifestone", *, timeout: float | None = TRAVEL_TIMEOUT
    ) -> None:
        """Returns on arrival. Walking away in the meantime makes the server refuse; nothing else calls it off."""
        if place not in list(Place):
            raise BadInputError(f"A recall leads to the lifestone or the marketplace, not to {place!r}.")
        await self.perform(Recall(place=Place(place)), f"recall to the {place}", timeout)
        await self._wait(self._has_arrived, timeout, "The character did not appear")

    async def revived(self, *, timeout: float | None = TRAVEL_TIMEOUT) -> None:
        """After a death, waits until we stand at the lifestone with our health back."""
        await self._wait(
            lambda: self._alive and self._has_arrived(), timeout, "The character did not come back to life"
        )

    def _has_arrived(self) -> bool:
        return self.phase is Phase.IN_WORLD and self._view.frame is not self._frame_before_arrival

    @handles
    def _note_sheet(self, changed: SheetChanged) -> None:
        self._sheet = changed.sheet

    @handles
    def _note_stance(self, changed: StanceChanged) -> None:
        self._stance = changed.mode

    @handles
    def _note_life(self, changed: LifeChanged) -> None:
        self._alive = changed.alive

    @handles
    def _note_tables(self, known: GameDataKnown) -> None:
        self._tables = known.library

    @handles
    def _note_arrival(self, _: Arrived) -> None:
        self._frame_before_arrival = self._view.frame
