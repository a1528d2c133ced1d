"""Whatever either side says, the Explainer does not fail, and every row can be printed as JSON."""

import json
from contextlib import suppress
from random import Random

import pytest

from app.capture.explaining import explain_messages
from app.capture.replay import load_recording
from protocol.capture.log import MessageLog
from protocol.codec import EncodeError, declared_messages
from tests.fuzz.odd_messages import OddMessages
from tests.fuzz.odd_play import SEEDS
from tests.support.outside_data import data_path

REQUESTS = sorted((kind for kind in declared_messages() if kind.direction == "c2s"), key=lambda kind: kind.__name__)


def _odd_request(odd, dice):
    while True:
        with suppress(EncodeError, ValueError):
            message = odd._record(dice.choice(REQUESTS))
            message.encode()
            return message


@pytest.mark.parametrize("seed", SEEDS)
def test_odd_messages_from_both_sides_among_real_ones(seed, no_logged_errors):
    dice, log = Random(seed), MessageLog()
    odd = OddMessages(dice)
    for logged in load_recording(data_path("ace/ace-solo.pcapng"), pytest.fail).messages:
        log.append(logged.time, logged.direction, logged.body, lateness=dice.choice((0, 0, 0, 2)))
        if logged.direction == "s2c":
            odd.learn(logged.message)
        if dice.random() < 0.4:
            message = odd.message(lambda _: True) if dice.random() < 0.5 else _odd_request(odd, dice)
            log.append(logged.time, message.direction, message.encode())
    rows = explain_messages(log, log.times[-1] + 100)
    assert len({row.rule for row in rows}) > 3
    for row in rows:
        json.dumps(row.as_json(), allow_nan=False)
        assert "\n" not in row.text
