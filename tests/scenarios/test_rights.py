"""Administrators, and helpful spells."""

import pytest

import acdream
from acdream.messages import Talk
from tests.support.following import a_command_without_the_rights_is_refused


@pytest.fixture
async def party(no_logged_errors):
    async with acdream.Party(loss=0.05, delay=0.1) as players:
        yield players


async def test_a_command_without_the_rights_is_refused(party):
    me = await party.join("Alice")
    await me.command("@force")
    party.sandbox.set_admin("Alice", False)
    await a_command_without_the_rights_is_refused(me)
    said = [each.message.text for each in party.sandbox.received if isinstance(each.message, Talk)]
    assert (said.count("@acehelp force"), said.count("@acehelp acehelp")) == (0, 1)


async def test_a_taught_spell_helps_a_player_whom_a_tell_finds_without_the_plus(party):
    alice, admin = await party.join("Alice"), await party.join("+Admin")
    await alice.tell("admin", "Hold still")
    await admin.wait_until(lambda: admin.chat[-1].text == "Hold still")
    with pytest.raises(LookupError, match="It has Strength Other I"):
        party.sandbox.teach("Alice", "Fly")
    party.sandbox.teach("Alice", "heal other i")
    await alice.equip(alice.carried("Training Wand"))
    lines = await alice.cast("Heal Other I", await alice.find("Admin"))
    assert lines == ("On +Admin, Heal Other I gives back 0 health.",)
    with pytest.raises(acdream.RefusedError, match="wrong target"):
        await alice.cast("Heal Other I", await alice.find("Shopkeeper"))
