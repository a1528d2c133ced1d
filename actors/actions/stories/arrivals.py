"""The stories of entering the world, teleports and recalls."""

from typing import NamedTuple

from actors.actions.context import Context, one_line, quote
from actors.actions.story import LINGER, Clue, Evidence, Rank, Role, Story, Verdict
from actors.combat.recalls import RECALL_TIMEOUT
from actors.messages.actions import Status
from actors.messages.session import Traffic
from actors.requests.refusals import Notice
from actors.session.refusals import character_error
from protocol.enums import ChatType, PhysicsState
from protocol.errors import MOVED_TOO_FAR
from protocol.messages import login, travel
from protocol.messages.chat import SystemChat
from protocol.messages.combat import VictimNotification
from protocol.messages.movement import PlayerTeleport, UpdatePosition
from protocol.messages.objects import CreateObject, PlayerCreate, SetState
from protocol.players import plain_name
from protocol.stamps import is_older


class Stage(NamedTuple):
    name: str
    text: str


_READY = Stage("the server's ServerReady", "The server was ready.")
_CHOSEN = Stage("the client's EnterWorld", "The client chose a character.")
_NAMED = Stage("the server's PlayerCreate", "The server said which object is the character.")
_DESCRIBED = Stage("the server's CreateObject for the character", "The server described the character.")
_PLACED = Stage("the server's UpdatePosition with the destination", "The server sent the destination.")
_COMPLETE = Stage("the client's LoginComplete", "The client said that it had arrived.")
_SHOWN = Stage("the server's SetState that makes the character visible", "The character became visible.")


class Passage(Story):
    """A way through portal space, whose stages come in a fixed order."""

    patience = 15.0
    """The original client takes 7 s to send its LoginComplete."""
    stages: tuple[Stage, ...]

    def __init__(self, first: Traffic, context: Context) -> None:
        self.stall: tuple[Stage, float] | None = None
        """The stage that came, but late, and the seconds that it took."""
        self._reached = 0
        self._is_hidden = False
        self._since = 0.0
        super().__init__(first, context)

    @property
    def awaited(self) -> Stage | None:
        """Only a character that was hidden is made visible."""
        stage = self.stages[self._reached] if self._reached < len(self.stages) else None
        return None if stage is _SHOWN and not self._is_hidden else stage

    @property
    def waiting_since(self) -> float:
        return self._since

    def stage_of(self, message: object) -> Stage | None:
        if isinstance(message, SetState) and self._is_about_us(message.guid):
            return _SHOWN if self._is_hidden and not message.state & PhysicsState.HIDDEN else None
        return _COMPLETE if isinstance(message, login.LoginComplete) else None

    def _is_about_us(self, guid: int) -> bool:
        return guid == self.guid if self.guid else self.context.is_player(guid)

    def _hides(self, message: object) -> bool:
        if not isinstance(message, SetState | CreateObject) or not self._is_about_us(message.guid):
            return False
        return bool((message.state if isinstance(message, SetState) else message.physics.state) & PhysicsState.HIDDEN)

    def read(self, traffic: Traffic) -> Clue | None:
        message = traffic.message
        if self._reached == len(self.stages) or self.find(Role.INTERRUPTION) or self.find(Role.NOTICE):
            return None
        if (stage := self.stage_of(message)) and stage in self.stages[self._reached :]:
            return Clue(Role.EFFECT, stage.text, Rank.POSSIBLE if stage is _CHOSEN else Rank.SHARED)
        if self._hides(message) and not self._is_hidden:
            return Clue(Role.DETAIL, "The character was hidden in portal space.", Rank.SHARED)
        if isinstance(message, PlayerTeleport) and not self.reply:
            return Clue(Role.INTERRUPTION, "Another teleport took its place.", Rank.SHARED)
        if isinstance(message, login.LogOff) and not self.reply:
            return Clue(Role.INTERRUPTION, "The client began to log off first.", Rank.SHARED)
        if isinstance(message, login.CharacterError) and not self.reply:
            return Clue(
                Role.NOTICE, f"The server sent error 0x{message.code:02X}, {quote(character_error(message.code))}"
            )
        return None

    def add(self, traffic: Traffic, clue: Clue) -> None:
        stage, was_overdue = self.stage_of(traffic.message) if clue.role is Role.EFFECT else None, self.is_overdue
        if stage and (was_overdue and (awaited := self.awaited)):
            self.stall = awaited, traffic.time - self._since
        super().add(traffic, clue)
        self.is_overdue = was_overdue and not stage
        self._is_hidden |= self._hides(traffic.message)
        if stage or clue.role is Role.REQUEST:
            self._reached, self._since = self.stages.index(stage) + 1 if stage else 0, traffic.time
        has_ended = self.awaited is None or clue.role in (Role.INTERRUPTION, Role.NOTICE)
        self.reply = self.evidence[-1] if has_ended else None

    def verdict(self) -> Verdict:
        if refusal := self.find(Role.NOTICE):
            return Verdict(Status.REFUSED, refusal.step.text)
        if (cause := self.find(Role.INTERRUPTION)) and not self.is_overdue:
            return Verdict(Status.CANCELLED, cause.step.text)
        if stage := self.awaited:
            return self.unanswered(stage.name.removeprefix("the "))
        return Verdict(Status.DONE, "The character arrived.")


class EnteringWorld(Passage, starts_with=login.EnterWorldRequest | login.EnterWorld):
    stages = (_READY, _CHOSEN, _NAMED, _DESCRIBED, _COMPLETE, _SHOWN)

    def begin(self, message: object) -> Clue:
        self.title = "Enter the world"
        if isinstance(message, login.EnterWorld):
            self.guid = message.guid
            return Clue(Role.EFFECT, _CHOSEN.text)
        return Clue(Role.REQUEST, "The client asked to enter the world.")

    def observe(self, traffic: Traffic) -> None:
        message = traffic.message
        if isinstance(message, login.EnterWorld | PlayerCreate) and not self.reply:
            self.guid = message.guid
        elif isinstance(message, CreateObject) and message.guid == self.guid:
            self.title = f"Enter the world as {one_line(message.game.name)}"

    def stage_of(self, message: object) -> Stage | None:
        if isinstance(message, CreateObject) and message.guid == self.guid:
            return _DESCRIBED
        stages: dict[type, Stage] = {login.ServerReady: _READY, login.EnterWorld: _CHOSEN, PlayerCreate: _NAMED}
        return stages.get(type(message)) or super().stage_of(message)


class Teleport(Passage, starts_with=PlayerTeleport):
    stages = (_PLACED, _COMPLETE, _SHOWN)

    def begin(self, message: PlayerTeleport) -> Clue:
        self.title, self.guid, self._stamp = "Teleport", self.context.player, message.teleport_stamp
        return Clue(Role.REQUEST, "The server began a teleport.")

    def observe(self, traffic: Traffic) -> None:
        if not self.reply and isinstance(message := traffic.message, UpdatePosition) and self.stage_of(message):
            self.title, self.guid = f"Teleport to cell 0x{message.cell:08X}", message.guid

    def stage_of(self, message: object) -> Stage | None:
        if isinstance(message, UpdatePosition) and self._is_about_us(message.guid):
            is_new = (
                message.teleport_stamp == self._stamp
                if self.guid is None
                else not is_older(message.teleport_stamp, self._stamp)
            )
            return _PLACED if is_new else None
        return super().stage_of(message)


_PLACES: dict[type, str] = {
    travel.TeleToLifestone: "the lifestone",
    travel.TeleToMarketplace: "the Marketplace",
    travel.TeleToHouse: "the house",
    travel.TeleToMansion: "the mansion",
    travel.RecallAllegianceHometown: "the allegiance's hometown",
    travel.TeleToPkArena: "the PK arena",
    travel.TeleToPklArena: "the PK Lite arena",
}


class Recall(Story, starts_with=_PLACES):
    patience = RECALL_TIMEOUT

    def begin(self, message: object) -> Clue:
        self.title = f"Recall to {_PLACES[type(message)]}"
        return Clue(Role.REQUEST, "The client asked to recall.")

    def read(self, traffic: Traffic) -> Clue | None:
        message = traffic.message
        if self.reply:
            return None
        if isinstance(message, SystemChat) and not self.has_begun:
            if message.chat_type == ChatType.RECALL and self._is_about_us(message.text):
                return Clue(Role.GESTURE, "The character began to recall.")
            is_answer = message.chat_type == ChatType.BROADCAST and self.is_at_once(traffic)
            return Clue(Role.NOTICE, f"The server said {quote(message.text)}") if is_answer else None
        if isinstance(message, Notice):
            if getattr(message, "error", None) == MOVED_TOO_FAR and (clue := self.read_notice(message, traffic)):
                return clue._replace(role=Role.REPLY)
            return self.read_notice(message, traffic) if not self.has_begun and self.is_at_once(traffic) else None
        if isinstance(message, VictimNotification):
            return Clue(Role.REPLY, "The character died first.", Rank.SHARED)
        if isinstance(message, PlayerTeleport) and not self.find(Role.NOTICE):
            return Clue(Role.REPLY, "The character was teleported.", Rank.SHARED)
        return None

    def _is_about_us(self, line: str) -> bool:
        us = self.context.entity(self.context.player)
        return us is None or plain_name(line).startswith(plain_name(us.name) + " ")

    @property
    def is_over(self) -> bool:
        is_refused = self.find(Role.NOTICE) and self.context.complete_until > self.first.time + 2 * LINGER
        return bool(is_refused) or super().is_over

    @property
    def duration(self) -> float | None:
        refusal = self.find(Role.NOTICE)
        return refusal.step.time - self.first.time if refusal else super().duration

    def counts(self, evidence: Evidence) -> bool:
        return evidence.clue.role is not Role.NOTICE or not self.has_begun

    def verdict(self) -> Verdict:
        if self.reply:
            statuses = {PlayerTeleport: Status.DONE, VictimNotification: Status.CANCELLED}
            return Verdict(statuses.get(type(self.reply.traffic.message), Status.REFUSED), self.reply.step.text)
        refusal = self.find(Role.NOTICE)
        return Verdict(Status.REFUSED, refusal.step.text) if refusal else self.unanswered("teleport")
