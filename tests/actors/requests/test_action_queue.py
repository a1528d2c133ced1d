"""ACE ends a Use with the same UseDone whether it saw us arrive or gave up waiting after 15 s."""

import asyncio

import pytest

from actors.messages.items import Use
from actors.messages.movement import OrderEnded
from actors.messages.requests import Outcome, RequestFinished
from physics.motion.orders import Ending
from protocol.messages.chat import HearTell
from protocol.messages.items import UseDone
from tests.actors.rig import ME, creature, motion, walk_to
from tests.actors.traffic import with_traffic

HERMIT = 0x80000001


@pytest.mark.parametrize(
    ("order_late", "outcome"), [(0, Outcome.ANSWERED), (29, Outcome.TIMED_OUT)], ids=["the request", "the order"]
)
async def test_whether_a_walk_was_in_time_depends_on_what_was_held_up(rig, order_late, outcome):
    await rig.tell(creature(HERMIT, 50, 53))
    await rig.tell(Use(guid=HERMIT))
    await asyncio.sleep(29)
    await rig.tell(*with_traffic(motion(ME, walk_to(HERMIT), 1), lateness=order_late), wait=0.9)
    assert [each.ending for each in rig.seen[OrderEnded]] == [Ending.ARRIVED]
    await rig.tell(
        *with_traffic(HearTell(text="Hi", sender_name="Hermit", sender=HERMIT, target=ME), UseDone()), wait=3
    )
    assert [each.outcome for each in rig.seen[RequestFinished]] == [outcome]
