"""What the player learns by examining something."""

from collections.abc import Mapping
from typing import Annotated

from protocol.codec import (
    F32,
    F64,
    HEX,
    I32,
    I64,
    U16,
    U32,
    Bool,
    Counted,
    GameAction,
    GameEvent,
    Guid,
    Hashed,
    Id,
    IfFlag,
    Named,
    Struct,
    Text,
)
from protocol.enums import DamageType
from protocol.messages import properties
from protocol.messages.items import Slots
from protocol.messages.named import AMMO_TYPES, ErrorName
from protocol.messages.properties import SkillKey


class ArmorProfile(Struct):
    """Multipliers of the armor level, by damage type."""

    slash: F32
    pierce: F32
    bludgeon: F32
    cold: F32
    fire: F32
    acid: F32
    nether: F32
    electric: F32


class Highlights(Struct):
    """Two bit sets over a group of stats: those that spells have changed, and those that they have improved."""

    changed: Annotated[U16, HEX] = 0
    better: Annotated[U16, HEX] = 0


class CreatureStats(Struct):
    strength: U32
    endurance: U32
    quickness: U32
    coordination: U32
    focus: U32
    self_: U32
    stamina: U32
    mana: U32
    max_stamina: U32
    max_mana: U32


class CreatureProfile(Struct):
    flags: Id = 0
    health: U32
    max_health: U32
    stats: Annotated[CreatureStats | None, IfFlag(0x8)] = None
    highlights: Annotated[Highlights | None, IfFlag(0x1)] = None


class WeaponProfile(Struct):
    damage_type: Annotated[U32, Named(DamageType)]
    speed: I32
    skill: SkillKey
    damage: U32
    variance: F64
    damage_factor: F64
    length: F64
    max_velocity: F64
    offense: F64
    velocity_is_estimate: Bool = 0


class HookProfile(Struct):
    flags: Id = 0
    valid_locations: Slots
    ammo_type: Annotated[U32, AMMO_TYPES] = 0


class ArmorLevels(Struct):
    head: U32
    chest: U32
    abdomen: U32
    upper_arm: U32
    lower_arm: U32
    hand: U32
    upper_leg: U32
    lower_leg: U32
    foot: U32


class IdentifyObject(GameAction, sub_opcode=0x00C8):
    guid: Guid


class IdentifyObjectResponse(GameEvent, sub_opcode=0x00C9):
    guid: Guid
    flags: Id = 0
    success: Bool = 1
    ints: Annotated[Mapping[properties.IntName, I32], Hashed(16), IfFlag(0x1)] = {}
    int64s: Annotated[Mapping[properties.Int64Name, I64], Hashed(8), IfFlag(0x2000)] = {}
    bools: Annotated[Mapping[properties.BoolName, Bool], Hashed(8), IfFlag(0x2)] = {}
    floats: Annotated[Mapping[properties.FloatName, F64], Hashed(8), IfFlag(0x4)] = {}
    strings: Annotated[Mapping[properties.StringName, Text], Hashed(8), IfFlag(0x8)] = {}
    data_ids: Annotated[Mapping[properties.DataIdName, Id], Hashed(8), IfFlag(0x1000)] = {}
    spells: Annotated[tuple[U32, ...], Counted(U32), IfFlag(0x10)] = ()
    """Spell ids. The top bit marks a spell that was cast on the item, rather than one of its own."""
    armor: Annotated[ArmorProfile | None, IfFlag(0x80)] = None
    creature: Annotated[CreatureProfile | None, IfFlag(0x100)] = None
    weapon: Annotated[WeaponProfile | None, IfFlag(0x20)] = None
    hook: Annotated[HookProfile | None, IfFlag(0x40)] = None
    armor_highlights: Annotated[Highlights | None, IfFlag(0x200)] = None
    weapon_highlights: Annotated[Highlights | None, IfFlag(0x800)] = None
    resistance_highlights: Annotated[Highlights | None, IfFlag(0x400)] = None
    armor_levels: Annotated[ArmorLevels | None, IfFlag(0x4000)] = None


class ItemAppraiseDone(GameEvent, sub_opcode=0x01CB):
    """Ends an appraisal. Only the original servers send it."""

    error: ErrorName = 0


class QueryItemMana(GameAction, sub_opcode=0x0263):
    guid: Guid


class QueryItemManaResponse(GameEvent, sub_opcode=0x0264):
    guid: Guid
    fraction: F32
    success: Bool
