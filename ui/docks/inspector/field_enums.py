"""Maps each field to the enum that names its keys or values. It loads a thousand names, so it is imported lazily."""

from enum import IntEnum, IntFlag

from protocol import enums, properties
from protocol.codec.layout import layout_of
from protocol.codec.tree import names_for
from protocol.messages.objects import GameDescription
from protocol.properties import values

Names = type[IntEnum] | type[IntFlag]

KEYS: dict[str, type[IntEnum]] = {
    "ints": properties.IntKey,
    "int64s": properties.Int64Key,
    "bools": properties.BoolKey,
    "floats": properties.FloatKey,
    "strings": properties.StringKey,
    "data_ids": properties.DataIdKey,
    "instance_ids": properties.InstanceIdKey,
    "positions": properties.PositionKey,
}
NAMED: dict[str, Names] = {
    "state": enums.PhysicsState,
    "placement": values.Placement,
    "parent_location": values.ParentLocation,
}
_INTS: dict[Names, str] = {
    enums.CombatMode: "COMBAT_MODE",
    enums.DamageType: "DAMAGE_TYPE RESISTANCE_MODIFIER_TYPE",
    enums.EquipSlot: "VALID_LOCATIONS CURRENT_WIELDED_LOCATION",
    enums.ItemType: "ITEM_TYPE TARGET_TYPE MERCHANDISE_ITEM_TYPES HOOK_ITEM_TYPE",
    enums.PhysicsState: "PHYSICS_STATE",
    enums.SkillId: "WEAPON_SKILL APPRAISAL_ITEM_SKILL USE_REQUIRES_SKILL USE_REQUIRES_SKILL_SPEC",
    values.AmmoType: "AMMO_TYPE",
    values.AttackType: "ATTACK_TYPE",
    values.AttunedStatus: "ATTUNED",
    values.BondedStatus: "BONDED",
    values.CombatUse: "COMBAT_USE",
    values.Coverage: "CLOTHING_PRIORITY",
    values.CreatureType: "CREATURE_TYPE SLAYER_CREATURE_TYPE FRIEND_TYPE FOE_TYPE",
    values.Gender: "GENDER",
    values.Heritage: "HERITAGE_GROUP HERITAGE_SPECIFIC_ARMOR",
    values.HookType: "HOOK_TYPE",
    values.ImbuedEffect: "IMBUED_EFFECT IMBUED_EFFECT_2 IMBUED_EFFECT_3 IMBUED_EFFECT_4 IMBUED_EFFECT_5",
    values.Material: "MATERIAL_TYPE",
    values.ParentLocation: "PARENT_LOCATION",
    values.Placement: "PLACEMENT PLACEMENT_POSITION",
    values.PlayerKillerStatus: "PLAYER_KILLER_STATUS",
    values.PortalRestriction: "PORTAL_BITMASK",
    values.RadarBehavior: "SHOWABLE_ON_RADAR",
    values.RadarColor: "RADAR_BLIP_COLOR",
    values.UiEffect: "UI_EFFECTS",
    values.Usable: "ITEM_USEABLE",
    values.WeaponType: "WEAPON_TYPE",
    values.WieldRequirement: "WIELD_REQUIREMENTS WIELD_REQUIREMENTS_2 WIELD_REQUIREMENTS_3 WIELD_REQUIREMENTS_4",
}
NAMED |= {f"ints.{properties.IntKey[key]}": names for names, keys in _INTS.items() for key in keys.split()}
GAME_MARKS = {f"game.{field.name}": field.marks for field in layout_of(GameDescription).fields}
NAMED |= {field: named.names for field, marks in GAME_MARKS.items() if (named := names_for(marks))}
