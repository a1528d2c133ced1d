"""Works out where an item is worn, and what has to come off first. ACE does neither for us."""

from collections.abc import Sequence

from actors.messages.entity import Entity
from protocol.enums import EquipSlot

_MAIN_HAND = EquipSlot.MELEE_WEAPON | EquipSlot.MISSILE_WEAPON | EquipSlot.HELD | EquipSlot.TWO_HANDED
_CLOTHES_AND_ARMOR = EquipSlot.NECK - 1


def slots_for(item: Entity, equipment: Sequence[Entity], wanted: int | None = None) -> int:
    """Returns the slots to use, or 0. A garment takes all that it fits; anything else takes one, free if possible."""
    fits = item.game.valid_locations or 0
    if fits == EquipSlot.MELEE_WEAPON and wanted == EquipSlot.SHIELD:
        return wanted
    allowed = fits if wanted is None else fits & wanted
    if allowed & _CLOTHES_AND_ARMOR:
        return fits
    choices = [slot.value for slot in EquipSlot if slot & allowed]
    if item.wielded_location in choices:
        return item.wielded_location or 0
    taken = {each.wielded_location for each in equipment}
    return next((slot for slot in choices if slot not in taken), choices[0] if choices else 0)


def conflicting_items(item: Entity, slots: int, equipment: Sequence[Entity]) -> list[Entity]:
    return [worn for worn in equipment if worn.guid != item.guid and _clash(item, slots, worn)]


def _clash(item: Entity, slots: int, worn: Entity) -> bool:
    worn_slots = worn.wielded_location or 0
    if slots & _CLOTHES_AND_ARMOR and item.game.priority:
        # Boots go over trousers, though both name the shins.
        return bool(item.game.priority & (worn.game.priority or 0))
    if slots & worn_slots or (slots & _MAIN_HAND and worn_slots & _MAIN_HAND):
        return True
    return _rules_out(item, slots, worn, worn_slots) or _rules_out(worn, worn_slots, item, slots)


def _rules_out(weapon: Entity, slots: int, other: Entity, other_slots: int) -> bool:
    is_launcher = slots == EquipSlot.MISSILE_WEAPON and bool(weapon.game.ammo_type)
    if other_slots == EquipSlot.AMMUNITION:
        return is_launcher and weapon.game.ammo_type != other.game.ammo_type
    if other_slots != EquipSlot.SHIELD:
        return False
    is_second_weapon = other.game.valid_locations == EquipSlot.MELEE_WEAPON
    needs_both_hands = is_launcher or slots in (EquipSlot.TWO_HANDED, EquipSlot.HELD)
    return needs_both_hands or (is_second_weapon and slots == EquipSlot.MISSILE_WEAPON)
