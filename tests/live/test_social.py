"""Playing together on the real ACE."""

import random
import string

import pytest

import acdream
from tests.live.test_outcomes import made
from tests.support.social import CHECKS

pytestmark = pytest.mark.real_clock

CLASSES = {"Pyreal": "coinstack", "Dagger": "irondagger", "Ust": "tinkeringtool"}


@CHECKS
async def test_together(check, login, no_logged_errors):
    async with acdream.Party(login["address"], account=login["account"]) as party:
        party.suffix = "".join(random.choices(string.ascii_lowercase, k=8))
        await check(party, lambda me, name, count=1: made(me, CLASSES.get(name, name.lower()), count))
