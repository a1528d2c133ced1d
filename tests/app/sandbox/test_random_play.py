"""Two players send the sandbox requests at random. Nothing may fail, be in two places, or stay busy."""

import os
from random import Random

import pytest

from app.sandbox.features import login, population, registered  # noqa: F401 - importing the features registers their handlers
from app.sandbox.features.combat.monsters import spawn
from app.sandbox.features.handlers import handle
from app.sandbox.features.items.vendors import Vendor
from app.sandbox.model import catalog
from app.sandbox.model.accounts import Account, Character
from app.sandbox.model.container import Container
from app.sandbox.model.item import Item, make_stacks
from app.sandbox.model.places import pose_at
from app.sandbox.model.player import Session
from app.sandbox.model.world import World
from app.sandbox.village import SPAWN
from protocol.enums import CombatMode
from protocol.messages import appraisal, combat, items, magic, vendors
from protocol.messages.login import LoginComplete
from tests.app.sandbox.bare_client import creation, report

SEEDS = int(os.environ.get("ACDREAM_SCENARIO_SEEDS", "3"))


def enter(world, name):
    character = Character(next(world.player_guids), creation(name, name), pose_at(SPAWN))
    goods = [
        (template, min(template.max_stack, 300 // (template.burden + 1) + 1)) for template in catalog.ITEM_TEMPLATES
    ]
    character.pack.fill(make_stacks(world.dynamic_guids, goods))
    character.sheet.spells = [2, 6, 7, 27]
    return login.enter_world(world, Session(Account(name, ""), lambda message: message.encode(), None), character)


def every_item(world):
    packs = [player.pack for player in world.players] + [each.contents for each in world.entities_of(Container)]
    packs += [pack for vendor in world.entities_of(Vendor) for pack in (vendor.wares, vendor.second_hand)]
    packs += [item.contents for item in world.entities_of(Item) if item.contents]
    return world.entities_of(Item) + [item for pack in packs for item in pack.all_items()]


def request(world, player, random):
    mine = random.choice([*player.pack.all_items(), player])
    near = min(random.sample(list(world.entities.values()), 6), key=player.distance_to)
    thing, other = (random.choice([mine, near, player, random.choice(every_item(world))]).guid for _ in range(2))
    amount, slot = random.choice([-1, 1, 1, 2, 10**6]), mine.game.valid_locations or 1
    shop, goods = world.entities_of(Vendor)[0].guid, (vendors.Goods(guid=thing, amount=amount),)
    choices = [
        report(random.choice([*world.visible_to(player)]).body.pose),
        LoginComplete(),
        items.UseItem(guid=thing),
        items.UseWithTarget(guid=mine.guid, target=other),
        items.PutItemInContainer(guid=thing, container=other),
        items.DropItem(guid=thing),
        items.GetAndWieldItem(guid=mine.guid, location=slot),
        items.GiveObjectRequest(target=near.guid, guid=mine.guid, amount=amount),
        items.StackableMerge(guid=thing, target=other, amount=amount),
        items.StackableSplitToContainer(guid=thing, container=other, amount=amount),
        items.StackableSplitTo3D(guid=thing, amount=amount),
        items.StackableSplitToWield(guid=mine.guid, location=slot, amount=amount),
        items.NoLongerViewingContents(container=near.guid),
        appraisal.IdentifyObject(guid=thing),
        vendors.BuyItems(vendor=shop, goods=goods),
        vendors.SellItems(vendor=shop, goods=goods),
        combat.ChangeCombatMode(mode=random.choice(list(CombatMode))),
        combat.TargetedMeleeAttack(target=near.guid, power=random.random()),
        combat.TargetedMissileAttack(target=near.guid, accuracy=random.random()),
        combat.CancelAttack(),
        magic.CastTargetedSpell(target=thing, spell=random.choice([2, 6, 7, 27])),
    ]
    return random.choice(choices)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_play(seed, no_logged_errors):
    random, world = Random(seed), World(now=0.0, seed=seed)
    population.build(world)
    spawn(world, population.SKELETON._replace(damage=25), pose_at((98.0, 60.0, 0.0)))
    players = [enter(world, name) for name in ("Alice", "Bob")]
    for _ in range(500):
        player = random.choice(players)
        handle(world, player.session, request(world, player, random))
        world.clock.advance(world.clock.now + random.choice([0, 0, 0.1, 0.7]))
        guids = [item.guid for item in every_item(world)]
        assert len(guids) == len(set(guids))
    assert all(0 < item.count <= item.template.max_stack for item in every_item(world))
    for player in players:
        handle(world, player.session, combat.CancelAttack())
    world.clock.advance(world.clock.now + 20)
    assert [(player.is_busy, player.attack) for player in players] == [(False, None)] * 2
