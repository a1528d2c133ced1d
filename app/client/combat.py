"""The client's calls for the character sheet, fighting, casting and recalls."""

from typing import Literal, cast

from actors.messages.character import Enchantment, Raise, Sheet, SheetChanged, Stat, Train, Vitals
from actors.messages.combat import (
    Attack,
    Cast,
    ChangeStance,
    Fight,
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
from app.client.core import ClientCore
from app.client.spelling import did_you_mean
from app.client.world import DEFAULT_TIMEOUT, WorldQueries
from app.failures import BadInputError, RefusedError
from protocol.enums import AttackHeight, CombatMode
from resources.library import Library
from resources.tables import Aim, Spell, spell_of

FIGHT_TIMEOUT = 120.0
TRAVEL_TIMEOUT = 60.0

_HEIGHTS = {height.name.lower(): height for height in AttackHeight}


@checking_arguments
class CombatQueries(WorldQueries):
    def __init__(self) -> None:
        super().__init__()
        self._sheet = Sheet()
        self._stance = CombatMode.PEACE
        self._tables: Library | None = None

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
        """The spells in effect on us. `character.enchantments` also has those that a stronger one overrides."""
        return self._sheet.in_effect

    @property
    def spells(self) -> tuple[Spell, ...]:
        """The spellbook."""
        return tuple(map(self.spell, self._sheet.spells))

    def spell(self, spell: Spell | int | str) -> Spell:
        """Looks up any spell by its id, or one in the spellbook or on us by its name, in any letter case."""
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
        """Returns the seconds for which a spell stays on us: 0 if it is not on us, and infinite if it never ends.

        Give the id of one that is not in the spellbook: a name that is not known raises `LookupError`.
        """
        return self._sheet.seconds_left(self.spell(spell).id, self._now())

    @handles
    def _on_sheet_changed(self, changed: SheetChanged) -> None:
        self._sheet = changed.sheet

    @handles
    def _on_stance_changed(self, changed: StanceChanged) -> None:
        self._stance = changed.mode

    @handles
    def _on_game_data_known(self, known: GameDataKnown) -> None:
        self._tables = known.library


@checking_arguments
class CombatMixin(ClientCore, CombatQueries):
    """Calls that need a living character raise `DiedError` if ours is dead, or dies meanwhile."""

    _frame_before_arrival: Frame | None = None

    async def health_of(self, creature: Entity, *, timeout: float | None = DEFAULT_TIMEOUT) -> float:
        """Asks the server for a creature's health, from 0 to 1. It does not give another's health in points."""
        what = f"learn the health of {creature.name}"
        return cast(float, await self.perform(MeasureHealth(guid=creature.guid), what, timeout))

    async def change_stance(self, mode: CombatMode | None = None, *, timeout: float | None = DEFAULT_TIMEOUT) -> None:
        """Changes stance, by default to the one that suits what we wield. `attack` and `cast` do this by themselves."""
        if mode not in (None, *CombatMode):
            raise BadInputError(f"{mode} is not a CombatMode.")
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

        `power` runs from 0 to 1, and is a missile's accuracy. If a wall is in the way, we first go round it.
        Cancelling the task, or running out of time, cancels the attack. We stay in the combat stance afterwards.
        """
        if height not in _HEIGHTS or not 0 <= power <= 1:
            raise BadInputError(f"An attack is low, medium or high, with a power from 0 to 1: not {height!r}, {power}.")
        attack = Attack(target=target.guid, height=_HEIGHTS[height], power=power, repeat=bool(repeat))
        return cast(Fight, await self.perform(attack, f"attack {target.name}", timeout))

    async def cast(
        self, spell: Spell | int | str, target: Entity | None = None, *, timeout: float | None = DEFAULT_TIMEOUT
    ) -> tuple[str, ...]:
        """Casts a spell. Returns when another can be cast, with the lines about magic that arrived meanwhile.

        Its target may still resist it, and a bolt may miss. A fizzle raises `FizzledError`. We must be wielding a wand,
        staff or orb. Cancelling the task does not stop a spell that has begun.
        """
        known = self.spell(spell)
        if reason := known.why_not_at(self.guid, target.guid if target else None):
            raise RefusedError(reason)
        if known.aim is Aim.SELF and target and target.guid != self.guid:
            raise RefusedError(f"{known.name} can be cast only on yourself.")
        request = Cast(spell=known.id, target=known.target(self.guid, target.guid if target else None))
        return tuple(await self.perform(request, f"cast {known.name}", timeout))

    async def raise_stat(
        self, name: str, ranks: int = 1, *, experience: int | None = None, timeout: float | None = DEFAULT_TIMEOUT
    ) -> Stat:
        """Raises an attribute, vital or skill by some ranks, or by an amount of experience. Returns the updated stat.

        Only the game's data says what a rank costs, so without that give `experience`.
        """
        if ranks < 1 or (experience is not None and not 0 < experience < 2**32):
            raise BadInputError(f"{name} can be raised by 1 or more ranks, or by 1 to {2**32 - 1:,} experience.")
        await self.perform(Raise(name=name, ranks=ranks, experience=experience), f"raise {name}", timeout)
        return self._sheet.stat(name)

    async def train(self, skill: str, *, timeout: float | None = DEFAULT_TIMEOUT) -> Stat:
        """Spends skill credits on an untrained skill. Returns the updated stat."""
        await self.perform(Train(name=skill), f"train {skill}", timeout)
        return self._sheet.stat(skill)

    async def recall(
        self, place: Literal["lifestone", "marketplace"] = "lifestone", *, timeout: float | None = TRAVEL_TIMEOUT
    ) -> None:
        """Recalls, and returns on arrival. Walking away meanwhile makes the server refuse; nothing else cancels it."""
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
        return self.phase is Phase.IN_WORLD and self._frame is not self._frame_before_arrival

    @handles
    def _on_arrived(self, _: Arrived) -> None:
        self._frame_before_arrival = self._frame
