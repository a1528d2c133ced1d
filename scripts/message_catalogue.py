"""Writes docs/message-catalogue.md from the message declarations. Run it as `python -m scripts.message_catalogue`."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

import protocol.messages  # noqa: F401
from protocol.codec import GameAction, GameEvent, Message, Struct, declared_messages
from protocol.messages.ace_names import ACE_NAMES

PAGE = Path(__file__).parents[1] / "docs" / "message-catalogue.md"

SEEN = frozenset({
    "AddShortcut", "AllegianceUpdate", "AllegianceUpdateDone", "AllegianceUpdateRequest", "ApproachVendor",
    "AttackDone", "AttackerNotification", "AutonomousPosition", "BookDataResponse", "BookPageData",
    "BookPageDataResponse", "BuyItems", "CancelAttack", "CastTargetedSpell", "ChangeCombatMode", "CharacterCreate",
    "CharacterCreateResponse", "CharacterList", "CharacterTitle", "CloseGroundContainer", "CombatCommenceAttack",
    "ContractTracker", "CreateObject", "DDDEnd", "DDDEndReply", "DDDInterrogation", "DDDInterrogationResponse",
    "DefenderNotification", "DeleteObject", "DropItem", "EnterWorld", "EnterWorldRequest",
    "EvasionAttackerNotification", "EvasionDefenderNotification", "ForceObjectDescSend", "FriendsListUpdate",
    "GetAndWieldItem", "GiveObjectRequest", "HearRangedSpeech", "HearSpeech", "HearTell", "HouseQuery", "HouseStatus",
    "IdentifyObject", "IdentifyObjectResponse", "InventoryPutObjIn3D", "InventoryPutObjInContainer",
    "InventoryRemoveObject", "InventoryServerSaveFailed", "ItemAppraiseDone", "Jump", "KillerNotification", "LogOff",
    "LoggedOff", "LoginComplete", "MagicDispelEnchantment", "MagicPurgeEnchantments", "MagicRemoveEnchantment",
    "MagicUpdateEnchantment", "MagicUpdateSpell", "MoveToState", "NoLongerViewingContents", "ObjDescEvent",
    "ParentEvent", "PickupEvent", "PlayerCreate", "PlayerDescription", "PlayerKilled", "PlayerTeleport", "PopupText",
    "PrivateUpdateAttribute", "PrivateUpdateAttribute2ndLevel", "PrivateUpdatePosition", "PrivateUpdatePropertyBool",
    "PrivateUpdatePropertyFloat", "PrivateUpdatePropertyInstanceId", "PrivateUpdatePropertyInt",
    "PrivateUpdatePropertyInt64", "PrivateUpdateSkill", "PublicUpdateInstanceId", "PublicUpdatePropertyBool",
    "PublicUpdatePropertyDataId", "PublicUpdatePropertyInt", "PutItemInContainer", "QueryHealth", "QueryItemMana",
    "QueryItemManaResponse", "RaiseAttribute", "RaiseSkill", "Script", "SellItems", "ServerName", "ServerReady",
    "SetCharacterOptions", "SetStackSize", "SetState", "SetTurbineChatChannels", "Sound", "StackableMerge",
    "SystemChat", "Talk", "TargetedMeleeAttack", "TeleToLifestone", "TrainSkill", "TransientText", "TurbineChat",
    "UpdateHealth", "UpdateMotion", "UpdatePosition", "UpdateTitle", "UseDone", "UseItem", "UseWithTarget",
    "VectorUpdate", "VictimNotification", "ViewContents", "WeenieError", "WeenieErrorWithString", "WieldItem",
})  # fmt: skip
"""The messages that occur in the real captures. A conformance test checks this list."""

_INTRODUCTION = """\
# Message catalogue

The {count} wire messages of [`acdream.messages`](messages.md), by topic, with the structs that they hold. The client
sends `c2s` messages and the server sends `s2c`. `python -m scripts.message_catalogue` generates this page.

Two opcodes are envelopes, and a sub-opcode follows them here. A game action (`F7B1`) also has the field `sequence`, and
a game event (`F7B0`) has `recipient` and `sequence`. Opcodes are hexadecimal. Fields in italics have a default.
A message is "seen" if its layout has been [checked against real captures](messages.md#what-is-checked).

"ACE's names" are those that differ from ours by more than a `GameMessage`, `GameEvent` or `GameAction` prefix. Filters
accept them too. Where ACE uses one name for both directions, such as `Tell`, it keeps the meaning that it has here.
"""


def catalogue() -> str:
    declared = declared_messages()
    topics = sorted({each.__module__ for each in declared})
    sections = [line for topic in topics for line in _section(sys.modules[topic], declared)]
    return "\n".join([_INTRODUCTION.format(count=len(declared)), *sections])


def _section(topic: ModuleType, declared: list[type[Message]]) -> Iterator[str]:
    yield f"## {topic.__name__.rpartition('.')[2].replace('_', ' ').capitalize()}\n\n{_first_sentence(topic)}\n"
    classes = [each for each in vars(topic).values() if isinstance(each, type) and each.__module__ == topic.__name__]
    yield "| Message | Direction | Opcode | Seen | ACE's names | Fields | Meaning |\n|" + " --- |" * 7
    for message in (each for each in classes if each in declared):
        opcode = " ".join(f"{code:04X}" for code in (message.opcode, message.sub_opcode) if code is not None)
        ace_names = ", ".join(f"`{name}`" for name, ours in ACE_NAMES.items() if message.__name__ in ours)
        yield _row(message, message.direction, f"`{opcode}`", "yes" if message.__name__ in SEEN else "", ace_names)
    structs = [each for each in classes if issubclass(each, Struct) and not issubclass(each, Message)]
    if rows := [_row(each) for each in structs if not each.__name__.startswith("_")]:
        yield "\n| Struct | Fields | Meaning |\n| --- | --- | --- |"
        yield from rows
    yield ""


def _row(record: type[Struct], *columns: str) -> str:
    envelope = next((each.model_fields for each in (GameAction, GameEvent) if issubclass(record, each)), {})
    fields = [
        f"`{name}`" if field.is_required() else f"*`{name}`*"
        for name, field in record.model_fields.items()
        if name not in envelope
    ]
    return f"| {' | '.join([f'`{record.__name__}`', *columns, ', '.join(fields), _first_sentence(record)])} |"


def _first_sentence(documented: object) -> str:
    text = " ".join((documented.__doc__ or "").split())
    return re.split(r"(?<=\.) (?=[A-Z`])", text)[0].replace("|", r"\|")


if __name__ == "__main__":
    PAGE.write_text(catalogue(), encoding="utf-8", newline="\n")
