"""The changes that a property update makes to an entity's other fields: many keys mirror a described field."""

from typing import Any

from pydantic import ValidationError

from actors.messages.entity import Entity, fraction, kind_of
from protocol.enums import DescriptionFlag
from protocol.properties import BoolKey, DataIdKey, FloatKey, InstanceIdKey, IntKey, StringKey
from protocol.properties.values import PlayerKillerStatus

Changes = dict[str, Any]

STACK_SIZE = IntKey.STACK_SIZE.value

_DESCRIBED: dict[str, dict[int, str]] = {
    "ints": {
        IntKey.ITEM_TYPE: "item_type",
        IntKey.CLOTHING_PRIORITY: "priority",
        IntKey.ENCUMBRANCE_VAL: "burden",
        IntKey.ITEMS_CAPACITY: "item_capacity",
        IntKey.CONTAINERS_CAPACITY: "container_capacity",
        IntKey.VALID_LOCATIONS: "valid_locations",
        IntKey.CURRENT_WIELDED_LOCATION: "wielded_location",
        IntKey.MAX_STACK_SIZE: "max_stack_size",
        IntKey.STACK_SIZE: "stack_size",
        IntKey.ITEM_USEABLE: "usable",
        IntKey.UI_EFFECTS: "ui_effects",
        IntKey.VALUE: "value",
        IntKey.AMMO_TYPE: "ammo_type",
        IntKey.COMBAT_USE: "combat_use",
        IntKey.MAX_STRUCTURE: "max_structure",
        IntKey.STRUCTURE: "structure",
        IntKey.TARGET_TYPE: "target_type",
        IntKey.RADAR_BLIP_COLOR: "radar_color",
        IntKey.MATERIAL_TYPE: "material",
        IntKey.SHOWABLE_ON_RADAR: "radar_behavior",
    },
    "floats": {FloatKey.USE_RADIUS: "use_radius"},
    "strings": {StringKey.NAME: "name", StringKey.PLURAL_NAME: "plural_name"},
    "data_ids": {
        DataIdKey.ICON: "icon",
        DataIdKey.ICON_OVERLAY: "icon_overlay",
        DataIdKey.ICON_UNDERLAY: "icon_underlay",
        DataIdKey.SPELL: "spell",
    },
    "instance_ids": {
        InstanceIdKey.MONARCH: "monarch",
        InstanceIdKey.HOUSE_OWNER: "house_owner",
        InstanceIdKey.PET_OWNER: "pet_owner",
    },
}
_FLAGS: dict[int, DescriptionFlag] = {
    BoolKey.STUCK: DescriptionFlag.STUCK,
    BoolKey.ATTACKABLE: DescriptionFlag.ATTACKABLE,
    BoolKey.INSCRIBABLE: DescriptionFlag.INSCRIBABLE,
    BoolKey.UI_HIDDEN: DescriptionFlag.UI_HIDDEN,
    BoolKey.HIDDEN_ADMIN: DescriptionFlag.HIDDEN_ADMIN,
}
_STATUS_FLAGS: dict[int, DescriptionFlag] = {
    PlayerKillerStatus.PK: DescriptionFlag.PLAYER_KILLER,
    PlayerKillerStatus.FREE: DescriptionFlag.FREE_PK,
    PlayerKillerStatus.PK_LITE: DescriptionFlag.PK_LITE,
}


def property_changes(entity: Entity, table: str, key: int, value: Any) -> Changes:
    if name := _DESCRIBED.get(table, {}).get(key):
        return redescribed(entity, **{name: value & 0xFFFFFFFF if table == "ints" else value})
    match table, key:
        case "instance_ids", InstanceIdKey.CONTAINER:
            return {"container": value or None}
        case "instance_ids", InstanceIdKey.WIELDER:
            return {"wielder": value or None}
        case "floats", FloatKey.TRANSLUCENCY:
            return {"translucency": fraction(value)}
        case "ints", IntKey.PLAYER_KILLER_STATUS:
            return _flagged(entity, sum(_STATUS_FLAGS.values()), _STATUS_FLAGS.get(value, 0))
        case "bools", _ if flag := _FLAGS.get(key):
            return _flagged(entity, flag, flag if value else 0)
    return {}


def stack_changes(entity: Entity, size: int, value: int) -> Changes:
    """Returns the changes for a new stack size. The server omits the new burden, so it is scaled."""
    burden = entity.game.burden and min(entity.burden * size // entity.stack_size, 0xFFFF)
    return redescribed(entity, stack_size=min(size, 0xFFFF), value=value, burden=burden)


def redescribed(entity: Entity, **fields: Any) -> Changes:
    """Returns the changes that update the description, or none if a value is too wide for its field."""
    try:
        game = entity.game.replace(**fields)
    except ValidationError:
        return {}
    return {"game": game, "kind": kind_of(game)}


def _flagged(entity: Entity, cleared: int, raised: int) -> Changes:
    return redescribed(entity, description_flags=entity.flags & ~int(cleared) | int(raised))
