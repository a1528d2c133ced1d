"""The kinds of item that exist in the sandbox."""

from typing import NamedTuple

from app.sandbox.village import Icon, Model
from protocol.enums import DamageType, EquipSlot, ItemType, SkillId, VitalId


class Weapon(NamedTuple):
    skill: SkillId
    damage_type: DamageType
    min_damage: int
    max_damage: int


class ItemTemplate(NamedTuple):
    name: str
    class_id: int
    item_type: ItemType = ItemType.MISC
    model: Model = Model.ITEM
    value: int = 0
    burden: int = 0
    """Per unit of a stack, as `value` is."""
    long_description: str = ""
    max_stack: int = 1
    slots: int = 0
    """The EquipSlot bits where it can be worn or held."""
    capacity: int = 0
    uses: int = 0
    weapon: Weapon | None = None
    armor: int = 0
    restores: tuple[VitalId, int] | None = None
    material: int = 0
    pages: tuple[str, ...] = ()

    @property
    def icon(self) -> Icon:
        return Icon.__members__.get(self.model.name, Icon.ITEM)


FISTS = Weapon(SkillId.LIGHT_WEAPONS, DamageType.BLUDGEON, 2, 4)
_BLADE = Weapon(SkillId.LIGHT_WEAPONS, DamageType.SLASH, 7, 10)
_RANGED = Weapon(SkillId.MISSILE_WEAPONS, DamageType.PIERCE, 7, 9)
_IRON = 61
_TORSO = EquipSlot.CHEST_WEAR | EquipSlot.ABDOMEN_WEAR | EquipSlot.UPPER_ARM_WEAR

PYREAL = ItemTemplate("Pyreal", 273, ItemType.MONEY, Model.COINS, 1, max_stack=25_000)
TAPER = ItemTemplate("Prismatic Taper", 0xF006, ItemType.SPELL_COMPONENT, Model.TAPER, 22, 6, max_stack=1000)
WAND = ItemTemplate(
    "Training Wand", 0xF020, ItemType.CASTER, Model.WAND, 10, 50, "Hold it to cast spells.", slots=EquipSlot.HELD
)
SWORD = ItemTemplate(
    "Short Sword",
    0xF021,
    ItemType.MELEE_WEAPON,
    Model.SWORD,
    80,
    350,
    slots=EquipSlot.MELEE_WEAPON,
    weapon=_BLADE,
    material=_IRON,
)
DAGGER = SWORD._replace(
    name="Dagger", class_id=0xF022, model=Model.DAGGER, value=40, burden=135, weapon=_BLADE._replace(max_damage=8)
)
BOW = ItemTemplate(
    "Shortbow", 0xF023, ItemType.MISSILE_WEAPON, Model.BOW, 80, 450, slots=EquipSlot.MISSILE_WEAPON, weapon=_RANGED
)
ARROW = ItemTemplate(
    "Arrow", 0xF024, ItemType.MISSILE_WEAPON, Model.ARROW, 1, 5, max_stack=250, slots=EquipSlot.AMMUNITION
)
SHIELD = ItemTemplate("Round Shield", 0xF025, ItemType.ARMOR, Model.SHIELD, 60, 600, slots=EquipSlot.SHIELD, armor=20)
TUNIC = ItemTemplate("Red Tunic", 0xF026, ItemType.CLOTHING, Model.TUNIC, 20, 75, slots=_TORSO, armor=10)
PACK = ItemTemplate("Pack", 0xF027, ItemType.CONTAINER, Model.PACK, 40, 15, capacity=24)
POTION = ItemTemplate(
    "Health Potion", 0xF028, ItemType.FOOD, Model.POTION, 20, 15, max_stack=100, restores=(VitalId.HEALTH, 25)
)
APPLE = ItemTemplate("Apple", 0xF029, ItemType.FOOD, Model.APPLE, 4, 10, max_stack=100, restores=(VitalId.STAMINA, 10))
KIT = ItemTemplate("Healing Kit", 0xF02A, ItemType.MISC, Model.HEALING_KIT, 30, 50, "Use it on the wounded.", uses=10)
KEY = ItemTemplate("Iron Key", 0xF02B, ItemType.KEY, Model.KEY, 10, 20, "It fits any lock in the village.", uses=3)
GEM = ItemTemplate("Amber", 0xF02C, ItemType.GEM, Model.GEM, 120, 5, "A shopkeeper would pay well for it.")
UST = ItemTemplate("Ust", 20646, ItemType.TINKERING_TOOL, Model.ITEM, 10, 10, "Carry it to salvage swords and daggers.")
SALVAGE = ItemTemplate(
    "Iron Salvage", 0xF02D, ItemType.TINKERING_MATERIAL, Model.ITEM, 10, 100, uses=100, material=_IRON
)
GUIDE = ItemTemplate(
    *("Village Guide", 0xF02E, ItemType.WRITABLE, Model.BOOK, 10, 25),
    pages=(
        "The inn stands north of the square. Its door shuts by itself, and its cellar is quite dry.",
        "Buy a blade and a healing kit from the shopkeeper, and touch the life stone before you go below.",
        "The portal leads to the caves. A rat lives by the way in. The skeletons beyond it carry the vault's key.",
    ),
)

ITEM_TEMPLATES = (
    PYREAL,
    TAPER,
    WAND,
    SWORD,
    DAGGER,
    BOW,
    ARROW,
    SHIELD,
    TUNIC,
    PACK,
    POTION,
    APPLE,
    KIT,
    KEY,
    GEM,
    UST,
    GUIDE,
)

ItemCounts = tuple[tuple[ItemTemplate, int], ...]
"""Item templates, and how many of each."""
