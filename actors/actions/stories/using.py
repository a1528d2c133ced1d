"""The stories of requests that end with a UseDone, which names nothing and is the same for most failures."""

from actors.actions.context import Context, quote
from actors.actions.stories.effects import Private, direct_effect, unnamed_effect
from actors.actions.stories.walking import Approach
from actors.actions.story import LINGER, Clue, Evidence, Rank, Role, Verdict
from actors.messages.actions import Status
from actors.messages.entity import Kind
from actors.messages.session import Traffic
from actors.requests.refusals import Notice
from protocol.codec import Queue
from protocol.enums import ChatType
from protocol.errors import CANCELLED, describe_error
from protocol.messages.chat import SystemChat
from protocol.messages.items import (
    InventoryPutObjInContainer,
    InventoryServerSaveFailed,
    UseDone,
    UseItem,
    UseWithTarget,
)
from protocol.messages.movement import PlayerTeleport
from protocol.messages.objects import DeleteObject, SetState
from protocol.messages.vendors import ApproachVendor, BuyItems, Goods, SellItems
from protocol.wording import counted

_LOCKED = "is locked"
_MAX_NAMED = 3


class EndsWithUseDone(Approach):
    @property
    def error(self) -> int:
        done = self.reply.traffic.message if self.reply else None
        return done.error if isinstance(done, UseDone) else 0

    def read(self, traffic: Traffic) -> Clue | None:
        message = traffic.message
        if isinstance(message, UseDone):
            return None if self.reply else self._read_done(message)
        clue = self.read_effect(traffic) if traffic.direction == "s2c" else None
        clue = clue or self.read_approach(traffic)
        if clue is None and isinstance(message, Notice):
            clue = self.read_notice(message, traffic)
        # Two Uses of one door get identical answers, so a story skips a clue that it already has.
        if clue and clue.role is not Role.REPORT:
            return None if any(each.clue[:2] == clue[:2] and self.counts(each) for each in self.evidence) else clue
        return clue

    def read_effect(self, traffic: Traffic) -> Clue | None:
        raise NotImplementedError

    def _read_done(self, done: UseDone) -> Clue:
        """A refusal comes at once. Otherwise it ends a request that has had its effect or lost its walk."""
        if done.error:
            text = f"The server ended it with error 0x{done.error:04X}, {quote(describe_error(done.error))}"
            is_likely = bool(self.interruption()) if done.error == CANCELLED else not self.has_begun
        else:
            text = "The server ended it, with no error."
            is_likely = bool(self.interruption() or any(map(self.find, (Role.EFFECT, Role.LOCK, Role.CHANGE))))
        return Clue(Role.REPLY, text, Rank.UNLIKELY if self.is_overdue else Rank.LIKELY if is_likely else Rank.POSSIBLE)

    def is_refused_at_once(self) -> bool:
        return self.error not in (0, CANCELLED)

    def counts(self, evidence: Evidence) -> bool:
        names_nothing = evidence.clue.role in (Role.NOTICE, Role.HINT)
        return not names_nothing or self.is_near_reply(evidence) or self._follows_gesture(evidence)

    def _follows_gesture(self, evidence: Evidence) -> bool:
        gesture = self.find(Role.GESTURE)
        return gesture is not None and evidence.step.number > gesture.step.number

    def refusal(self) -> Verdict | None:
        reason = self.reply if self.error else self.find(Role.NOTICE)
        return Verdict(Status.REFUSED, reason.step.text) if reason else None


class Use(EndsWithUseDone, starts_with=UseItem | UseWithTarget):
    def begin(self, message: UseItem | UseWithTarget) -> Clue:
        context, self.guid = self.context, getattr(message, "target", message.guid)
        self._things = {message.guid, self.guid or 0} - {context.player or 0}
        self._names = [entity.name for guid in self._things if (entity := context.entities.get(guid))]
        entity, placed = context.entity(self.guid), context.entities.get(self.guid)
        self._may_talk = entity is None or entity.is_creature
        self._may_teleport = self._may_talk or (entity is not None and entity.kind is Kind.PORTAL)
        self.target = None if self.guid == context.player or (placed and placed.carried) else self.guid
        self.title = f"Use {context.name(message.guid)}"
        if isinstance(message, UseWithTarget):
            self.title += f" on {context.name(message.target)}"
        return Clue(Role.REQUEST, "The client asked to use it.")

    def read_effect(self, traffic: Traffic) -> Clue | None:
        message = traffic.message
        if isinstance(message, DeleteObject) and self.is_walking and not self.is_within_reach():
            return None
        if isinstance(message, PlayerTeleport):
            return self._read_teleport(traffic)
        if isinstance(message, Notice | SystemChat) and _LOCKED in (text := getattr(message, "text", "")):
            return self._weigh(Clue(Role.LOCK, f"The server said {quote(text)}"), traffic)
        clue = next(filter(None, (direct_effect(message, guid, self.context) for guid in sorted(self._things))), None)
        clue = clue or unnamed_effect(message)
        return clue and self._weigh(clue, traffic)

    def _read_teleport(self, traffic: Traffic) -> Clue | None:
        """Touching a portal on the way to it works too. Any other walk is cut short by a teleport."""
        if self.is_far_away() or self.is_refused_at_once() or self.find(Role.LOCK):
            return None
        is_plausible = not self.find(Role.EFFECT) and (self.reply is not None or not self.is_walking)
        is_ours = self._may_teleport or (is_plausible and self.is_prompt(traffic))
        return Clue(Role.EFFECT, "It teleported the character.", Rank.SHARED) if is_ours else None

    def _weigh(self, clue: Clue, traffic: Traffic) -> Clue | None:
        """Ranks a clue by when it came. It is marked doubtful if anybody near the thing could have caused it."""
        message = traffic.message
        is_text = isinstance(message, SystemChat)
        has_failed = self.is_refused_at_once() or (self.reply and self.find(Role.LOCK))
        if has_failed and clue.role is not Role.LOCK and not (is_text and self.error):
            return None
        if not self.is_prompt(traffic) or (self.is_superseded and self.is_explained()):
            is_named = any(name in getattr(message, "text", "") for name in self._names)
            is_reply = self._may_talk and clue.role is not Role.LOCK and (is_named or not is_text)
            is_stopping = isinstance(message, SetState) and self.find(Role.EFFECT)
            return clue._replace(rank=Rank.UNLIKELY) if is_reply or is_stopping else None
        is_doubtful = clue.role is not Role.HINT and not isinstance(message, Private) and self.is_far_away()
        return clue._replace(rank=self._rank(message, is_doubtful=is_doubtful), is_doubtful=is_doubtful)

    def _rank(self, message: object, *, is_doubtful: bool) -> Rank:
        """ACE sends the news of objects just after the reply, and everything else before it or with it."""
        is_news_of_objects = getattr(message, "queue", None) == Queue.WORLD
        if self.is_superseded or (self.reply and not is_news_of_objects and self.is_explained()):
            return Rank.UNLIKELY
        is_expected = is_news_of_objects if self.reply else self.has_begun
        return Rank.LIKELY if is_expected and not (is_doubtful or self.interruption()) else Rank.POSSIBLE

    def counts(self, evidence: Evidence) -> bool:
        """What anybody could have caused counts only if we had stopped walking, and the reply follows it.

        ACE replies at once, and retail waited for a door to stop swinging.
        """
        is_effect = evidence.clue.role in (Role.EFFECT, Role.CHANGE, Role.LOCK)
        if not is_effect or isinstance(evidence.traffic.message, Private | PlayerTeleport):
            return super().counts(evidence)
        if evidence.clue.is_doubtful or evidence.step.time < self.walked_on_from:
            return self.is_near_reply(evidence) and not self.interruption()
        return not self.reply or self.is_near_reply(evidence, LINGER) or self._follows_gesture(evidence)

    def verdict(self) -> Verdict:
        effect, change, hint = map(self.find, (Role.EFFECT, Role.CHANGE, Role.HINT))
        if self.reply is None:
            has_answered = effect and (self.is_overdue or self.is_cut_off)
            return Verdict(Status.DONE, effect.step.text) if effect and has_answered else self.waiting("UseDone")
        if effect and (not self.error or isinstance(effect.traffic.message, PlayerTeleport)):
            return Verdict(Status.DONE, effect.step.text)
        if self.find(Role.LOCK):
            return Verdict(Status.LOCKED, "It is locked.")
        if change and not self.error:
            return Verdict(Status.DONE, (hint or change).step.text)
        if failure := (None if self.is_refused_at_once() else self.walk_failure()) or self.refusal():
            return failure
        if hint:
            is_recipe = getattr(hint.traffic.message, "chat_type", None) == ChatType.CRAFT
            if is_recipe and not self.find(Role.GESTURE):
                return Verdict(Status.REFUSED, hint.step.text)
            is_unsure = isinstance(hint.traffic.message, SystemChat) and not self.has_begun
            return Verdict(Status.SENT if is_unsure else Status.DONE, hint.step.text)
        return Verdict(Status.NO_EFFECT, "The server ended it with no error, and nothing came of it.")


class Trade(EndsWithUseDone, starts_with=BuyItems | SellItems):
    def begin(self, message: BuyItems | SellItems) -> Clue:
        self.guid, self._is_sale = message.vendor, isinstance(message, SellItems)
        goods, vendor = _describe_goods(message.goods, self.context), self.context.name(message.vendor)
        self.title = f"Sell {goods} to {vendor}" if self._is_sale else f"Buy {goods} from {vendor}"
        return Clue(Role.REQUEST, f"The client asked to {'sell' if self._is_sale else 'buy'}.")

    def read_effect(self, traffic: Traffic) -> Clue | None:
        match traffic.message:
            case _ if self.reply:
                return None
            case InventoryPutObjInContainer(guid=guid, container=self.guid) if self._is_sale:
                return Clue(Role.EFFECT, f"{self.context.name(guid)} went to the vendor.")
            case InventoryPutObjInContainer() if not self._is_sale:
                return Clue(Role.EFFECT, "It went into a pack.")
            case ApproachVendor(vendor=self.guid):
                return Clue(Role.CHANGE, "The vendor showed its wares again.")
            case InventoryServerSaveFailed(guid=self.context.player):
                return Clue(Role.DETAIL, "The vendor refused.")
        return None

    def read_notice(self, notice: Notice, traffic: Traffic) -> Clue | None:
        return None if self.reply and self.find(Role.EFFECT) else super().read_notice(notice, traffic)

    def verdict(self) -> Verdict:
        if self.reply is None:
            return self.waiting("UseDone")
        if self.find(Role.EFFECT):
            done, notice = "Sold." if self._is_sale else "Bought.", self.find(Role.NOTICE)
            return Verdict(Status.DONE, f"{done} {notice.step.text}" if notice else done)
        if refusal := self.refusal():
            return refusal
        if self.find(Role.DETAIL):
            return Verdict(Status.REFUSED, "The server gave no reason.")
        return Verdict(Status.SENT, "The server ended it with no error, and no item changed hands.")


def _describe_goods(goods: tuple[Goods, ...], context: Context) -> str:
    if not 0 < len(goods) <= _MAX_NAMED:
        return counted(len(goods), "item")
    return ", ".join(f"{each.amount:,} x " * (each.amount != 1) + context.name(each.guid) for each in goods)
