"""What a report keeps of playing together."""

import asyncio

import acdream
from acdream import ConfirmationType, Option
from acdream.messages import ConfirmationRequest, FriendsListUpdate
from app.capture.recording.ring import SUMMARY_COMMENT
from app.capture.recording.summary import MAX_PER_TYPE
from app.connection import Options
from protocol.messages.social import Friend
from tests.app.capture.test_recording import SMALL
from tests.app.capture.test_scrubbing import found_in
from tests.scenarios.test_social import party, supply  # noqa: F401
from tests.support.social import answered, both_offer, guids, pair


def social_state(view):
    trade = view.current_trade
    offers = trade and (trade.partner_name, guids(trade.mine), guids(trade.theirs), trade.partner_accepted)
    return (offers, view.title, view.titles, view.options), (view.fellowship, view.allegiance, view.friends)


async def test_a_wrapped_report_keeps_it_all_but_a_scrubbed_one_nothing_private(party, tmp_path):  # noqa: F811
    party._options = Options(recorder_capacity=SMALL)
    alice, bob = await pair(party)
    await bob.set_option(Option.IGNORE_FELLOWSHIP_REQUESTS, False)
    await alice.create_fellowship("Wombats")
    await answered(alice.recruit("Bob"), bob)
    await answered(bob.swear_allegiance("Alice"), alice)
    await bob.add_friend("Alice")
    gem, dagger = await supply(party, alice, "Amber"), await supply(party, bob, "Dagger")
    async with alice.trade(alice.entity(bob.guid)) as hers, bob.trade() as his:
        await both_offer(alice, hers, bob, his, gem, dagger)
        accepting = asyncio.create_task(hers.accept(timeout=None))
        party.sandbox.send("Bob", ConfirmationRequest(type=ConfirmationType.FELLOWSHIP, context=9, text="Quokka"))
        for _ in range(MAX_PER_TYPE + 1):
            party.sandbox.send("Bob", FriendsListUpdate(friends=(Friend(guid=7, name="Quokka"),), change=4))
        await bob.say("." * 2000)
        await bob.wait_until(lambda: his.partner_accepted)
        public, private = social_state(bob)
        for scrub in (False, True):
            bob.save_report(path := tmp_path / f"{scrub}.pcapng", scrub=scrub)
            capture = acdream.open_capture(path)
            assert SUMMARY_COMMENT in [each.text for each in capture.markers]
            assert social_state(capture.at(capture.duration)) == (public, (None, None, ()) if scrub else private)
            assert found_in(path, "Wombats", "Quokka") == ([] if scrub else ["Wombats", "Quokka"])
        assert all((*private, public[0][3], Option.IGNORE_FELLOWSHIP_REQUESTS not in public[3]))
        await asyncio.gather(accepting, his.accept())
