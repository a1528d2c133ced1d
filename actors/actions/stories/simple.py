"""The stories of requests that have one answer, or none."""

import re
from typing import Any

from actors.actions.context import Context, one_line, quote
from actors.actions.stories.walking import own_movement
from actors.actions.story import LINGER, Clue, Rank, Role, Story, Verdict
from actors.messages.actions import Status
from actors.messages.session import Traffic
from actors.requests.refusals import Notice
from actors.session.refusals import creation_error
from protocol.codec import GameAction
from protocol.enums import AttributeId, CombatMode, Command, SkillId, VitalId
from protocol.messages import allegiance, appraisal, character, combat, fellowship, housing, items, login, properties
from protocol.messages.movement import AutonomousPosition, Interpreted, Jump, MoveToState
from protocol.messages.writing import BookPageData, BookPageDataResponse

_ROUTINE = (
    AutonomousPosition, MoveToState, Jump, login.PingRequest, login.LoginComplete, combat.QueryHealth,
    combat.CancelAttack, appraisal.QueryItemMana, allegiance.AllegianceUpdateRequest, housing.HouseQuery,
    fellowship.FellowshipUpdateRequest, character.SetCharacterOptions, character.AddShortcut, character.RemoveShortcut,
    character.AddSpellFavorite, character.RemoveSpellFavorite, character.SpellbookFilter,
)  # fmt: skip
"""What a client sends by itself, or to save its settings."""
_COMBAT_MODE = 40


class Unconfirmed(Story, starts_with=GameAction):
    """A request that need not be answered. Every game action that has no story of its own is told as one."""

    @classmethod
    def is_started_by(cls, message: Any, context: Context) -> bool:
        return not isinstance(message, _ROUTINE)

    def begin(self, message: Any) -> Clue:
        self.title = re.sub(r"(?<=.)(?=[A-Z])", " ", type(message).__name__).capitalize()
        named = (getattr(message, field, None) for field in ("guid", "target", "partner", "book", "tool"))
        if guid := next((each for each in named if isinstance(each, int) and each), None):
            self.guid, self.title = guid, f"{self.title} ({self.context.name(guid)})"
        return Clue(Role.REQUEST, "The client sent it.")

    @property
    def due(self) -> float | None:
        return None

    @property
    def is_over(self) -> bool:
        return self.context.complete_until > self.first.time + 2 * LINGER

    @property
    def rank(self) -> Rank:
        """A message that names no request goes first to a request that awaits an answer."""
        return Rank.UNLIKELY

    def answer(self, message: object) -> str:
        """Returns a sentence if the message answers this request."""
        return ""

    def read(self, traffic: Traffic) -> Clue | None:
        message = traffic.message
        if self.reply:
            return None
        if text := self.answer(message):
            return Clue(Role.REPLY, text, Rank.POSSIBLE if self.is_at_once(traffic) else Rank.UNLIKELY)
        clue = self.read_notice(message, traffic) if isinstance(message, Notice) and self.is_at_once(traffic) else None
        return clue and Clue(Role.HINT, clue.text.replace("The server", "The server then", 1), self.rank)

    def verdict(self) -> Verdict:
        if self.reply:
            return Verdict(Status.DONE, self.reply.step.text)
        hint = self.find(Role.HINT)
        return Verdict(Status.SENT, f"Sent. {hint.step.text}" if hint else "Sent.")


class ChangingStance(Unconfirmed, starts_with=combat.ChangeCombatMode):
    def begin(self, message: combat.ChangeCombatMode) -> Clue:
        self._mode = message.mode
        self.title = f"Change stance to {_name_in(CombatMode, message.mode)}"
        return Clue(Role.REQUEST, "The client asked for the stance.")

    def answer(self, message: object) -> str:
        if isinstance(message, properties.PrivateUpdatePropertyInt):
            has_changed = (message.key, message.value) == (_COMBAT_MODE, self._mode)
        elif isinstance(motion := own_movement(message, self.context), Interpreted):
            has_changed = (motion.stance == Command.NON_COMBAT.short) == (self._mode == CombatMode.PEACE)
        else:
            has_changed = False
        return "The stance changed." if has_changed else ""


class Raising(
    Unconfirmed,
    starts_with=character.RaiseAttribute | character.RaiseVital | character.RaiseSkill | character.TrainSkill,
):
    def begin(self, message: Any) -> Clue:
        self._update: type
        match message:
            case character.RaiseAttribute(attribute=key):
                self._update, name = properties.PrivateUpdateAttribute, _name_in(AttributeId, key)
            case character.RaiseVital(vital=key):
                self._update, name = properties.PrivateUpdateVital, _name_in(VitalId, key)
            case _:
                self._update, name = properties.PrivateUpdateSkill, _name_in(SkillId, key := message.skill)
        self._key = key
        is_training = isinstance(message, character.TrainSkill)
        self.title = f"Train {name}" if is_training else f"Raise {name} with {message.experience:,} experience"
        return Clue(Role.REQUEST, "The client asked for it.")

    def answer(self, message: object) -> str:
        is_answer = isinstance(message, self._update) and getattr(message, "key", None) == self._key
        return "The server sent its new value." if is_answer else ""


class Closing(Unconfirmed, starts_with=items.NoLongerViewingContents):
    def begin(self, message: items.NoLongerViewingContents) -> Clue:
        self.guid, self.title = message.container, f"Close {self.context.name(message.container)}"
        return Clue(Role.REQUEST, "The client stopped looking inside.")

    def answer(self, message: object) -> str:
        return (
            "It closed." if isinstance(message, items.CloseGroundContainer) and message.container == self.guid else ""
        )


class Reading(Unconfirmed, starts_with=BookPageData):
    def begin(self, message: BookPageData) -> Clue:
        self.guid, self._index = message.book, message.index
        self.title = f"Read page {message.index + 1} of {self.context.name(message.book)}"
        return Clue(Role.REQUEST, "The client asked for the page.")

    def answer(self, message: object) -> str:
        is_answer = isinstance(message, BookPageDataResponse) and (message.book, message.index) == (
            self.guid,
            self._index,
        )
        return "The server sent the page." if is_answer else ""


class Examining(Story, starts_with=appraisal.IdentifyObject):
    """An appraisal. While its panel is open, the original client asks again every moment, which adds no row."""

    @classmethod
    def is_started_by(cls, message: Any, context: Context) -> bool:
        return bool(message.guid)  # Guid 0 says that the panel has closed.

    def begin(self, message: appraisal.IdentifyObject) -> Clue:
        self.guid, self.title = message.guid, f"Examine {self.context.name(message.guid)}"
        self._asked_at = self.first.time
        return Clue(Role.REQUEST, "The client asked for an appraisal.")

    @property
    def is_over(self) -> bool:
        return super().is_over and self.context.now > self._asked_at + LINGER

    def read(self, traffic: Traffic) -> Clue | None:
        match message := traffic.message:
            case appraisal.IdentifyObject(guid=self.guid) if self._is_repeated_by(traffic):
                return Clue(Role.DETAIL, "The client asked again.")
            case _ if self.reply:
                return None
            case appraisal.IdentifyObjectResponse(guid=self.guid) if message.success:
                return Clue(Role.REPLY, "The server described it.")
            case appraisal.IdentifyObjectResponse(guid=self.guid) if message.flags:
                return Clue(Role.REPLY, "The appraisal failed, so the server told only the basics.")
            case appraisal.IdentifyObjectResponse(guid=self.guid) | appraisal.ItemAppraiseDone():
                return Clue(Role.REPLY, "The server told nothing about it.")
        return None

    def _is_repeated_by(self, traffic: Traffic) -> bool:
        """Retail answered only once if it was asked again before it had."""
        entity = self.context.entity(self.guid)
        is_polled = entity is not None and entity.is_creature
        return (is_polled or not self.reply) and traffic.time <= self._asked_at + LINGER

    def add(self, traffic: Traffic, clue: Clue) -> None:
        super().add(traffic, clue)
        if traffic.direction == "c2s":
            self._asked_at = traffic.time

    def verdict(self) -> Verdict:
        if self.reply is None:
            return self.unanswered()
        return Verdict(
            Status.DONE if getattr(self.reply.traffic.message, "success", 0) else Status.FAILED, self.reply.step.text
        )


class CreatingCharacter(Story, starts_with=login.CharacterCreate):
    def begin(self, message: login.CharacterCreate) -> Clue:
        self._name = one_line(message.name)
        self.title = f"Create the character {self._name}"
        return Clue(Role.REQUEST, "The client asked for a new character.")

    def read(self, traffic: Traffic) -> Clue | None:
        if self.reply or not isinstance(response := traffic.message, login.CharacterCreateResponse):
            return None
        refusal = f"The server answered with code {response.code}, {quote(creation_error(response.code, self._name))}"
        return Clue(Role.REPLY, "It was created." if response.character else refusal)

    def verdict(self) -> Verdict:
        if self.reply is None:
            return self.unanswered()
        is_created = getattr(self.reply.traffic.message, "character", None)
        return Verdict(Status.DONE if is_created else Status.REFUSED, self.reply.step.text)


class LoggingOff(Story, starts_with=login.LogOff):
    patience = 30.0
    """ACE takes 6 s, or 26 after a fight between players."""

    def begin(self, message: login.LogOff) -> Clue:
        self.title = "Log off"
        return Clue(Role.REQUEST, "The client asked to log off.")

    def read(self, traffic: Traffic) -> Clue | None:
        has_left = isinstance(traffic.message, login.LoggedOff) and not self.reply
        return Clue(Role.REPLY, "The character left the world.", Rank.SHARED) if has_left else None

    def verdict(self) -> Verdict:
        return Verdict(Status.DONE, self.reply.step.text) if self.reply else self.unanswered()


def _name_in(names: Any, value: int) -> str:
    return next((each.name.lower().replace("_", " ") for each in names if each == value), str(value))
