"""What two players do together. The same checks run on the sandbox and on a real ACE.

Each takes a `Party` and `supply(me, name, count=1)`, which puts a new item into a character's packs.
"""

import asyncio
import re
from contextlib import suppress

import pytest

import acdream
from acdream import Option
from acdream.messages import AcceptTrade, AddedToTrade, AddToTrade, ResetTrade, SetTitle
from actors.messages.movement import ChargeJump, ReleaseJump
from actors.messages.session import Send
from tests.test_docs import DOCS, defined

TRADE_BOT, FELLOWSHIP_TEST = re.findall(r"```python\n(.*?)```", (DOCS / "social.md").read_text("utf-8"), re.DOTALL)


def guids(items):
    return {item.guid for item in items}


def count(me, name):
    return sum(item.stack_size for item in me.inventory if item.name == name)


def named(party, name):
    """A real server remembers its characters, so there each test has names of its own."""
    return name + getattr(party, "suffix", "")


async def pair(party):
    alice, bob = await asyncio.gather(party.join(named(party, "Alice")), party.join(named(party, "Bob")))
    await asyncio.gather(alice.find(bob.name), bob.find(alice.name))
    return alice, bob


async def answered(call, me, accept=True):
    """Runs a call that puts a question to `me`, who answers it. Returns the question."""
    task = asyncio.create_task(call)
    question = await me.question()
    await me.answer(question, accept)
    await task
    return question


async def both_offer(alice, hers, bob, his, her_item, his_item):
    await asyncio.gather(hers.offer(her_item), his.offer(his_item))
    await alice.wait_until(lambda: guids(hers.theirs) == {his_item.guid})
    await bob.wait_until(lambda: guids(his.theirs) == {her_item.guid})


async def the_trade_bot_sells_to_one_customer_after_another(party, supply):
    assert len(TRADE_BOT.splitlines()) < 25
    seller, buyer = await pair(party)
    await supply(seller, "Apple", 2)
    purse = await supply(buyer, "Pyreal", 100)
    apples, coins = count(buyer, "Apple"), buyer.coins
    bot = asyncio.create_task(defined(TRADE_BOT, "main")(seller))
    for _ in range(2):
        async with buyer.trade(await buyer.find(seller.name)) as trade:
            await trade.offer(purse, 5)
            await buyer.wait_until(lambda: trade.theirs)
            assert [(item.name, item.stack_size) for item in await trade.accept()] == [("Apple", 1)]
            await buyer.wait_until(lambda: not trade.is_open)
    assert (count(buyer, "Apple"), buyer.coins) == (apples + 2, coins - 10)
    bot.cancel()
    with suppress(asyncio.CancelledError):
        await bot


async def an_acceptance_covers_only_what_was_seen(party, supply):
    alice, bob = await pair(party)
    gem, dagger, junk = await supply(alice, "Amber"), await supply(bob, "Dagger"), await supply(bob, "Arrow")
    async with alice.trade(await alice.find(bob.name)) as hers, bob.trade() as his:
        await both_offer(alice, hers, bob, his, gem, dagger)
        accepting = asyncio.create_task(hers.accept())
        await bob.wait_until(lambda: his.partner_accepted)
        await his.offer(junk)
        with pytest.raises(acdream.RefusedError, match="offer changed"):
            await accepting

        await his.clear()
        await his.offer(junk)
        await alice.wait_until(lambda: guids(alice.current_trade.theirs) == {junk.guid})
        await hers.offer(gem)
        await bob.send(AcceptTrade(partner=alice.guid))
        with pytest.raises(acdream.RefusedError, match="offer changed"):
            await hers.accept()  # She last looked when it held the dagger.

        await hers.clear()
        await both_offer(alice, hers, bob, his, gem, dagger)
        with pytest.raises(acdream.ActionTimeoutError, match="did not accept"):
            await hers.accept(timeout=1)
        assert not alice.current_trade.accepted
        got = await asyncio.gather(hers.accept(), his.accept())
        assert list(map(guids, got)) == [{dagger.guid}, {gem.guid}]
        assert (hers.mine, hers.theirs, hers.is_open) == ((), (), True)
    assert dagger.guid in guids(alice.inventory) - guids(bob.inventory)
    assert gem.guid in guids(bob.inventory) - guids(alice.inventory)
    await alice.wait_until(lambda: alice.current_trade is None)


async def a_switch_as_we_accept_costs_us_nothing(party, supply):
    """The partner's messages are sent as our acceptance leaves, so either may reach the server first."""
    alice, bob = await pair(party)
    gem, dagger, junk = await supply(alice, "Amber"), await supply(bob, "Dagger"), await supply(bob, "Arrow")
    async with alice.trade(await alice.find(bob.name)) as hers, bob.trade() as his:
        await both_offer(alice, hers, bob, his, gem, dagger)
        sent = alice.events(AcceptTrade, timeout=30)
        accepting = asyncio.create_task(hers.accept())
        await anext(sent)
        for message in (ResetTrade(), AddToTrade(guid=junk.guid), AcceptTrade(partner=alice.guid)):
            bob.post(Send(message=message))
        with pytest.raises(acdream.RefusedError):
            await accepting
    assert gem.guid in guids(alice.inventory)


async def an_item_taken_back_at_once_is_not_paid_for(party, supply):
    """ACE reports the emptying before the addition, so the dagger seems to be on offer."""
    alice, bob = await pair(party)
    gem, dagger = await supply(alice, "Amber"), await supply(bob, "Dagger")
    async with alice.trade(await alice.find(bob.name)) as hers, bob.trade() as his:
        for excuse in ("does not confirm", "put the Dagger away"):
            while not hers.theirs:
                bob.post(Send(message=AddToTrade(guid=dagger.guid)))
                await bob.send(ResetTrade())
                for each in (bob, alice):  # Until the server has had both messages, and she has heard all of it.
                    await each.command("/age")
            await hers.offer(gem)
            await bob.send(AcceptTrade(partner=alice.guid))
            with pytest.raises(acdream.RefusedError, match=excuse):
                await hers.accept()
            await bob.equip(dagger)
            await alice.wait_until(lambda: alice.entity(dagger).parent)
        added = alice.events(AddedToTrade, timeout=30)
        await both_offer(alice, hers, bob, his, gem, dagger)
        await anext(added)  # The dagger already seemed to be on offer, so only this tells her that it now is.
        await alice.wait_until(lambda: not hers.theirs[0].parent)
        assert guids((await asyncio.gather(hers.accept(), his.accept()))[0]) == {dagger.guid}


async def a_trade_that_cannot_go_on_says_why(party, supply):
    alice, bob = await pair(party)
    gem, dagger, him = await supply(alice, "Amber"), await supply(bob, "Dagger"), await alice.find(bob.name)
    await bob.set_option(Option.IGNORE_TRADE_REQUESTS, True)
    with pytest.raises(acdream.RefusedError, match="not taking trade requests"):
        await alice.trade(him).__aenter__()
    await bob.set_option(Option.IGNORE_TRADE_REQUESTS, False)

    async with alice.trade(him) as hers, bob.trade() as his:
        await both_offer(alice, hers, bob, his, gem, dagger)
        with pytest.raises(acdream.RefusedError, match="on offer"):
            await alice.drop(gem)
        accepting = asyncio.create_task(hers.accept())
        await bob.wait_until(lambda: his.partner_accepted)
        await bob.send(AddToTrade(guid=gem.guid))  # This fails, and silently withdraws her acceptance.
        await bob.send(AcceptTrade(partner=alice.guid))
        with pytest.raises(acdream.RefusedError, match="withdrew"):
            await accepting
        await bob.change_stance(acdream.CombatMode.MELEE)
        await alice.wait_until(lambda: not hers.is_open)
        with pytest.raises(acdream.GoneError, match="closed"):
            await hers.accept()
    with pytest.raises(acdream.RefusedError, match="out of combat"):
        await alice.trade(him).__aenter__()
    await bob.change_stance(acdream.CombatMode.PEACE)

    async with alice.trade(him) as hers:
        await hers.offer(gem)
        accepting = asyncio.create_task(hers.accept())
        await bob.wait_until(lambda: bob.current_trade and bob.current_trade.partner_accepted)
        await party.leave(named(party, "Bob"))
        with pytest.raises(acdream.GoneError, match="closed"):
            await accepting
    assert gem.guid in guids(alice.inventory)


async def a_fellowship_from_start_to_end(party, supply):
    alice, bob = await pair(party)
    with pytest.raises(acdream.RefusedError, match="no fellowship"):
        await alice.recruit(bob.name)
    assert (await alice.create_fellowship("Thé <b>Pickers")).leader.guid == alice.guid
    with pytest.raises(acdream.RefusedError, match=r"is not accepting.*IGNORE_FELLOWSHIP_REQUESTS"):
        await alice.recruit(bob.name.lower())
    await bob.set_option("ignore_fellowship_requests", False)
    with pytest.raises(acdream.RefusedError, match="has declined"):
        await answered(alice.recruit(bob.name), bob, accept=False)
    question = await answered(alice.recruit(await alice.find(bob.name)), bob)
    assert (question.text, question.asker) == (
        f"{alice.name} invites you to a fellowship. Do you want to join?",
        alice.name,
    )
    await bob.wait_until(lambda: bob.fellowship)
    assert (bob.fellowship.name, guids(bob.fellowship.members)) == ("Thé <b>Pickers", {alice.guid, bob.guid})
    await bob.say_in("fellowship", "hello")
    await alice.wait_until(lambda: any(line.text == "hello" for line in alice.chat))

    bob.post(ChargeJump())
    await asyncio.sleep(0.5)
    bob.post(ReleaseJump())
    await alice.wait_until(lambda: alice.fellowship.member(bob.guid).vitals.stamina.fraction < 1)

    with pytest.raises(acdream.RefusedError, match="leader"):
        await bob.dismiss(alice.name)
    await alice.open_fellowship()
    await alice.pass_lead(bob.name)
    await bob.wait_until(lambda: bob.fellowship.is_open and bob.fellowship.leader.guid == bob.guid)
    await bob.dismiss(bob.fellowship.member(alice.guid))
    await alice.wait_until(lambda: alice.fellowship is None)
    await alice.set_option(Option.IGNORE_FELLOWSHIP_REQUESTS, False)
    await alice.set_option(Option.AUTO_ACCEPT_FELLOWSHIP_REQUESTS, True)
    await bob.recruit(alice.name)
    await bob.leave_fellowship()
    await alice.wait_until(lambda: alice.fellowship and alice.fellowship.is_led_by(alice.guid))
    await alice.leave_fellowship(disband=True)
    assert alice.fellowship is bob.fellowship is None


async def allegiance_friends_and_options_outlast_a_login(party, supply):
    alice, bob = await pair(party)
    await alice.set_option(Option.IGNORE_ALLEGIANCE_REQUESTS, True)
    with pytest.raises(acdream.RefusedError, match="IGNORE_ALLEGIANCE_REQUESTS"):
        await bob.swear_allegiance(alice.name)
    await alice.set_option(Option.IGNORE_ALLEGIANCE_REQUESTS, False)
    with pytest.raises(acdream.RefusedError, match="has declined"):
        await answered(bob.swear_allegiance(alice.name), alice, accept=False)
    assert (await answered(bob.swear_allegiance(alice.name), alice)).text.endswith("as your vassal?")
    await alice.wait_until(lambda: alice.allegiance and guids(alice.allegiance.vassals) == {bob.guid})
    with pytest.raises(acdream.RefusedError, match="cannot swear"):
        await alice.swear_allegiance(bob.name)

    assert (await alice.add_friend(bob.name.lower())).is_online
    await bob.add_friend(await bob.find(alice.name))
    with pytest.raises(acdream.RefusedError, match="does not exist"):
        await alice.add_friend("Nobody At All")
    for option in (Option.SHOW_AGE, Option.SHOW_HELM, Option.CONFIRM_CRAFTING, Option.HEAR_PLAYER_KILLS):
        await bob.set_option(option, option not in bob.options)
    await bob.command("/join roleplay")
    options = bob.options
    assert {Option.SHOW_AGE, Option.HEAR_ROLEPLAY} <= options

    await party.leave(named(party, "Bob"))
    await alice.wait_until(lambda: not alice.friends[0].is_online)
    assert not (await alice.refresh_allegiance()).vassals[0].is_online
    bob = await party.join(named(party, "Bob"))
    assert (bob.options, guids(bob.friends)) == (options, {alice.guid})
    assert (bob.allegiance.patron.guid, bob.allegiance.monarch.guid, bob.allegiance.size) == (alice.guid, alice.guid, 2)
    await bob.break_allegiance(alice.name)
    await bob.remove_friend(alice.name)
    assert (bob.allegiance, bob.friends) == (None, ())
    await alice.wait_until(lambda: alice.allegiance is None)


async def titles_and_salvage(party, supply):
    me = await party.join(named(party, "Alice"))
    first = me.title
    with pytest.raises(acdream.RefusedError, match="not earned"):
        await me.set_title(300)
    for title in (301, 300):
        await me.send(SetTitle(title=title))  # ACE grants whatever is asked for.
    await me.set_title(301)
    assert (me.title, set(me.titles) - {first}) == (301, {300, 301})

    dagger, apple = await supply(me, "Dagger"), await supply(me, "Apple")
    with pytest.raises(acdream.RefusedError, match="needs an Ust"):
        await me.salvage(dagger)
    await supply(me, "Ust")
    with pytest.raises(acdream.RefusedError, match="Apple has no material"):
        await me.salvage(dagger, apple)
    (bag,) = await me.salvage(dagger)
    assert (bag.game.material, bag.structure >= 1) == (dagger.game.material, True)
    assert guids(me.inventory) & {bag.guid, dagger.guid} == {bag.guid}


async def the_guides_fellowship_test(party, supply):
    await defined(FELLOWSHIP_TEST, "test_a_fellowship")(party)


CHECKS = pytest.mark.parametrize(
    "check",
    [
        the_trade_bot_sells_to_one_customer_after_another,
        an_acceptance_covers_only_what_was_seen,
        a_switch_as_we_accept_costs_us_nothing,
        an_item_taken_back_at_once_is_not_paid_for,
        a_trade_that_cannot_go_on_says_why,
        a_fellowship_from_start_to_end,
        allegiance_friends_and_options_outlast_a_login,
        titles_and_salvage,
        the_guides_fellowship_test,
    ],
)
