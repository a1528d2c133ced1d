"""The mistakes that a script's author makes first."""

import inspect

import numpy as np
import pytest

import acdream
from app.client import Client, arguments


@pytest.fixture
async def me(no_logged_errors):
    async with acdream.Party() as party:
        yield await party.join("Alice")


async def test_an_argument_of_the_wrong_type_is_named_with_the_way_out(me):
    door, wand = await me.find("Door"), me.carried("Training Wand")
    for call, words in [
        (lambda: me.use("Door"), r"In use\(\), `entity` must be an Entity, not 'Door'. `await me.find\('Door'\)`"),
        (lambda: me.give(wand, to=door.guid), r"`to` must be an Entity, not \d+. `me.entity\(guid\)`"),
        (lambda: me.walk_to(me.find("Door")), r"not a call to find\(\) that has not run. Put `await`"),
        (lambda: me.sell(wand, [wand]), "`items` must be an Entity, not a list of them"),
        (lambda: me.find(door), "`name` must be text, not <door 'Door' 0x7A9B4001>"),
        (lambda: me.use(door, timeout="5"), "`timeout` must be a number"),
        (lambda: me.change_stance("melee"), "`mode` must be a CombatMode"),
        (lambda: me.wait_until(door.ethereal), "`condition` must be a plain function"),
        (lambda: me.wait_until(me.arrival), "`condition` must be a plain function"),
        (lambda: me.wait_until(lambda: me.find("Dragon")), r"A condition cannot wait, as find\(\) does"),
    ]:
        with pytest.raises(TypeError, match=words):
            await call()


async def test_what_serves_as_well_is_let_through(me):
    door = await me.find("Door", within=np.float32(20), timeout=None)
    await me.open(door, timeout=20)
    assert (door.ethereal, me.entity(door).ethereal) == (False, True)
    assert me.pose_of(door) == me.pose_of(np.uint32(door.guid)) is not None
    assert me.entity(me.packs[0]).name == "Alice"


def test_every_public_method_has_annotations_that_can_be_checked():
    methods = [each for name, each in inspect.getmembers(Client, inspect.isfunction) if not name.startswith("_")]
    assert len(methods) > 40
    for method in methods:
        assert hasattr(method, "__wrapped__"), method
        for name, hint in inspect.get_annotations(method).items():
            assert name == "return" or all(isinstance(each, type) for each in arguments._classes(hint)), method


async def test_a_name_that_matches_nothing_gets_a_suggestion(me):
    await me.find("Tirenia")
    for name, options, words in [
        ("Tirena", {}, "Did you mean 'Tirenia'"),
        ("Training Wand", {}, "One is carried"),
        ("Door", {"within": 3}, "The nearest of that name is <door 'Door' 0x7A9B4001>, 10 m away"),
    ]:
        with pytest.raises(TimeoutError, match=words):
            await me.find(name, **options)
    with pytest.raises(LookupError, match="Did you mean 'Training Wand'"):
        me.carried("wand")
    with pytest.raises(LookupError, match="Did you mean 'Heal Self I'"):
        me.spell("heal self")
    with pytest.raises(acdream.BadInputError, match="is a name, not a location"):
        await me.walk_to("Tirenia")
    with pytest.raises(acdream.BadInputError, match="player, npc, monster, door"):
        me.query(kind="doors")
    assert str(me.carried("Pyreal")).startswith("<item 'Pyreal' x500 0x8")
