"""Raising stats, titles, quests, the barber, confirmations and changes of options."""

from collections.abc import Mapping
from typing import Annotated

from protocol.codec import (
    F64,
    I32,
    MINOR,
    U32,
    Bool,
    Counted,
    GameAction,
    GameEvent,
    Guid,
    Hashed,
    Id,
    IfBytesRemain,
    Named,
    Struct,
    Text,
)
from protocol.enums import ConfirmationType
from protocol.messages.options import CharacterOptions, Shortcut
from protocol.messages.properties import AttributeKey, SkillKey, VitalKey


class RaiseVital(GameAction, sub_opcode=0x0044):
    vital: VitalKey
    experience: U32


class RaiseAttribute(GameAction, sub_opcode=0x0045):
    attribute: AttributeKey
    experience: U32


class RaiseSkill(GameAction, sub_opcode=0x0046):
    skill: SkillKey
    experience: U32


class TrainSkill(GameAction, sub_opcode=0x0047):
    skill: SkillKey
    credits: I32


class CharacterTitle(GameEvent, sub_opcode=0x0029):
    version: U32 = 1
    current: U32 = 0
    titles: Annotated[tuple[U32, ...], Counted(U32)] = ()


class UpdateTitle(GameEvent, sub_opcode=0x002B):
    title: U32
    shown: Bool = 0


class SetTitle(GameAction, sub_opcode=0x002C):
    title: U32


class QueryAge(GameAction, sub_opcode=0x01C2):
    """Asks for a character's time played, which on ACE is always the player's.

    The original client sends 0 for the player, which ACE reads as "".
    """

    target: Guid = 0


class QueryAgeResponse(GameEvent, sub_opcode=0x01C3):
    name: Text = ""
    age: Text


class QueryBirth(GameAction, sub_opcode=0x01C4):
    target: Guid = 0


class Contract(Struct):
    version: U32 = 0
    id: U32
    stage: U32
    seconds_until_done: F64 = 0.0
    seconds_until_repeat: F64 = 0.0


class ContractTrackerTable(GameEvent, sub_opcode=0x0314):
    contracts: Annotated[Mapping[U32, Contract], Hashed(32)]


class ContractTracker(GameEvent, sub_opcode=0x0315):
    contract: Contract
    deleted: Bool = 0
    shown: Bool = 0
    unused: Annotated[bytes | None, Counted(12), IfBytesRemain(), MINOR] = None
    """The original servers send 12 bytes more than they fill in. These hold leftover memory, which nothing reads."""


class AbandonContract(GameAction, sub_opcode=0x0316):
    contract: U32


class Face(Struct):
    palette: Id
    head: Id
    hair: Id
    default_hair: Id
    eyes: Id
    default_eyes: Id
    nose: Id
    default_nose: Id
    mouth: Id
    default_mouth: Id
    skin_palette: Id
    hair_palette: Id
    eyes_palette: Id
    setup: Id
    first_option: I32 = 0
    second_option: I32 = 0


class StartBarber(GameEvent, sub_opcode=0x0075):
    face: Face


class FinishBarber(GameAction, sub_opcode=0x0311):
    face: Face


Confirmation = Annotated[U32, Named(ConfirmationType)]


class ConfirmationRequest(GameEvent, sub_opcode=0x0274):
    type: Confirmation
    context: U32
    text: Text


class ConfirmationResponse(GameAction, sub_opcode=0x0275):
    type: Confirmation
    context: U32
    accepted: Bool


class ConfirmationDone(GameEvent, sub_opcode=0x0276):
    type: Confirmation
    context: U32


class SetSingleCharacterOption(GameAction, sub_opcode=0x0005):
    option: U32
    value: Bool


class SetCharacterOptions(GameAction, sub_opcode=0x01A1):
    options: CharacterOptions


class AddShortcut(GameAction, sub_opcode=0x019C):
    shortcut: Shortcut


class RemoveShortcut(GameAction, sub_opcode=0x019D):
    index: U32


class AddSpellFavorite(GameAction, sub_opcode=0x01E3):
    spell: U32
    index: U32
    spell_bar: U32


class RemoveSpellFavorite(GameAction, sub_opcode=0x01E4):
    spell: U32
    spell_bar: U32


class SpellbookFilter(GameAction, sub_opcode=0x0286):
    filters: Id


class SetDesiredComponentLevel(GameAction, sub_opcode=0x0224):
    class_id: U32
    amount: I32
