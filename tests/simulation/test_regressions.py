"""Bugs that random play found, each reduced to its cause."""

import asyncio

import pytest

import acdream
from app.sandbox.features.combat.death import die
from app.sandbox.features.combat.projectiles import launch
from app.sandbox.features.items.moving import place_on_ground
from app.sandbox.village import Model

pytestmark = pytest.mark.usefixtures("no_logged_errors")


@pytest.fixture
async def party():
    async with acdream.Party(empty=True, delay=0.05) as party:
        yield party


async def test_requests_made_in_an_outage_are_answered_after_it(party):
    world, me = party.sandbox, await party.join("Ann")
    world.add_door(at=(0, 4))
    door = await me.find("Door")
    world.go_dark(32)
    await asyncio.gather(me.use(door), me.change_stance(timeout=None))
    assert (me.entity(door.guid).ethereal, me.stance) == (True, acdream.CombatMode.MELEE)


async def test_a_character_whose_login_failed_can_try_again(party):
    party.sandbox.go_dark(22)
    with pytest.raises(acdream.DisconnectedError):
        await party.join("Ann")
    assert (await party.join("Ann")).name == "Ann"


@pytest.mark.parametrize(("upset", "outage"), [("teleport", 0.5), ("death", 0.5), ("death", 10)])
async def test_a_use_that_the_server_cut_short_is_no_success(party, upset, outage):
    world, me = party.sandbox, await party.join("Ann")
    world.add_npc("Hermit", at=(0, -25))
    using = asyncio.create_task(me.use(await me.find("Hermit")))
    await asyncio.sleep(0.5)
    world.go_dark(outage)  # The cause and the server's answer arrive together, perhaps after our walk's end.
    if upset == "teleport":
        world.teleport("Ann", "0x7F7F0001 [10 10 0]")
    else:
        player = world._world.entities[me.guid]
        die(world._world, player, player)
    with pytest.raises(acdream.ActionCancelledError if upset == "teleport" else acdream.DiedError):
        await using


async def test_what_follows_a_pickup_waits_until_the_character_has_stood_up(party):
    world, me = party.sandbox, await party.join("Ann")
    world.give("Ann", "Pyreal", 100)
    world.add_vendor(at=(0, 1.5), sells=["Apple"])
    world.add_monster("Hen", at=(-1, 0), health=1, damage=0)
    for _ in range(3):
        world.add_item("Apple", at=(0.5, 0))
    await me.open(await me.find("Shopkeeper"))
    await me.pick_up(await me.find("Apple"))
    assert len(await me.buy("Apple")) == 1
    await me.change_stance()
    await me.pick_up(await me.find("Apple"))
    assert (await me.attack(await me.find("Hen"))).killed
    await me.pick_up(await me.find("Apple"))
    await me.recall()


@pytest.mark.parametrize("away", [15, 28], ids=["the server remembers", "the server has forgotten"])
async def test_a_return_during_an_outage_finds_what_is_there_and_nothing_else(party, away):
    world, me = party.sandbox, await party.join("Ann")
    world.add_door(at=(0, 4))
    apple, home = world.add_item("Apple", at=(1, 1)), me.pose
    world.teleport("Ann", "0x7F7F0001 [10 10 0]")
    await asyncio.sleep(5)
    world.go_dark(30)
    await asyncio.sleep(away - 5)
    world.remove(apple)
    world.teleport("Ann", home)
    await asyncio.sleep(30)
    assert [each.name for each in me.query()] == ["Door"]


async def test_what_another_put_away_unseen_is_gone_from_their_hand(party):
    world, me, other = party.sandbox, await party.join("Ann"), await party.join("Bea")
    dagger, home = world.give("Bea", "Dagger"), me.pose
    await other.equip(await other.wait_until(lambda: other.inventory and other.carried("Dagger")))
    await me.wait_until(lambda: any(each.guid == dagger for each in me.entities))
    world.teleport("Ann", "0x7F7F0001 [10 10 0]")
    await asyncio.sleep(10)
    world.go_dark(10)
    await asyncio.sleep(20)
    await other.unequip(other.carried("Dagger"))
    world.teleport("Ann", home)
    await asyncio.sleep(3)
    assert [each.name for each in me.entities] == ["Ann", "Bea"]


async def test_a_gift_from_anothers_hand_takes_its_place_in_the_pack(party):
    world, me, other = party.sandbox, await party.join("Ann"), await party.join("Bea")
    world.give("Ann", "Apple")
    world.give("Bea", "Dagger")
    await other.equip(await other.wait_until(lambda: other.inventory and other.carried("Dagger")))
    await other.give(other.carried("Dagger"), await other.find("Ann"))
    await asyncio.sleep(1)
    assert [each.name for each in me.inventory] == ["Dagger", "Apple"]


async def test_an_arrow_loosed_after_a_teleport_does_not_fly_for_ever(party):
    world, me = party.sandbox, await party.join("Ann")
    world.add_monster("Hen", at=(0, 10), health=1, damage=0)
    archer, hen = (world._world.entities[each.guid] for each in (me, await me.find("Hen")))
    world.teleport("Ann", "0x7F7F0001 [10 10 0]")
    await asyncio.sleep(2)
    launch(world._world, archer, hen, "Arrow", Model.ARROW, pytest.fail)
    await me.find("Arrow")
    await asyncio.sleep(6)
    assert [each.name for each in me.query(within=5000)] == []


async def test_a_monster_that_gives_up_its_way_home_is_seen_to_stop(party):
    world, me = party.sandbox, await party.join("Ann")
    ogre = world._world.entities[world.add_monster("Ogre", at=(0, 3), health=100, damage=1)]
    await me.attack(await me.find("Ogre"), repeat=False)
    ogre.home = ogre.home._replace(y=ogre.home.y + 100)
    await asyncio.sleep(40)
    assert me.pose_of(ogre.guid).point == pytest.approx(ogre.body.pose.point, abs=0.1)
    assert me.distance_to(ogre.guid) > 10


async def test_saying_waits_for_its_own_echo(party):
    me = await party.join("Ann")
    first = asyncio.create_task(me.say("one"))
    await asyncio.sleep(0.06)
    first.cancel()
    await me.say("two 雪")
    assert me.chat[-1].text.startswith("two")


@pytest.mark.parametrize("use_after", [0.02, 0.05, 0.1])
@pytest.mark.parametrize("hermit_at", [(0, 15), (0.5, -1)], ids=["walk", "turn"])
async def test_a_run_that_crossed_the_servers_order_is_seen_to_stop(party, hermit_at, use_after):
    world, me, other = party.sandbox, await party.join("Ann"), await party.join("Bea")
    world.add_npc("Hermit", at=hermit_at)
    world.add_item("Apple", at=(20, 20))
    hermit = await me.find("Hermit")
    walking = asyncio.create_task(me.walk_to(await me.find("Apple")))
    await asyncio.sleep(use_after)  # The walk's turn becomes a run while the Use is on its way.
    await asyncio.gather(me.use(hermit), walking, return_exceptions=True)
    await asyncio.sleep(20)
    for _ in range(4):
        await asyncio.sleep(0.3)
        assert other.pose_of(me.guid).point == pytest.approx(me.pose_of(me.guid).point, abs=0.1)


@pytest.mark.parametrize(
    "place", [None, "0xA9B4001B [86.7827 69.8915 94] -0.024563 0 0 -0.999698"], ids=["open", "edge"]
)
async def test_what_is_dropped_in_a_jump_lands_in_one_place_for_all(place):
    async with acdream.Party() as party:  # In the village: with no game data, no floor is known to fall to.
        world, me, other = party.sandbox, await party.join("Ann"), await party.join("Bea")
        world.give("Ann", "Apple")
        await asyncio.sleep(1)
        apple = me.carried("Apple")
        player, ground = world._world.entities[me.guid], 94.64 if place else me.pose.z
        if place:
            world.teleport("Ann", place)
        player.body.z += 0.96
        item = player.pack.find(apple.guid)
        item.detach()
        place_on_ground(world._world, player, item)
        await asyncio.sleep(2)
        assert (item.body.z, other.pose_of(apple.guid).z) == pytest.approx((ground, ground), abs=0.01)


async def test_a_gift_of_the_same_kind_is_no_part_of_a_trade(party):
    world, me = party.sandbox, await party.join("Ann")
    world.give("Ann", "Pyreal", 100)
    world.add_vendor(at=(0, 1.5), sells=["Apple"])
    await me.open(await me.find("Shopkeeper"))

    async def with_a_gift(trade, name):
        trading = asyncio.create_task(trade)
        await asyncio.sleep(0.02)  # The request is on its way.
        world.give("Ann", name, 3)
        return await trading

    (apple,) = await with_a_gift(me.buy("Apple", 2), "Apple")
    assert apple.stack_size == 2
    offer = me.vendor.offer(apple)
    assert await with_a_gift(me.sell(apple), "Pyreal") == offer
