"""Playing together on the sandbox."""

import asyncio
from contextlib import suppress
from functools import partial

import pytest

import acdream
from acdream import ConfirmationType
from acdream.messages import ConfirmationRequest, RegisterTrade
from tests.support.social import CHECKS, TRADE_BOT, pair
from tests.test_docs import defined


async def supply(party, me, name, count=1):
    guid = party.sandbox.give(me.name, name, count)
    return await me.wait_until(lambda: next((item for item in me.inventory if item.guid == guid), None))


@pytest.fixture
async def party(no_logged_errors):
    async with acdream.Party(empty=True) as players:
        yield players


@CHECKS
async def test_with_loss_and_delay(check, no_logged_errors):
    async with acdream.Party(loss=0.05, delay=0.1, empty=True) as party:
        await check(party, partial(supply, party))


async def test_opening_walks_up_and_a_cancelled_walk_opens_nothing(party):
    alice, bob = await pair(party)
    party.sandbox.force_position("Bob", bob.pose._replace(y=bob.pose.y - 20))
    await alice.wait_until(lambda: alice.distance_to(bob.guid) > 15)
    with pytest.raises(acdream.ActionTimeoutError):
        await alice.trade(alice.entity(bob.guid), timeout=0.5).__aenter__()
    with pytest.raises(TimeoutError, match="Nobody opened a trade"):
        await bob.trade(timeout=5).__aenter__()
    async with alice.trade(alice.entity(bob.guid)) as trade:
        assert (alice.distance_to(bob.guid) < 3, trade.partner.name) == (True, "Bob")

        # ACE announces a trade that we asked for even if another has begun meanwhile.
        party.sandbox.send("Alice", RegisterTrade(initiator=alice.guid, partner=0x50000099))
        await alice.say("Still you?")
        assert (trade.is_open, alice.current_trade.partner) == (True, bob.guid)


async def test_a_trade_that_the_server_only_announced_can_be_closed(party):
    alice, bob = await pair(party)
    party.sandbox.send("Alice", RegisterTrade(initiator=alice.guid, partner=bob.guid))
    async with alice.trade() as trade:
        with pytest.raises(acdream.RefusedError, match="did not put it on offer"):
            await trade.offer(await supply(party, alice, "Amber"))
    assert alice.current_trade is None


@pytest.mark.parametrize("distance", [0, 8])
async def test_both_open_the_trade_at_once(distance, no_logged_errors):
    async def swap(me, partner, item):
        async with me.trade(partner) as trade:
            await trade.offer(item)
            await me.wait_until(lambda: trade.theirs)
            return [each.name for each in await trade.accept()]

    async with acdream.Party(delay=0.05, empty=True) as party:
        alice, bob = await pair(party)
        gem, apple = await supply(party, alice, "Amber"), await supply(party, bob, "Apple")
        party.sandbox.force_position("Bob", bob.pose._replace(y=bob.pose.y - distance))
        await alice.wait_until(lambda: alice.distance_to(bob.guid) >= distance - 1)
        assert await asyncio.gather(swap(alice, "bob", gem), swap(bob, "Alice", apple)) == [["Apple"], ["Amber"]]


async def test_the_next_trade_is_not_the_one_that_a_cancelled_block_is_closing(party):
    alice, _ = await pair(party)

    async def give_up():
        with suppress(TimeoutError):
            async with asyncio.timeout(3), alice.trade("Bob"):
                await asyncio.Future()

    await give_up()
    with pytest.raises(TimeoutError, match="Nobody opened a trade"):
        await alice.trade(timeout=1).__aenter__()
    gem = await supply(party, alice, "Amber")
    await give_up()
    async with alice.trade("Bob") as trade:
        assert (await trade.offer(gem)).guid == gem.guid
        with pytest.raises(acdream.RefusedError, match="main pack cannot be traded"):
            await trade.offer(alice.packs[0])


async def test_the_trade_bot_goes_on_when_it_has_no_apples(party):
    seller, buyer = await pair(party)
    for apples in [item for item in seller.inventory if item.name == "Apple"]:
        await seller.drop(apples)
    bot = asyncio.create_task(defined(TRADE_BOT, "main")(seller))
    async with buyer.trade("Alice") as trade:
        await trade.offer(await supply(party, buyer, "Pyreal", 5))
        await buyer.wait_until(lambda: not trade.is_open)
    await buyer.say("None left?")
    assert bot.cancel()


async def test_recruiting_twice_at_once_or_oneself(party):
    alice, bob = await pair(party)
    await alice.create_fellowship("Us")
    await bob.set_option("ignore_fellowship_requests", False)
    twice = asyncio.gather(alice.recruit("Bob"), alice.recruit("Bob"))
    question = await bob.question()
    await alice.say("Well?")
    await bob.answer(question, True)
    await twice
    assert len(alice.fellowship.members) == 2
    with pytest.raises(acdream.RefusedError, match="Alice is not another player"):
        await alice.recruit("Alice")


async def test_a_partner_who_cannot_carry_it(party):
    alice, bob = await pair(party)
    with suppress(acdream.BadInputError):
        while party.sandbox.give("Bob", "Round Shield"):
            pass
    shield = await supply(party, alice, "Round Shield")
    async with alice.trade(alice.entity(bob.guid)) as hers, bob.trade() as his:
        await hers.offer(shield)
        await bob.wait_until(lambda: his.theirs)
        errors = await asyncio.gather(hers.accept(), his.accept(), return_exceptions=True)
        assert ["partner is too encumbered" in str(errors[0]), "You are too enc" in str(errors[1])] == [True, True]
        assert hers.mine == his.theirs == ()


async def test_an_invitation_that_nobody_answers(party):
    alice, bob = await pair(party)
    await alice.create_fellowship("Us")
    await bob.set_option("Ignore fellowship requests", False)
    with pytest.raises(acdream.RefusedError, match="Bob did not respond"):
        await alice.recruit("Bob")
    assert bob.questions == ()
    recruiting = asyncio.create_task(alice.recruit("Bob"))
    await bob.question()
    await party.leave("Bob")
    with pytest.raises(acdream.GoneError, match="Bob has left"):
        await recruiting
    with pytest.raises(acdream.BadInputError, match="Did you mean 'IGNORE_TRADE_REQUESTS'"):
        await alice.set_option("ignore_trade_request", True)


async def test_every_kind_of_question_is_a_sentence(party):
    me = await party.join("Alice")
    for kind in ConfirmationType:
        party.sandbox.send("Alice", ConfirmationRequest(type=kind, context=1, text="It is {0}."))
    await me.wait_until(lambda: len(me.questions) == len(ConfirmationType))
    texts = {each.kind: each.text for each in me.questions}
    assert texts.pop(ConfirmationType.YES_OR_NO) == "It is {0}."  # A quest's author has worded it.
    assert all(text.startswith("It is {0}. ") and text.endswith("?") for text in texts.values())
