"""Tells which of the messages around a Use answer it. ACE's UseDone names nothing, and neither do many of those."""

from pydantic import BaseModel

from actors.chat.incoming import to_chat_line
from actors.messages.entity import Entity
from actors.messages.items import Reply
from actors.requests.refusals import Notice
from actors.requests.task import RequestTask
from protocol.codec import Message
from protocol.enums import ChatType, ConfirmationType
from protocol.messages import properties
from protocol.messages.character import ConfirmationRequest, StartBarber, UpdateTitle
from protocol.messages.chat import EmoteText, HearRangedSpeech, HearSpeech, HearTell, PopupText, SystemChat
from protocol.messages.chess import JoinGameResponse
from protocol.messages.housing import HouseProfile
from protocol.messages.items import InventoryPutObjInContainer, InventoryRemoveObject, ViewContents
from protocol.messages.magic import MagicUpdateEnchantment, MagicUpdateSpell
from protocol.messages.movement import PlayerTeleport, UpdateMotion
from protocol.messages.objects import DeleteObject, Script, SetState, Sound, UpdateObject
from protocol.messages.vendors import ApproachVendor
from protocol.messages.writing import BookDataResponse

_Speech = HearTell | HearSpeech | HearRangedSpeech | EmoteText
_Updates = properties.SetStackSize | properties.PublicUpdatePropertyBool | properties.PublicUpdatePropertyInt
_Changes = _Updates | UpdateObject | SetState | InventoryRemoveObject | DeleteObject | Sound | Script | UpdateMotion
_Panels = BookDataResponse | ViewContents | ApproachVendor | HouseProfile | JoinGameResponse
_Unnamed = PopupText | UpdateTitle | MagicUpdateSpell | StartBarber | ConfirmationRequest | PlayerTeleport
"""What a Use can do to us without naming what was used. Little else does these."""
_Gains = (
    InventoryPutObjInContainer
    | MagicUpdateEnchantment
    | properties.PrivateUpdatePropertyInt
    | properties.PrivateUpdatePropertyInt64
    | properties.PrivateUpdateSkill
    | properties.PrivateUpdateAttribute2ndLevel
)
"""What a Use can do to us, but so can much else."""
Answers = _Speech | _Changes | _Panels | _Unnamed | _Gains

_FROM_PLAYERS = (ConfirmationType.SWEAR_ALLEGIANCE, ConfirmationType.FELLOWSHIP)
ANSWERING_TYPES = (ChatType.BROADCAST, ChatType.SYSTEM, ChatType.MAGIC, ChatType.ADVANCEMENT, ChatType.CRAFT)
"""The types of system chat that can answer a Use."""
_AGE = 125
_GIVES = " gives you "


def direct_answers(task: RequestTask, thing: Entity) -> list[Message]:
    """Returns the messages that name the thing, apart from what a creature does when left alone."""
    found: list[Message] = []
    for message in task.received(_Speech | _Changes | _Panels | MagicUpdateEnchantment):
        match message:
            case UpdateMotion(guid=thing.guid) if thing.is_creature:
                is_answer = getattr(message.movement, "target", None) == task.world.player
            case Sound() | Script() if thing.is_creature:
                is_answer = False
            case MagicUpdateEnchantment():
                is_answer = message.enchantment.caster == thing.guid
            case _:
                names = ("sender", "guid", "book", "container", "vendor", "crystal", "board")
                is_answer = any(getattr(message, name, None) == thing.guid for name in names)
        found += [message] * is_answer
    return found


def unnamed_effects(task: RequestTask) -> list[BaseModel]:
    """Returns the titles, spells, pop-ups, questions and teleports that came after the server had found the target."""
    action = task.action
    if action is None:
        return []
    found_at = action.found_at if action.target else 0.0
    # A teleport that comes before the reply to a walk may instead be what cut the walk short.
    teleports_after = action.ended_at if action.has_walked else found_at
    return [
        message
        for time, message in task.timed(_Unnamed)
        if not (isinstance(message, ConfirmationRequest) and message.type in _FROM_PLAYERS)
        and (time > teleports_after if isinstance(message, PlayerTeleport) else time >= found_at)
    ]


def answering_text(task: RequestTask, thing: Entity) -> list[SystemChat]:
    """Returns the lines with no sender that name the thing, or that came with the UseDone."""
    prompt = task.received(SystemChat, with_reply=True)
    lines = (line for line in task.received(SystemChat) if _may_answer(line, thing))
    return [line for line in lines if thing.name in line.text or (line in prompt and not task.is_contested(line))]


def items_given(task: RequestTask, thing: Entity) -> list[int]:
    """Returns the guids of what was put in our packs, but for another's gifts, which ACE announces after each."""
    guids: list[int] = []
    for message in task.received(InventoryPutObjInContainer | SystemChat):
        if isinstance(message, SystemChat):
            del guids[len(guids) - _is_gift_of_another(message, thing) :]
        elif task.world.inventory.pack(message.container):
            guids.append(message.guid)
    return guids


def reply_of(task: RequestTask, thing: Entity) -> Reply:
    direct, lines, changes = direct_answers(task, thing), [], []
    for message in task.received(Answers | Notice | SystemChat):
        if isinstance(message, _Speech | Notice | SystemChat | PopupText):
            is_answer = message in direct if isinstance(message, _Speech) else _may_answer(message, thing)
            is_answer &= not task.is_contested(message)
            lines += [line] if is_answer and (line := to_chat_line(message, "")) else []
        elif message in direct or (isinstance(message, _Unnamed | _Gains) and not _is_age(message)):
            changes.append(message)
    items = filter(None, map(task.world.inventory.find, items_given(task, thing)))
    return Reply(tuple(lines), tuple(items), tuple(changes))


def _may_answer(line: BaseModel, thing: Entity) -> bool:
    return not isinstance(line, SystemChat) or (
        line.chat_type in ANSWERING_TYPES and not _is_gift_of_another(line, thing)
    )


def _is_gift_of_another(line: SystemChat, thing: Entity) -> bool:
    return _GIVES in line.text and not line.text.startswith(thing.name + _GIVES)


def _is_age(message: BaseModel) -> bool:
    """ACE sends our character's age every few seconds."""
    return isinstance(message, properties.PrivateUpdatePropertyInt) and message.key == _AGE
