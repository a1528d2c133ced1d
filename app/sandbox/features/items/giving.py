"""Giving items to other players and to NPCs."""

from app.sandbox.features.approach import approach
from app.sandbox.features.handlers import in_world
from app.sandbox.features.items.equipment import take_off
from app.sandbox.features.items.inventory import consume, receive, refuse, send_burden
from app.sandbox.features.npcs import Npc
from app.sandbox.model import errors, sounds
from app.sandbox.model.entity import Entity
from app.sandbox.model.item import Item
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from protocol.character_options import Option
from protocol.messages.chat import WeenieErrorWithString
from protocol.messages.items import GiveObjectRequest
from protocol.messages.objects import DeleteObject


@in_world(GiveObjectRequest)
def _give(world: World, player: Player, request: GiveObjectRequest) -> None:
    recipient, item = world.find_creature(player, request.target), player.pack.find(request.guid)
    if player.is_occupied:
        refuse(player, request.guid, errors.TOO_BUSY)
    elif recipient is None or recipient is player:
        refuse(player, request.guid, "Target not found!")
    elif item is None:
        refuse(player, request.guid, "Item not found!")
    elif not 0 < request.amount <= item.count:
        refuse(player, request.guid, "The stack does not hold that many.")
    else:

        def offer(arrived: bool) -> None:
            if not arrived or recipient not in world or item.root is not player.pack or request.amount > item.count:
                refuse(player, item.guid, error=errors.CANCELLED)
            elif isinstance(recipient, Player):
                _give_to_player(world, player, recipient, item, request.amount)
            else:
                _give_to_npc(world, player, recipient, item)

        approach(world, player, recipient, offer, turn=True)


def _give_to_player(world: World, player: Player, recipient: Player, item: Item, amount: int) -> None:
    if recipient.is_busy or not recipient.has_option(Option.ACCEPT_GIFTS):
        error = errors.TOO_BUSY_FOR_GIFTS if recipient.has_option(Option.ACCEPT_GIFTS) else errors.NOT_TAKING_GIFTS
        player.send(WeenieErrorWithString(error=error, text=recipient.name))
        refuse(player, item.guid)
        recipient.send_chat(f"{player.name} offered you {item.label}, which you did not take.")
    elif not recipient.pack.pack_with_room(item) or not recipient.character.can_lift(item.burden):
        refuse(player, item.guid)
    else:
        gift = _hand_over(world, player, recipient, item, amount)
        receive(recipient, gift)
        if gift is item:
            player.send(DeleteObject(guid=item.guid, instance_stamp=0))
        recipient.send_chat(f"{player.name} gives you {gift.label}.")


def _give_to_npc(world: World, player: Player, recipient: Entity, item: Item) -> None:
    """Offers an item to an NPC. As on ACE, it takes one of a stack, however many are offered."""
    if isinstance(recipient, Npc) and item.template in recipient.accepted:
        _hand_over(world, player, recipient, item, 1)
        recipient.tell(player, f"Thank you, {player.name}. That is kind.")
    else:
        player.send(WeenieErrorWithString(error=errors.GIFT_UNWANTED, text=recipient.name))
        refuse(player, item.guid)


def _hand_over(world: World, player: Player, recipient: Entity, item: Item, amount: int) -> Item:
    gift = Item(next(world.dynamic_guids), item.template, amount) if amount < item.count else item
    if gift is item and item.slot:
        take_off(world, player, item)
        send_burden(player)
    else:
        consume(player, item, amount)
    if gift is item:
        player.send(item.placement_event(recipient.guid))
    player.send_chat(f"You hand {gift.label} to {recipient.name}.")
    world.broadcast(recipient, recipient.sound(sounds.RECEIVE_ITEM))
    return gift
