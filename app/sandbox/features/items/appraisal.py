"""Examining objects. It always succeeds for one that can be found."""

from functools import singledispatch

from app.sandbox.features.fixtures import Sign
from app.sandbox.features.handlers import in_world
from app.sandbox.features.items.inventory import find_near
from app.sandbox.features.items.vendors import Vendor
from app.sandbox.model.entity import Entity, Lockable
from app.sandbox.model.item import ATTACHMENTS, Item
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from protocol.enums import AttributeId, VitalId
from protocol.messages import appraisal
from protocol.messages.appraisal import IdentifyObject, IdentifyObjectResponse
from protocol.properties import BoolKey, IntKey, StringKey


@in_world(IdentifyObject)
def _identify(world: World, player: Player, request: IdentifyObject) -> None:
    if not request.guid:
        return
    packs = [each.pack for each in world.players if world.find(player, each.guid)]
    elsewhere = [item for pack in packs for item in pack.equipped if item.slot in ATTACHMENTS]
    if player.offer and (theirs := player.offer.partner.offer) and world.find(player, player.offer.partner.guid):
        elsewhere += theirs.items.values()
    elsewhere += [
        item for each in world.entities_of(Vendor) for item in (*each.wares.all_items(), *each.second_hand.all_items())
    ]
    thing = find_near(world, player, request.guid) or next(
        (item for item in elsewhere if item.guid == request.guid), None
    )
    player.send(_appraise(thing) if thing else IdentifyObjectResponse(guid=request.guid, success=0))


@singledispatch
def _appraise(thing: Entity) -> IdentifyObjectResponse:
    if thing.body.is_creature:
        return _creature(thing, [10 * thing.level] * 6, 10 * thing.level, 0, 10 * thing.level, 0)
    bools = {BoolKey.OPEN: thing.is_open, BoolKey.LOCKED: thing.is_locked} if isinstance(thing, Lockable) else {}
    return IdentifyObjectResponse(guid=thing.guid, bools={key: int(value) for key, value in bools.items()})


@_appraise.register
def _sign(sign: Sign) -> IdentifyObjectResponse:
    return IdentifyObjectResponse(guid=sign.guid, strings={StringKey.LONG_DESC: sign.text})


@_appraise.register
def _player(player: Player) -> IdentifyObjectResponse:
    sheet, made = player.character.sheet, player.character.creation
    vitals = (VitalId.STAMINA, VitalId.MANA)
    levels = (*(sheet.current[key] for key in vitals), *map(sheet.maximum, vitals))
    profile = _creature(player, list(map(sheet.attribute, AttributeId)), *levels)
    return profile.replace(ints={**profile.ints, IntKey.GENDER: made.gender, IntKey.HERITAGE_GROUP: made.heritage})


def _creature(creature: Entity, attributes: list[int], *vitals: int) -> IdentifyObjectResponse:
    stats = appraisal.CreatureStats(
        **dict(zip(appraisal.CreatureStats.model_fields, (*attributes, *vitals), strict=True))
    )
    profile = appraisal.CreatureProfile(health=creature.health, max_health=creature.max_health, stats=stats)
    return IdentifyObjectResponse(guid=creature.guid, ints={IntKey.LEVEL: creature.level}, creature=profile)


@_appraise.register
def _item(item: Item) -> IdentifyObjectResponse:
    template = item.template
    ints: dict[int, int] = {IntKey.VALUE: item.value, IntKey.ENCUMBRANCE_VAL: item.burden}
    if template.uses:
        ints |= {IntKey.STRUCTURE: item.uses, IntKey.MAX_STRUCTURE: template.uses}
    response = IdentifyObjectResponse(
        guid=item.guid,
        ints=ints,
        strings={StringKey.LONG_DESC: template.long_description} if template.long_description else {},
    )
    if template.armor:
        armor = appraisal.ArmorProfile(**dict.fromkeys(appraisal.ArmorProfile.model_fields, 1.0))
        return response.replace(ints=ints | {IntKey.ARMOR_LEVEL: template.armor}, armor=armor)
    if weapon := template.weapon:
        profile = appraisal.WeaponProfile(
            damage_type=weapon.damage_type,
            speed=30,
            skill=weapon.skill,
            damage=weapon.max_damage,
            variance=1 - weapon.min_damage / weapon.max_damage,
            damage_factor=1.0,
            length=0.0,
            max_velocity=1.0,
            offense=1.0,
        )
        return response.replace(weapon=profile)
    return response
