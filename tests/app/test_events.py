"""`events` with several types."""

import pytest

import acdream
from acdream import ChatLine
from acdream.messages import GameAction, Talk


@pytest.mark.parametrize("kinds", [(Talk, GameAction, ChatLine), ((Talk, ChatLine),), (Talk | ChatLine,)])
async def test_several_types_come_once_each_and_in_order(kinds):
    async with acdream.Party(empty=True) as party:
        me = await party.join("Alice")
        events = me.events(*kinds, lambda each: getattr(each, "text", "") == "hi", timeout=1)
        await me.say("hi")
        assert [type(await anext(events)) for _ in range(2)] == [Talk, ChatLine]
        with pytest.raises(TimeoutError, match=r"No Talk or .*ChatLine came"):
            await anext(events)
        with pytest.raises(TypeError, match="must be a class"):
            me.events((ChatLine, "Talk"))
