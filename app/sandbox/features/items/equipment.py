"""Putting equipment on and taking it off."""

from app.sandbox.features.combat.stances import change_mode
from app.sandbox.features.handlers import in_world
from app.sandbox.features.items.inventory import find_movable, reach_for, refuse, root_entity, send_burden
from app.sandbox.model import errors, sounds
from app.sandbox.model.item import ATTACHMENTS, Item
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from protocol.enums import CombatMode, EquipSlot
from protocol.messages.items import GetAndWieldItem, WieldItem
from protocol.messages.objects import DeleteObject, ForceObjectDescSend, ParentEvent
from protocol.messages.properties import PublicUpdateInstanceId, PublicUpdatePropertyInt
from protocol.properties import InstanceIdKey, IntKey

_NEEDS_BOTH_HANDS = EquipSlot.MISSILE_WEAPON | EquipSlot.HELD
_IN_EITHER_HAND = _NEEDS_BOTH_HANDS | EquipSlot.MELEE_WEAPON | EquipSlot.SHIELD
_CONFLICTING_SLOTS: dict[int, int] = {
    EquipSlot.MELEE_WEAPON: _NEEDS_BOTH_HANDS,
    EquipSlot.SHIELD: _NEEDS_BOTH_HANDS | EquipSlot.SHIELD,
    EquipSlot.MISSILE_WEAPON: _IN_EITHER_HAND,
    EquipSlot.HELD: _IN_EITHER_HAND,
}
"""The slots that must be empty to equip each one. ACE refuses with no reason, and never empties them itself."""
_MODES: dict[int, CombatMode] = {EquipSlot.MISSILE_WEAPON: CombatMode.MISSILE, EquipSlot.HELD: CombatMode.MAGIC}


@in_world(GetAndWieldItem)
def _get_and_wield(world: World, player: Player, request: GetAndWieldItem) -> None:
    item = find_movable(world, player, request.guid, "Item not found!", to_carry=True)
    if item is None:
        return

    def pick_up() -> None:
        if wield(world, player, item, request.location):
            send_burden(player)
            world.broadcast(player, player.sound(sounds.PICK_UP_ITEM))

    if not item.template.slots:
        refuse(player, item.guid, errors.WRONG_SLOT)
    elif item.root is player.pack:
        wield(world, player, item, request.location)
    elif player.combat_mode != CombatMode.PEACE:
        refuse(player, item.guid, "Leave combat mode to equip something that you do not carry.")
    else:
        reach_for(world, player, root_entity(world, item), item, pick_up)


def may_wield(player: Player, item: Item, slot: int) -> bool:
    """Returns whether the item can be equipped in `slot`, and refuses the request if not."""
    if not slot & item.template.slots or player.pack.equipped_in(_CONFLICTING_SLOTS.get(item.template.slots, 0)):
        refuse(player, item.guid)
    elif in_the_way := player.pack.equipped_in(item.template.slots):
        refuse(player, item.guid, f"Your {in_the_way.name} is where the {item.name} would go.")
    else:
        return True
    return False


def wield(world: World, player: Player, item: Item, slot: int) -> bool:
    if not may_wield(player, item, slot):
        return False
    slot = item.template.slots  # Clothing fills all its slots, and nothing else here has more than one.
    detach_item(world, player, item)
    player.pack.equip(item, slot)
    if slot in ATTACHMENTS:
        world.send_to_others(player, player.sound(sounds.WIELD))
        hold, placement = ATTACHMENTS[slot]
        held = ParentEvent(
            parent=player.guid,
            guid=item.guid,
            location=hold,
            placement=placement,
            parent_instance_stamp=player.stamps["instance"],
            position_stamp=item.next_stamp("position"),
        )
        world.broadcast(player, held)
    world.broadcast(player, player.appearance_update())
    if slot in ATTACHMENTS:
        world.after(0.0, player, lambda: world.send_to_others(player, item.description()) if item.slot else None)
    # ACE clears both properties even here. Only WieldItem has the real slot.
    _clear_wielder(player, item)
    player.send(WieldItem(guid=item.guid, location=slot), player.sound(sounds.WIELD))
    if slot in ATTACHMENTS and player.combat_mode != CombatMode.PEACE:
        change_mode(world, player, _MODES.get(slot, CombatMode.MELEE))
    return True


def take_off(world: World, player: Player, item: Item, *, stays_in_sight: bool = False) -> None:
    slot = item.slot
    item.detach()
    if slot in ATTACHMENTS:
        world.send_to_others(player, player.sound(sounds.UNWIELD))
    world.broadcast(player, player.appearance_update())
    if slot in ATTACHMENTS:
        # Whoever can see a dropped thing land is sent a new description of it instead.
        gone = DeleteObject(guid=item.guid, instance_stamp=0)
        world.send_to_others(player, gone, only_out_of_sight=stays_in_sight)
    _clear_wielder(player, item)
    player.send(item.pickup_update(), player.sound(sounds.UNWIELD))
    if slot in ATTACHMENTS and player.combat_mode != CombatMode.PEACE:
        change_mode(world, player, CombatMode.MELEE)
    elif slot == EquipSlot.AMMUNITION and player.combat_mode == CombatMode.MISSILE:
        change_mode(world, player, CombatMode.PEACE)


def detach_item(world: World, player: Player, item: Item) -> None:
    """Takes an item out of the landscape, its equipment slot or its pack."""
    if item in world:
        world.remove(item, item.pickup_update())
    elif item.slot:
        take_off(world, player, item)
    else:
        item.detach()


def _clear_wielder(player: Player, item: Item) -> None:
    player.send(
        item.public_update(PublicUpdateInstanceId, InstanceIdKey.WIELDER, 0),
        item.public_update(PublicUpdatePropertyInt, IntKey.CURRENT_WIELDED_LOCATION, 0),
    )


@in_world(ForceObjectDescSend)
def _resend_appearance(world: World, player: Player, request: ForceObjectDescSend) -> None:
    if entity := world.find(player, request.guid):
        world.broadcast(entity, entity.appearance_update())
