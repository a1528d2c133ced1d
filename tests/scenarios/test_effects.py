"""The sandbox sends the effect scripts that ACE does, and the village's files have each of them."""

import asyncio

from app.sandbox.net.server import Sandbox
from app.sandbox.village import village_folder
from app.sandbox.village.ids import EFFECT_TABLE
from protocol.messages.objects import Script
from protocol.names import PlayScript
from resources.dat.effects import PhysicsScriptTable
from resources.library import open_library
from tests.scenarios.test_fighting import monster
from tests.support.player import playing


async def test_a_bolt_explodes_unseen_and_goes_later_and_a_spell_shows_on_its_target(no_logged_errors):
    async with Sandbox(lively=False) as world, playing(world.address) as alice:
        me = alice.me
        await me.equip(me.carried("Training Wand"))
        await me.cast("Heal Self I")
        await me.cast("Flame Bolt I", await monster(world, me, "Rat", (0, -5), health=100, damage=0))
        scripts = [message for _, message in alice.traffic(Script)]
        assert [each.script for each in scripts[:3]] == [
            PlayScript.HEALTH_UP_RED,
            PlayScript.LAUNCH,
            PlayScript.EXPLODE,
        ]
        assert me.entity(scripts[0].guid).effect_table == EFFECT_TABLE
        assert not me.entity(scripts[2].guid).drawn
        await asyncio.sleep(6)
        assert scripts[2].guid not in [each.guid for each in me.entities]
    table = open_library(village_folder()).load(PhysicsScriptTable, EFFECT_TABLE)
    assert all(table.choose(each.script, each.speed) for each in scripts)
