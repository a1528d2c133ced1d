"""Lists the differences between a client's world and the server's."""

import math

import acdream
from app.sandbox.model.item import ATTACHMENTS, Item
from app.sandbox.model.player import Player
from physics.visibility import can_see
from protocol.enums import VitalId

CLOSE = 0.1
"""Metres."""


def differences(me, world):
    player = world.entities.get(me.guid)
    if player is None or me.phase is not acdream.Phase.IN_WORLD:
        yield f"the client is {me.phase.lower()}, and the server has {'the' if player else 'no'} character"
        return
    for what, ours, theirs in (*_landscape(me, world, player), *_belongings(me, player), *_condition(me, player)):
        if ours != theirs:
            yield f"{what}: {ours} on the client, {theirs} on the server"


def _landscape(me, world, player):
    known = {each.guid: each for each in me.entities}
    for thing in world.visible_to(player):
        name, entity, pose = f"{thing.name} 0x{thing.guid:08X}", known.get(thing.guid), me.pose_of(thing.guid)
        yield f"{name} is in the landscape", bool(entity and pose and not entity.carried), True
        if not (entity and pose):
            continue
        yield f"the state of {name}", hex(entity.state), hex(thing.body.state)
        if thing not in world.drives and math.dist(pose[1:4], thing.body.pose[1:4]) > CLOSE:
            yield f"the place of {name}", pose, thing.body.pose
        if isinstance(thing, Item):
            yield f"the size of {name}", entity.stack_size, thing.count
        if isinstance(thing, Player) and thing is not player:
            held = sorted(each.guid for each in known.values() if each.parent == thing.guid)
            yield (
                f"what {name} holds",
                held,
                sorted(each.guid for each in thing.pack.equipped if each.slot in ATTACHMENTS),
            )
    for guid, entity in known.items():
        pose = me.pose_of(guid)
        if pose and can_see(world.library, player.body.cell, pose.cell):
            yield (
                f"{entity.name} 0x{guid:08X} is in sight",
                True,
                player.known.get(world.entities.get(guid)) == math.inf,
            )


def _belongings(me, player):
    pack = player.pack
    packs = (pack, *(each.contents for each in pack.packs))
    yield (
        "the packs",
        [[(each.guid, each.stack_size, each.structure or 0) for each in held.contents] for held in me.packs],
        [[(each.guid, each.count, each.uses) for each in (*held.items, *held.packs)] for held in packs],
    )
    yield (
        "the equipment",
        sorted((each.guid, each.wielded_location, each.stack_size) for each in me.equipment),
        sorted((each.guid, int(each.slot), each.count) for each in pack.equipped),
    )
    yield "coins and burden", (me.coins, me.burden), (player.character.coins, pack.burden)
    if me.contents:
        shown = player.open_container and sorted(
            each.guid for each in (*player.open_container.contents.items, *player.open_container.contents.packs)
        )
        yield "the open container", sorted(each.guid for each in me.contents), shown


def _condition(me, player):
    sheet, vitals = player.character.sheet, me.vitals
    for key in (VitalId.HEALTH, VitalId.STAMINA, VitalId.MANA):
        vital = getattr(vitals, key.name.lower())
        yield key.name.lower(), (vital.current, vital.maximum), (sheet.current[key], sheet.maximum(key))
    yield "being dead", me.is_dead, not player.is_alive
    yield "the stance", int(me.stance), int(player.combat_mode)
    yield "the level", me.character.level, sheet.level
    yield "the enchantments", sorted(each.spell for each in me.character.enchantments), sorted(sheet.enchantments)
