"""Creating, updating and deleting objects."""

from collections.abc import Mapping
from typing import Annotated

from protocol import properties
from protocol.codec import (
    ALIGN_AFTER,
    F32,
    F64,
    HEX,
    MINOR,
    U8,
    U16,
    U32,
    ClientMessage,
    Counted,
    Guid,
    Hashed,
    Id,
    IfFlag,
    IfPositive,
    IfPresent,
    Named,
    NamedOnDemand,
    Packed,
    PackedId,
    Queue,
    ServerMessage,
    Sized,
    Struct,
    Text,
    Vector,
)
from protocol.enums import DescriptionFlag, EquipSlot, ItemType, PhysicsState
from protocol.messages.movement import Movement, Position
from protocol.messages.named import (
    AMMO_TYPES,
    SCRIPTS,
    CoverageBits,
    MaterialName,
    ParentLocationName,
    PlacementName,
    SoundName,
)

ModelId = Annotated[int, PackedId(0x01000000), HEX]
PaletteId = Annotated[int, PackedId(0x04000000), HEX]
TextureId = Annotated[int, PackedId(0x05000000), HEX]
IconId = Annotated[int, PackedId(0x06000000), HEX]
State = Annotated[U32, Named(PhysicsState)]


class SubPalette(Struct):
    palette: PaletteId
    offset: U8
    length: U8


class TextureSwap(Struct):
    part: U8
    old: TextureId
    new: TextureId


class PartSwap(Struct):
    part: U8
    model: ModelId


class Appearance(Struct):
    version: U8 = 0x11
    sub_palette_count: U8 = 0
    texture_count: U8 = 0
    part_count: U8 = 0
    palette: Annotated[PaletteId | None, IfPositive("sub_palette_count")] = None
    sub_palettes: Annotated[tuple[SubPalette, ...], Counted("sub_palette_count")] = ()
    textures: Annotated[tuple[TextureSwap, ...], Counted("texture_count")] = ()
    parts: Annotated[tuple[PartSwap, ...], Counted("part_count"), ALIGN_AFTER] = ()


class Attachment(Struct):
    guid: Guid
    location: ParentLocationName


class ObjectStamps(Struct):
    position: U16 = 0
    movement: U16 = 0
    state: U16 = 0
    vector: U16 = 0
    teleport: U16 = 0
    server_control: U16 = 0
    force_position: U16 = 0
    appearance: U16 = 0
    instance: Annotated[U16, ALIGN_AFTER] = 0


class PhysicsDescription(Struct):
    flags: Id = 0
    state: State
    movement: Annotated[Movement | None, Sized(U32), IfFlag(0x10000)] = None
    autonomous: Annotated[U32 | None, IfPresent("movement"), MINOR] = None
    placement: Annotated[PlacementName | None, IfFlag(0x20000)] = None
    position: Annotated[Position | None, IfFlag(0x8000)] = None
    motion_table: Annotated[Id | None, IfFlag(0x2)] = None
    sound_table: Annotated[Id | None, IfFlag(0x800)] = None
    effect_table: Annotated[Id | None, IfFlag(0x1000)] = None
    setup: Annotated[Id | None, IfFlag(0x1)] = None
    parent: Annotated[Attachment | None, IfFlag(0x20)] = None
    children: Annotated[tuple[Attachment, ...] | None, Counted(U32), IfFlag(0x40)] = None
    scale: Annotated[F32 | None, IfFlag(0x80)] = None
    friction: Annotated[F32 | None, IfFlag(0x100)] = None
    elasticity: Annotated[F32 | None, IfFlag(0x200)] = None
    translucency: Annotated[F32 | None, IfFlag(0x40000)] = None
    velocity: Annotated[Vector | None, IfFlag(0x4)] = None
    acceleration: Annotated[Vector | None, IfFlag(0x8)] = None
    angular_velocity: Annotated[Vector | None, IfFlag(0x10)] = None
    default_script: Annotated[U32 | None, SCRIPTS, IfFlag(0x2000)] = None
    default_script_intensity: Annotated[F32 | None, IfFlag(0x4000)] = None
    stamps: ObjectStamps


class HouseRestrictions(Struct):
    version: Id
    open: U32
    monarch: Guid
    guests: Annotated[Mapping[Guid, U32], Hashed(768)]
    """1 for a guest who may also use the storage."""


class GameDescription(Struct):
    """An object's game properties, such as its name, type and value, as opposed to its physics."""

    flags: Id = 0
    name: Text
    class_id: Packed
    icon: Annotated[IconId, MINOR] = 0
    item_type: Annotated[U32, Named(ItemType)]
    description_flags: Annotated[U32, Named(DescriptionFlag), ALIGN_AFTER] = 0
    second_flags: Annotated[Id | None, IfFlag(0x4000000, "description_flags")] = None
    plural_name: Annotated[Text | None, IfFlag(0x1), MINOR] = None
    item_capacity: Annotated[U8 | None, IfFlag(0x2)] = None
    container_capacity: Annotated[U8 | None, IfFlag(0x4)] = None
    ammo_type: Annotated[U16 | None, AMMO_TYPES, IfFlag(0x100)] = None
    value: Annotated[U32 | None, IfFlag(0x8)] = None
    usable: Annotated[Id | None, NamedOnDemand(lambda: properties.Usable), IfFlag(0x10)] = None
    use_radius: Annotated[F32 | None, IfFlag(0x20)] = None
    target_type: Annotated[U32 | None, Named(ItemType), IfFlag(0x80000)] = None
    ui_effects: Annotated[Id | None, NamedOnDemand(lambda: properties.UiEffect), IfFlag(0x80)] = None
    combat_use: Annotated[U8 | None, NamedOnDemand(lambda: properties.CombatUse), IfFlag(0x200)] = None
    structure: Annotated[U16 | None, IfFlag(0x400)] = None
    max_structure: Annotated[U16 | None, IfFlag(0x800)] = None
    stack_size: Annotated[U16 | None, IfFlag(0x1000)] = None
    max_stack_size: Annotated[U16 | None, IfFlag(0x2000)] = None
    container: Annotated[Guid | None, IfFlag(0x4000)] = None
    wielder: Annotated[Guid | None, IfFlag(0x8000)] = None
    valid_locations: Annotated[U32 | None, Named(EquipSlot), IfFlag(0x10000)] = None
    wielded_location: Annotated[U32 | None, Named(EquipSlot), IfFlag(0x20000)] = None
    priority: Annotated[CoverageBits | None, IfFlag(0x40000)] = None
    radar_color: Annotated[U8 | None, NamedOnDemand(lambda: properties.RadarColor), IfFlag(0x100000)] = None
    radar_behavior: Annotated[U8 | None, NamedOnDemand(lambda: properties.RadarBehavior), IfFlag(0x800000)] = None
    script: Annotated[U16 | None, SCRIPTS, IfFlag(0x8000000)] = None
    workmanship: Annotated[F32 | None, IfFlag(0x1000000)] = None
    burden: Annotated[U16 | None, IfFlag(0x200000)] = None
    spell: Annotated[U16 | None, IfFlag(0x400000)] = None
    house_owner: Annotated[Guid | None, IfFlag(0x2000000)] = None
    house_restrictions: Annotated[HouseRestrictions | None, IfFlag(0x4000000)] = None
    hook_item_types: Annotated[U32 | None, Named(ItemType), IfFlag(0x20000000)] = None
    monarch: Annotated[Guid | None, IfFlag(0x40)] = None
    hook_type: Annotated[U16 | None, NamedOnDemand(lambda: properties.HookType), IfFlag(0x10000000)] = None
    icon_overlay: Annotated[IconId | None, IfFlag(0x40000000)] = None
    icon_underlay: Annotated[IconId | None, IfFlag(0x1, "second_flags")] = None
    material: Annotated[MaterialName | None, IfFlag(0x80000000)] = None
    cooldown_id: Annotated[U32 | None, IfFlag(0x2, "second_flags")] = None
    cooldown_duration: Annotated[F64 | None, IfFlag(0x4, "second_flags")] = None
    pet_owner: Annotated[Guid | None, IfFlag(0x8, "second_flags"), ALIGN_AFTER] = None


class ObjectDescription(ServerMessage, queue=Queue.WORLD):
    guid: Guid
    appearance: Annotated[Appearance, MINOR]
    physics: PhysicsDescription
    game: GameDescription


class CreateObject(ObjectDescription, opcode=0xF745):
    """Describes an object to the client. If that instance is already known, it is updated in place."""


class UpdateObject(ObjectDescription, opcode=0xF7DB):
    """Describes an object again. The client rebuilds it from this description."""


class PlayerCreate(ServerMessage, opcode=0xF746, queue=Queue.WORLD):
    guid: Guid


class DeleteObject(ServerMessage, opcode=0xF747, queue=Queue.WORLD):
    guid: Guid
    instance_stamp: Annotated[U16, ALIGN_AFTER]


class ObjDescEvent(ServerMessage, opcode=0xF625, queue=Queue.WORLD):
    """An object's appearance has changed."""

    guid: Guid
    appearance: Annotated[Appearance, MINOR]
    instance_stamp: U16
    appearance_stamp: U16


class SetState(ServerMessage, opcode=0xF74B, queue=Queue.WORLD):
    guid: Guid
    state: State
    instance_stamp: U16
    state_stamp: U16


class PickupEvent(ServerMessage, opcode=0xF74A, queue=Queue.WORLD):
    """An object was taken off the landscape, as by being picked up. It still exists."""

    guid: Guid
    instance_stamp: U16
    position_stamp: U16


class ParentEvent(ServerMessage, opcode=0xF749, queue=Queue.WORLD):
    """An object is now held by another, such as a weapon by its wielder."""

    parent: Guid
    guid: Guid
    location: ParentLocationName
    placement: PlacementName
    parent_instance_stamp: U16
    position_stamp: U16


class Sound(ServerMessage, opcode=0xF750, queue=Queue.WORLD):
    guid: Guid
    sound: SoundName
    volume: F32 = 1.0


class Script(ServerMessage, opcode=0xF755, queue=Queue.WORLD):
    """Plays a particle effect on an object."""

    guid: Guid
    script: Annotated[U32, SCRIPTS]
    speed: F32 = 1.0


class ForceObjectDescSend(ClientMessage, opcode=0xF6EA, queue=Queue.CONTROL):
    """Asks for an object's ObjDescEvent."""

    guid: Guid
