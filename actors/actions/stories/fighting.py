"""The stories of attacks and spells."""

from actors.actions.context import one_line, quote
from actors.actions.stories.using import EndsWithUseDone
from actors.actions.stories.walking import Approach, is_gesture, own_movement
from actors.actions.story import Clue, Rank, Role, Verdict
from actors.combat.attacks import BLOW_TIMEOUT
from actors.messages.actions import Status
from actors.messages.session import Traffic
from actors.requests.refusals import Notice
from protocol import errors
from protocol.enums import ChatType, Command
from protocol.messages import combat
from protocol.messages.chat import HearSpeech, SystemChat, TransientText, WeenieError
from protocol.messages.magic import CastTargetedSpell, CastUntargetedSpell
from protocol.messages.movement import Interpreted, UpdateMotion
from protocol.messages.objects import Script
from protocol.names import PlayScript
from protocol.wording import counted
from resources.tables.spells import spell_of

AttackRequest = combat.TargetedMeleeAttack | combat.TargetedMissileAttack
_Blow = combat.AttackerNotification | combat.EvasionAttackerNotification


class Attack(Approach, starts_with=AttackRequest):
    """One series of blows. The server repeats them by itself, and a further request only sets their power."""

    patience = BLOW_TIMEOUT

    def begin(self, message: AttackRequest) -> Clue:
        self.guid = self.target = message.target
        entity = self.context.entity(message.target)
        self._name = entity.name if entity else None
        """None until a blow names a target that the capture has not described."""
        self._hits = self._damage = self._evaded = 0
        self._death = ""
        self._is_stopping = False
        self.title = f"Attack {self.context.name(message.target)}"
        return Clue(Role.REQUEST, "The client asked to attack it.")

    @property
    def waiting_since(self) -> float:
        return (
            min(super().waiting_since, self.ordered_at - self.patience / 3)
            if self.is_walking
            else super().waiting_since
        )

    def takes_order(self, traffic: Traffic) -> bool:
        return self.reply is None

    def read(self, traffic: Traffic) -> Clue | None:
        message, rank = traffic.message, Rank.UNLIKELY if self.reply else Rank.POSSIBLE
        match message:
            case combat.AttackerNotification() if self._name in (None, message.name):
                return Clue(Role.EFFECT, f"The blow hit for {message.damage:,}.", rank)
            case combat.EvasionAttackerNotification() if self._name in (None, message.name):
                return Clue(Role.EFFECT, "It evaded the blow.", rank)
            case combat.KillerNotification() if (self._name or "") in message.text:
                return Clue(Role.EFFECT, "The blow killed it.", rank)
            case UpdateMotion(guid=self.target, movement=Interpreted(forward=Command.DEAD.short)):
                return Clue(Role.EFFECT, "It fell dead.", Rank.SHARED)
            case TransientText() | WeenieError() if self._is_about_attacking(message):
                return self.read_notice(message, traffic)
            case _ if self.reply:
                return None
            case combat.TargetedMeleeAttack(target=target) | combat.TargetedMissileAttack(target=target):
                if target == self.target and not self._is_stopping:
                    return Clue(Role.DETAIL, "The client set the next blow's height and power.")
                return Clue(Role.REPLY, "Another attack took its place.", Rank.SHARED)
            case combat.CancelAttack() if not self._is_stopping:
                return Clue(Role.DETAIL, "The client asked to stop.", Rank.SHARED)
            case combat.AttackDone() if message.error or self._is_stopping:
                return Clue(Role.REPLY, "The server ended the series of blows.")
        if is_gesture(own_movement(message, self.context)):
            return Clue(Role.GESTURE, "The character struck.")
        return self.read_approach(traffic)

    def _is_about_attacking(self, notice: TransientText | WeenieError) -> bool:
        if isinstance(notice, WeenieError):
            return notice.error in errors.ATTACK_FAILURES
        return "ammunition" in notice.text or bool(self._name and self._name in notice.text)

    def add(self, traffic: Traffic, clue: Clue) -> None:
        super().add(traffic, clue)
        message = traffic.message
        self._is_stopping |= isinstance(message, combat.CancelAttack)
        if isinstance(message, _Blow) and self._name is None:
            self._name, self.title = message.name, f"Attack {one_line(message.name)}"
        if isinstance(message, combat.AttackerNotification):
            self._hits, self._damage = self._hits + 1, self._damage + message.damage
        elif isinstance(message, combat.EvasionAttackerNotification):
            self._evaded += 1
        elif clue.role is Role.EFFECT:
            self._death = "Killed it" if isinstance(message, combat.KillerNotification) else self._death or "It died"
        self.has_arrived |= clue.role is Role.EFFECT

    def verdict(self) -> Verdict:
        hits = f"{counted(self._hits, 'hit')} for {self._damage:,}" if self._hits else ""
        evaded = f"{counted(self._evaded, 'blow')} evaded" if self._evaded else ""
        blows = " and ".join(filter(None, (hits, evaded)))
        if self._death:
            return Verdict(Status.DONE, f"{self._death}, after {blows}." if blows else f"{self._death}.")
        if blows:
            is_over = self.reply or self.is_overdue or self.is_cut_off
            return Verdict(Status.DONE if is_over else Status.UNDER_WAY, f"{blows}{'' if is_over else ' so far'}.")
        if notice := self.find(Role.NOTICE):
            return Verdict(Status.REFUSED, notice.step.text)
        if self.reply is None:
            return self.waiting("blow")
        if (failure := self.walk_failure()) and failure.status is Status.NEVER_ARRIVED:
            return failure
        if self.find(Role.GESTURE):
            return Verdict(Status.NO_EFFECT, "The character struck, and no hit or evasion was reported.")
        is_stopped = self._is_stopping or failure or self.reply.traffic.direction == "c2s"
        return Verdict(Status.CANCELLED if is_stopped else Status.NO_EFFECT, "It ended before any blow.")


class Cast(EndsWithUseDone, starts_with=CastTargetedSpell | CastUntargetedSpell):
    patience = 15.0

    def begin(self, message: CastTargetedSpell | CastUntargetedSpell) -> Clue:
        self.title = f"Cast {one_line(spell_of(self.context.library, message.spell).name)}"
        if isinstance(message, CastTargetedSpell):
            self.guid = self.target = message.target
            self.title += f" on {self.context.name(message.target)}"
        return Clue(Role.REQUEST, "The client asked to cast it.")

    def read_effect(self, traffic: Traffic) -> Clue | None:
        player = self.context.player
        match message := traffic.message:
            case _ if not self.is_prompt(traffic) or self.is_refused_at_once():
                return None
            case HearSpeech(chat_type=ChatType.SPELLCASTING) if message.sender == player and not self.reply:
                return Clue(Role.DETAIL, f"The character said {quote(message.text)}")
            case Script(script=PlayScript.FIZZLE) if message.guid == player and self.has_begun:
                return Clue(Role.CHANGE, "The spell fizzled.")
            case WeenieError(error=errors.FIZZLED) if self.has_begun:
                return Clue(Role.CHANGE, "The server said that it fizzled.")
            case SystemChat(chat_type=ChatType.MAGIC) if self.find(Role.GESTURE) and _is_about_our_spell(message.text):
                return Clue(Role.EFFECT, f"The server said {quote(message.text)}")
        return None

    def read_notice(self, notice: Notice, traffic: Traffic) -> Clue | None:
        """Once the gestures have begun, only an error about spells is taken for its failure."""
        is_about_spells = getattr(notice, "error", None) in errors.SPELL_FAILURES
        return super().read_notice(notice, traffic) if is_about_spells or not self.find(Role.GESTURE) else None

    def verdict(self) -> Verdict:
        if self.reply is None:
            return self.waiting("UseDone")
        if self.find(Role.CHANGE) or self.error == errors.FIZZLED:
            return Verdict(Status.FAILED, "The spell fizzled.")
        if refusal := self.refusal():
            return refusal._replace(status=Status.FAILED) if self.find(Role.GESTURE) else refusal
        if effect := self.find(Role.EFFECT):
            return Verdict(Status.DONE, f"It was cast. {effect.step.text}")
        if self.find(Role.GESTURE):
            return Verdict(Status.DONE, "It was cast.")
        return Verdict(Status.NO_EFFECT, "The server ended it with no error, but the character made no gesture.")


def _is_about_our_spell(line: str) -> bool:
    """Lines about others' spells on us, and about spells that run out, have the same type."""
    return (
        line.startswith(("You ", "With ", "Critical hit!")) and not line.startswith("You resist")
    ) or "your spell" in line
