"""The stories of item moves, whose replies name the item."""

from actors.actions.context import Context, quote
from actors.actions.stories.effects import Speech, direct_effect
from actors.actions.stories.walking import Approach
from actors.actions.story import Clue, Evidence, Rank, Role, Verdict
from actors.messages.actions import Status
from actors.messages.session import Traffic
from actors.requests.refusals import Notice
from actors.requests.replies import Move, MoveReply, completes, is_refused_by
from protocol.errors import CANCELLED, describe_error
from protocol.messages import items
from protocol.messages.objects import PickupEvent


class ItemMove(Approach, starts_with=Move):
    def begin(self, message: Move) -> Clue:
        context = self.context
        self._request, self.guid = message, message.guid
        self.title, self._done = _describe(message, context)
        self.target = _walk_target(message, context)
        self._is_poll = _changes_nothing(message, context)
        return Clue(Role.REQUEST, "The client asked to move it.")

    @property
    def failure(self) -> items.InventoryServerSaveFailed | None:
        reply = self.reply.traffic.message if self.reply else None
        return reply if isinstance(reply, items.InventoryServerSaveFailed) else None

    def is_shown(self) -> bool:
        return not self._is_poll

    def is_refused_at_once(self) -> bool:
        return self.reply is not None and (self.failure is None or self.failure.error != CANCELLED)

    def read(self, traffic: Traffic) -> Clue | None:
        message = traffic.message
        if isinstance(message, MoveReply) and not self.reply and completes(message, self._request):
            return Clue(Role.REPLY, self._done, Rank.UNLIKELY if self.interruption() else self._rank(self.has_begun))
        if isinstance(message, items.InventoryServerSaveFailed):
            return (
                self._read_failure(message) if not self.reply and is_refused_by(message.guid, self._request) else None
            )
        if isinstance(message, Notice):
            return self.read_notice(message, traffic) if self.failure or not self.reply else None
        if isinstance(message, Speech) and isinstance(self._request, items.GiveObjectRequest) and self.reply:
            clue = direct_effect(message, self._request.target, self.context)
            return clue and Clue(Role.DETAIL, clue.text, Rank.UNLIKELY)
        if isinstance(message, PickupEvent) and self.failure and message.guid == self.guid and self.is_prompt(traffic):
            return (
                Clue(Role.GONE, "Someone else picked it up.", Rank.SHARED) if self.failure.error == CANCELLED else None
            )
        return self.read_approach(traffic)

    def _read_failure(self, failed: items.InventoryServerSaveFailed) -> Clue:
        is_likely = (
            bool(self.interruption() or self.find(Role.GONE)) if failed.error == CANCELLED else not self.has_begun
        )
        reason = (
            f"with error 0x{failed.error:04X}, {quote(describe_error(failed.error))}"
            if failed.error
            else "with no reason."
        )
        return Clue(Role.REPLY, f"The server answered {reason}", self._rank(is_likely))

    def _rank(self, is_likely: bool) -> Rank:
        return Rank.UNLIKELY if self.is_overdue else Rank.LIKELY if is_likely else Rank.POSSIBLE

    def counts(self, evidence: Evidence) -> bool:
        if evidence.clue.role is Role.GONE:  # Our own pickup takes it out of the world too.
            return self.failure is not None
        return evidence.clue.role is not Role.NOTICE or (self.failure is not None and self.is_near_reply(evidence))

    def verdict(self) -> Verdict:
        if self._is_poll:
            return Verdict(Status.SENT, "It was there already.")
        if self.reply is None:
            return self.waiting("answer")
        if self.failure is None:
            return Verdict(Status.DONE, self._done)
        if self.failure.error == CANCELLED and (failure := self.walk_failure()):
            return failure
        notice = None if self.failure.error not in (0, CANCELLED) else self.find(Role.NOTICE)
        return Verdict(Status.REFUSED, (notice or self.reply).step.text)


def _describe(move: Move, context: Context) -> tuple[str, str]:
    """Returns the title of a move, and the sentence for its success."""
    name, item = context.name(move.guid), context.entities.get(move.guid)
    amount = getattr(move, "amount", 1)
    some = f"{amount:,} x {name}" if amount != 1 else name
    match move:
        case items.PutItemInContainer(container=container):
            is_ours = context.is_player(container) or context.inventory.pack(container)
            if is_ours and item and item.wielder:
                return f"Take off {name}", "It is in a pack."
            if is_ours and item and not context.inventory.find(item.guid):
                return f"Pick up {name}", "It is in a pack."
            place = "the main pack" if context.is_player(container) else context.name(container)
            return f"Put {name} in {place}", "It is there."
        case items.GetAndWieldItem():
            return f"Equip {name}", "It is equipped."
        case items.GiveObjectRequest():
            return f"Give {some} to {context.name(move.target)}", "It was handed over."
        case items.StackableMerge():
            return f"Merge {some} into {context.name(move.target)}", "The stacks were merged."
        case items.StackableSplitToContainer():
            return f"Split off {some}", "The stack was split."
    return f"Drop {some}", "It is on the ground."


def _walk_target(move: Move, context: Context) -> int | None:
    """Returns what the server may walk us to: the recipient, a loose item, or a chest that is not ours."""
    if isinstance(move, items.GiveObjectRequest):
        return move.target
    for guid in (move.guid, getattr(move, "container", None), getattr(move, "target", None)):
        entity = context.entities.get(guid)
        for _ in range(2):  # A pack in a chest.
            entity = context.entities.get(entity.container or entity.wielder) if entity and entity.carried else entity
        if guid and not context.is_player(guid) and (entity is None or entity.guid != context.player):
            return entity.guid if entity else guid
    return None


def _changes_nothing(move: Move, context: Context) -> bool:
    """Whether it puts a pack's first item first. That is how a client asks whether ACE is still busy."""
    if not isinstance(move, items.PutItemInContainer) or move.placement:
        return False
    pack = context.inventory.pack(move.container)
    return pack is not None and any(first.guid == move.guid for first in (*pack.items[:1], *pack.packs[:1]))
