"""A call returns only on evidence about itself, fails with one error for one cause, and leaves nothing half done."""

import asyncio

import pytest

import acdream
from actors.messages.session import Send
from app.sandbox.features import use
from app.sandbox.features.combat.death import die
from app.sandbox.features.items import equipment
from protocol.messages.chat import SystemChat, Talk, TransientText
from protocol.messages.items import GetAndWieldItem, InventoryServerSaveFailed
from protocol.messages.objects import DeleteObject, SetState

pytestmark = pytest.mark.usefixtures("no_logged_errors")


@pytest.fixture(params=[{}, {"delay": 0.3, "loss": 0.05, "seed": 1}], ids=["clean", "lossy"])
async def party(request):
    async with acdream.Party(empty=True, **request.param) as party:
        yield party


@pytest.fixture
async def me(party):
    return await party.join("Ann")


async def have(party, me, name, count=1):
    party.sandbox.give(me.name, name, count)
    return await me.wait_until(lambda: next((each for each in me.inventory if each.name == name), None))


def sent_by(me):
    """Returns a list that fills with the types of the actions that are sent from now on, but for positions."""
    sent = []
    me._bus.tap(Send, lambda send: sent.extend({type(send.message).__name__} - {"AutonomousPosition"}))
    return sent


async def test_a_use_returns_the_whole_reply_and_nothing_else(party, me):
    party.sandbox.add_npc("Hermit", at=(0, 2), says="Go away.")
    bob = await party.join("Bob")
    apple = await have(party, bob, "Apple")
    using = asyncio.create_task(me.use(await me.find("Hermit")))
    await asyncio.gather(
        bob.give(apple, bob.entity(me.guid)), bob.say("Hello"), me.wait_until(lambda: me.chat[-1].sender)
    )
    await me.wait_until(lambda: any(line.sender == "Hermit" for line in me.chat))
    party.sandbox.send("Ann", SystemChat(text="Hermit gives you Amber."))
    party.sandbox.give("Ann", "Amber")
    reply = await using
    assert [line.sender for line in reply.lines] == ["Hermit", ""]
    assert (reply.text, [item.name for item in reply.items]) == ("Go away.\nHermit gives you Amber.", ["Amber"])


async def test_a_door_returns_its_changes(party, me):
    party.sandbox.add_door(at=(0, 3))
    reply = await me.use(door := await me.find("Door"))
    assert (reply.lines, reply.items, me.entity(door).is_open) == ((), (), True)
    assert [each.guid for each in reply.changes if isinstance(each, SetState)] == [door.guid]


async def test_what_cannot_be_used_is_refused_unsent(party, me):
    await party.join("Bob")
    things = [await have(party, me, name) for name in ("Pyreal", "Healing Kit")] + [
        me.entity(me.guid),
        await me.find("Bob"),
    ]
    sent = sent_by(me)
    for thing, why in zip(things, ("cannot be used", "on something", "A player", "A player"), strict=True):
        with pytest.raises(acdream.RefusedError, match=why):
            await me.use(thing)
    assert sent == []


async def test_a_use_that_leaves_as_a_teleport_begins_is_no_success(party, me):
    party.sandbox.add_npc("Hermit", at=(0, 2))
    hermit = await me.find("Hermit")
    party.sandbox.teleport("Ann", "0x7F7F0001 [10 10 0]")
    with pytest.raises(acdream.ActionCancelledError, match="teleported"):
        await me.use(hermit)


async def test_a_command_is_not_blamed_for_the_one_before(me):
    await asyncio.gather(me.say("@bogus"), command := asyncio.create_task(me.command("@tele pasture")))
    assert command.result() == ()


async def test_a_command_that_teleports_returns_in_portal_space(me):
    await me.command("@tele pasture")
    assert me.phase is acdream.Phase.PORTAL_SPACE


async def test_two_who_drop_at_once_each_get_their_own_stack(party, me):
    both = me, await party.join("Bob")
    stacks = [await have(party, each, "Apple", 5) for each in both]
    mine, theirs = await asyncio.gather(*(each.drop(stack, 1) for each, stack in zip(both, stacks, strict=True)))
    assert mine.guid != theirs.guid


async def test_give_says_how_many_were_taken(party, me):
    party.sandbox.add_npc("Cook", at=(0, 2), accepts=["Apple"])
    await party.join("Bob")
    apples = await have(party, me, "Apple", 9)
    assert [await me.give(apples, await me.find(name), 4) for name in ("Cook", "Bob", "Bob")] == [1, 4, 4]


async def test_nothing_that_did_not_happen_returns(party, me):
    with pytest.raises(acdream.RefusedError, match="needs the window"):
        await me.command("/log chat.txt")
    await party.leave("Ann")
    for call in (me.say("@x"), me.command("/loc"), me.tell("Bob", "x"), me.change_stance()):
        with pytest.raises(acdream.DisconnectedError):
            await call


async def test_whatever_needs_life_fails_with_the_same_error(party, me):
    party.sandbox.add_monster("Hen", at=(0, 40), damage=0)
    hen, apple = await me.find("Hen"), await have(party, me, "Apple")
    walk = asyncio.create_task(me.walk_to(hen))
    await asyncio.sleep(1)
    player = party.sandbox._world.entities[me.guid]
    die(party.sandbox._world, player, player)
    with pytest.raises(acdream.DiedError):
        await walk
    await me.wait_until(lambda: me.is_dead)
    for call in (me.walk_to(hen), me.attack(hen), me.use(apple), me.drop(apple), me.recall()):
        with pytest.raises(acdream.DiedError):
            await call


async def test_a_gag_is_a_refusal_whatever_we_say(party, me, monkeypatch):
    def refuse(world, player, *messages, **_):
        player.send(TransientText(text="You are gagged."))

    monkeypatch.setattr(type(party.sandbox._world), "say_nearby", refuse)
    for call in (me.say("hello"), me.emote("waves")):
        with pytest.raises(acdream.RefusedError, match="gagged"):
            await call


@pytest.mark.parametrize("text", ["x" * 30_001, "x" * 70_000, "🙂" * 15_001], ids=["just over", "far over", "emoji"])
async def test_too_long_a_line_is_bad_input_whatever_we_say(me, text):
    sent = sent_by(me)
    calls = me.say(text), me.tell("Bob", text), me.tell(text, "x"), me.emote(text), me.say_in("general", text)
    for call in (*calls, me.command(text), me.send(Talk(text=text * 5))):
        with pytest.raises(acdream.BadInputError):
            await call
    assert sent == []
    await me.say("Still here \ud800")


async def test_an_npc_can_be_told_by_name(party, me):
    party.sandbox.add_npc("Hermit", at=(0, 2))
    await me.find("Hermit")
    await me.tell("hermit", "Well met!")
    assert me.chat[-1].text == 'To Hermit: "Well met!"'


async def test_any_action_can_follow_a_potion_at_once(party, me):
    potions, dagger = await have(party, me, "Health Potion", 3), await have(party, me, "Dagger")
    for then in (me.use(potions), me.drop(dagger)):
        await me.use(potions)
        await then
    assert not any("busy" in line.text for line in me.chat)


async def test_a_weapon_that_is_refused_leaves_the_old_one_in_hand(party, me, monkeypatch):
    dagger, sword = await me.equip(await have(party, me, "Dagger")), await have(party, me, "Short Sword")
    refused, may_wield = {sword.guid}, equipment.may_wield

    def refuse(player, item, *rest):
        if item.guid in refused:
            player.send(InventoryServerSaveFailed(guid=item.guid, error=0x468))
        return item.guid not in refused and may_wield(player, item, *rest)

    monkeypatch.setattr(equipment, "may_wield", refuse)
    with pytest.raises(acdream.RefusedError, match="skill is too low") as failure:
        await me.equip(sword)
    assert ([each.name for each in me.equipment], failure.value.done) == (["Dagger"], ())
    refused.add(dagger.guid)
    with pytest.raises(acdream.RefusedError, match="Dagger was taken off") as failure:
        await me.equip(sword)
    assert (me.equipment, len(failure.value.done)) == ((), 1)


async def test_looting_that_fails_says_what_was_taken_and_closes_the_chest(party, me):
    party.sandbox.add_chest(at=(0, 2), holds=["Amber", "Dagger"])
    first, second = await me.open(chest := await me.find("Chest"))

    def wanted(item):
        if item == second:
            party.sandbox.send("Ann", DeleteObject(guid=item.guid, instance_stamp=0))
            party.sandbox._world.entities[chest.guid].contents.find(item.guid).detach()
        return True

    with pytest.raises(acdream.GoneError) as failure:
        await me.loot(chest, wanted)
    assert (failure.value.done, me.contents) == ((f"The {first.name} was taken.",), ())


@pytest.mark.parametrize("error", [asyncio.CancelledError, ZeroDivisionError])
async def test_looting_that_is_interrupted_closes_the_chest_too(party, me, error):
    party.sandbox.add_chest("Box", at=(0, 2), holds=["Apple", "Dagger"])
    box = await me.find("Box")

    def wanted(item):
        if me.inventory != before:
            raise error
        return True

    before = me.inventory
    with pytest.raises(error) as raised:
        await me.loot(box, wanted)
    assert len(raised.value.__notes__) == 1
    await me.wait_until(lambda: not me.entity(box).is_open, timeout=5)


async def test_a_timeout_says_what_has_been_done(party, me):
    await me.equip(await have(party, me, "Dagger"))
    bow = await have(party, me, "Shortbow")
    me._bus.tap(Send, lambda send: isinstance(send.message, GetAndWieldItem) and party.sandbox.go_dark(10))
    with pytest.raises(acdream.ActionTimeoutError) as late:
        await me.equip(bow, timeout=5)
    assert late.value.done == ("The Dagger was taken off.",)


async def test_a_fight_goes_on_after_a_potion(party, me):
    party.sandbox.add_monster("Ogre", at=(0, 2), health=40, damage=0)
    ogre, apples = await me.find("Ogre"), await have(party, me, "Apple", 5)
    drink = asyncio.create_task(me.use(apples))
    fight = asyncio.create_task(me.attack(ogre))
    await drink
    await me.wait_until(lambda: any("Ogre" in line.text for line in me.chat))
    await me.use(apples)
    assert (await fight).killed


async def test_the_answer_to_another_of_our_calls_does_not_answer_a_use(party, me, monkeypatch):
    monkeypatch.setattr(use, "activate", lambda *_: None)
    party.sandbox.add_npc("Mute", at=(0, 1))
    mute = await me.find("Mute")
    for other in (me.command("@bogus"), me.tell("Nobody", "hello")):
        used, _ = await asyncio.gather(me.use(mute), other, return_exceptions=True)
        assert isinstance(used, acdream.ActionTimeoutError)


async def test_items_casts_and_recalls_take_turns(party, me):
    apples = await have(party, me, "Apple", 5)
    await asyncio.gather(me.use(apples), me.recall(), me.use(apples))
    with pytest.raises(acdream.ActionTimeoutError):
        await me.recall(timeout=3)
    await me.use(apples)
    assert me.entity(apples).stack_size == 2


async def test_a_bolt_at_ourselves_is_refused_unsent(me):
    bolt, sent = acdream.Spell(27, "Flame Bolt I", school="War", aim=acdream.Aim.OTHER), sent_by(me)
    with pytest.raises(acdream.RefusedError, match="cannot be cast on yourself"):
        await me.cast(bolt, me.entity(me.guid))
    assert sent == []


async def test_a_lone_surrogate_is_sent_as_a_question_mark(me):
    await me.say_in("general", "caf\udce9")
    assert me.chat[-1].text == "caf?"


async def test_a_wait_that_fails_names_its_condition(me):
    with pytest.raises(
        TimeoutError, match=r"test_outcomes\.py:\d+ \(`.*lambda: me\.coins > 9000.*`\) was not met within 1 s"
    ):
        await me.wait_until(lambda: me.coins > 9000, timeout=1)
