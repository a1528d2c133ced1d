"""Says in words what a message shows about a thing that was used."""

from actors.actions.context import Context, quote
from actors.actions.story import Clue, Role
from actors.items.answers import ANSWERING_TYPES, Answers
from protocol.codec import Struct
from protocol.enums import Command, PhysicsState
from protocol.messages.character import ConfirmationRequest, StartBarber, UpdateTitle
from protocol.messages.chat import (
    EmoteText,
    HearRangedSpeech,
    HearSpeech,
    HearTell,
    PopupText,
    SystemChat,
)
from protocol.messages.items import CloseGroundContainer, InventoryRemoveObject, ViewContents
from protocol.messages.magic import MagicUpdateEnchantment, MagicUpdateSpell
from protocol.messages.movement import Interpreted, UpdateMotion
from protocol.messages.objects import DeleteObject, Script, SetState, Sound
from protocol.messages.properties import SetStackSize
from protocol.messages.vendors import ApproachVendor
from protocol.messages.writing import BookDataResponse
from protocol.names import SoundType
from protocol.wording import counted
from resources.tables.spells import spell_of

Speech = HearTell | HearSpeech | HearRangedSpeech | EmoteText
Private = HearTell | ViewContents | CloseGroundContainer | ApproachVendor | BookDataResponse
"""What only the one who used a thing is sent."""

_SWINGS: dict[int | None, str] = {Command.ON.short: "It opened.", Command.OFF.short: "It closed."}
_UNNAMED: dict[type, str] = {
    UpdateTitle: "The character was granted a title.",
    MagicUpdateSpell: "The character learned a spell.",
    StartBarber: "The barber's panel opened.",
}


def direct_effect(message: object, guid: int, context: Context) -> Clue | None:
    """Reads a message that names the thing, apart from what a creature does when it is left alone."""
    match message:
        case HearTell() | HearSpeech() | HearRangedSpeech() | EmoteText():
            return Clue(Role.EFFECT, f"It said {quote(message.text)}") if message.sender == guid else None
        case ViewContents(container=named) if named == guid:
            return Clue(Role.EFFECT, f"It opened, with {counted(len(message.contents), 'item')} inside.")
        case CloseGroundContainer(container=named) if named == guid:
            return Clue(Role.EFFECT, "It closed, and hid its contents.")
        case ApproachVendor(vendor=named) if named == guid:
            return Clue(Role.EFFECT, f"The vendor showed {counted(len(message.stock), 'ware')}.")
        case BookDataResponse(book=named) if named == guid:
            return Clue(Role.EFFECT, f"It showed {counted(len(message.pages), 'page')}.")
        case MagicUpdateEnchantment(enchantment=cast) if cast.caster == guid:
            return Clue(Role.CHANGE, f"It enchanted the character with {spell_of(context.library, cast.spell).name}.")
        case Struct() if isinstance(message, Answers) and guid in map(
            message.__dict__.get, ("guid", "crystal", "board")
        ):
            return _change(message, guid, context)
    return None


def _change(message: Struct, guid: int, context: Context) -> Clue | None:
    entity = context.entity(guid)
    match message:
        case UpdateMotion(movement=movement) if context.player and getattr(movement, "target", None) == context.player:
            return Clue(Role.CHANGE, "It turned to the character.")
        case UpdateMotion() | Sound() | Script() if entity and entity.is_creature:
            return None
        case UpdateMotion(movement=Interpreted(forward=motion)) if motion in _SWINGS:
            return Clue(Role.EFFECT, _SWINGS[motion])
        case Sound(sound=SoundType.OPEN_FAIL_DUE_TO_LOCK):
            return Clue(Role.LOCK, "Its lock rattled.")
        case Sound() | Script():
            return Clue(Role.CHANGE, "It made a sound." if isinstance(message, Sound) else "It showed an effect.")
        case SetState():
            is_ethereal = message.state & PhysicsState.ETHEREAL
            return Clue(
                Role.CHANGE, "It is now ethereal, so bodies pass through." if is_ethereal else "It is now solid."
            )
        case SetStackSize():
            return Clue(Role.CHANGE, f"Its stack is now {message.size:,}.")
        case InventoryRemoveObject() | DeleteObject():
            return Clue(Role.CHANGE, "It was used up.")
    return Clue(Role.CHANGE, "It moved." if isinstance(message, UpdateMotion) else "It changed.")


def unnamed_effect(message: object) -> Clue | None:
    """Reads what a Use can bring about without naming what was used."""
    match message:
        case SystemChat() if message.chat_type in ANSWERING_TYPES:
            return Clue(Role.HINT, f"The server said {quote(message.text)}")
        case PopupText():
            return Clue(Role.HINT, f"A pop-up said {quote(message.text)}")
        case ConfirmationRequest():
            return Clue(Role.HINT, f"The server asked {quote(message.text)}")
    return Clue(Role.HINT, text) if (text := _UNNAMED.get(type(message))) else None
