"""Fighting, casting, dying and spending experience, as a script does."""

import asyncio
import math

import pytest

from app.failures import ActionTimeoutError, DiedError, GoneError, RefusedError
from app.sandbox.net.server import Sandbox
from protocol.enums import CombatMode
from protocol.messages.combat import AttackDone
from tests.scenarios.conftest import NETWORKS, SETTLE


@pytest.fixture(params=list(NETWORKS)[:2])
async def world(request, no_logged_errors):
    async with Sandbox(lively=False, **NETWORKS[request.param]) as sandbox:
        yield sandbox


async def wield(world, me, name, count=1):
    guid = world.give(me.entity(me.guid).name, name, count)
    await me.equip(await me.wait_until(lambda: next((item for item in me.inventory if item.guid == guid), None)))


async def monster(world, me, name, at, **traits):
    world.add_monster(name, at=at, **traits)
    return await me.find(name)


async def test_a_sword_then_a_bow_each_kill_and_leave_a_corpse(world, alice):
    me = alice.me
    await wield(world, me, "Short Sword")
    rat = await monster(world, me, "Rat", (0, -7), health=50, damage=1, experience=70, loot=["Amber"])
    assert await me.health_of(rat) == 1
    fight = await me.attack(rat)
    assert (fight.killed, fight.final_blow, me.stance) == (True, True, CombatMode.MELEE)
    assert 0 < sum(fight.hits) < 50
    assert (me.entity(fight.corpse).name, me.character.total_experience) == ("Corpse of Rat", 970)
    with pytest.raises(GoneError):
        await me.attack(rat)

    await wield(world, me, "Arrow", 30)
    await wield(world, me, "Shortbow")
    fight = await me.attack(await monster(world, me, "Hare", (0, 4), health=10, damage=0), height="high", power=1)
    assert (me.entity(fight.corpse).name, me.stance) == ("Corpse of Hare", CombatMode.MISSILE)


async def test_an_attack_that_is_cut_short_stops_on_the_server_too(world, alice):
    me = alice.me
    post = await monster(world, me, "Post", (0, -2), health=5000, damage=0)
    once = await me.attack(post, power=1, repeat=False)
    assert (once.killed, len(once.hits) + once.evaded in (1, 2)) == (False, True)
    with pytest.raises(ActionTimeoutError):
        await me.attack(post, timeout=8)
    await asyncio.sleep(SETTLE + 5)
    assert alice.traffic(AttackDone)[-1][1].error
    alice.forget()
    await asyncio.sleep(SETTLE)
    assert alice.traffic(AttackDone) == []

    attack = asyncio.create_task(me.attack(post))
    await alice.until(lambda: alice.traffic(AttackDone))
    world.remove(post.guid)
    with pytest.raises(GoneError):
        await attack


async def test_casting_by_name(world, alice):
    me = alice.me
    with pytest.raises(RefusedError, match="Wield a wand"):
        await me.cast("Strength Self I")
    await me.equip(me.carried("Training Wand"))
    strength = me.character.stat("strength").value
    assert await me.cast("strength self i") == ("Strength Self I takes hold.",)
    assert (me.character.stat("strength").value, me.stance) == (strength + 10, CombatMode.MAGIC)
    assert 110 < me.time_left("Strength Self I") < 120
    with pytest.raises(RefusedError, match="needs a target"):
        await me.cast("Flame Bolt I")
    with pytest.raises(RefusedError, match="Door is the wrong target"):
        await me.cast("Flame Bolt I", await me.find("Door"))
    rat = await monster(world, me, "Rat", (0, -5), health=100, damage=0)
    await me.cast("Harm Other I", rat)
    assert 0.9 < await me.health_of(rat) < 1
    with pytest.raises(RefusedError, match="lack the mana"):
        await asyncio.gather(*(me.cast("Heal Self I") for _ in range(4)))


async def test_dying_and_recalling_both_end_at_the_lifestone(world, alice):
    me, home, whole = alice.me, alice.me.pose, alice.me.vitals.health.maximum
    ogre = await monster(world, me, "Ogre", (0, -7), health=5000, damage=60)
    with pytest.raises(DiedError):
        await me.attack(ogre)
    world.remove(ogre.guid)
    assert (me.is_dead, me.vitals.health.current) == (True, 0)
    with pytest.raises(DiedError):
        await me.recall()
    await me.revived()
    assert (me.stance, me.vitals.health.maximum) == (CombatMode.PEACE, round(whole * 0.95))
    assert math.dist(me.pose[1:3], home[1:3]) < 0.1
    await me.recall("marketplace")
    assert math.dist(me.pose[1:3], home[1:3]) > 3
    await me.recall()
    assert math.dist(me.pose[1:3], home[1:3]) < 0.1


async def test_spending_experience_by_rank_and_by_amount(alice):
    me, before = alice.me, alice.me.character
    first, second = await asyncio.gather(me.raise_stat("Endurance"), me.raise_stat("endurance"))
    assert (first.ranks, second.ranks, second.experience) == (1, 2, 250)
    assert (await me.raise_stat("Health", experience=80)).value == before.vitals.health.maximum + 2
    assert (await me.raise_stat("Run", 2)).value == before.stat("Run").value + 2
    with pytest.raises(RefusedError, match="That takes 3,250 experience, and you have 420"):
        await me.raise_stat("Focus", 10)
