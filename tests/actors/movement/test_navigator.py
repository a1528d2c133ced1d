"""`walk_to` where the sandbox cannot take it: with no game data, and in the invented house."""

import pytest

from actors.messages.game_data import GameDataKnown
from actors.messages.requests import Outcome, RequestFinished
from actors.messages.session import Phase, PhaseChanged
from actors.messages.walking import WalkTo
from physics.locations import parse_location
from protocol.messages.movement import AutonomousPosition
from tests.actors.movement.test_streaming import me
from tests.actors.rig import ME, creature, position


async def outcome_of(rig, target, wait, within=None):
    answers = []
    rig.bus.tap(RequestFinished, answers.append)
    where = parse_location(target) if isinstance(target, str) else target
    await rig.tell(WalkTo(target=where, within=within, ticket=1), wait=wait)
    (answer,) = answers
    return answer.outcome, answer.reason


async def test_with_no_game_data_it_goes_straight_through_guessed_shapes(rig):
    await rig.tell(creature(1, 55, 55), creature(2, 70, 50, z=97))
    assert await outcome_of(rig, "A9B40013 60 60 94", 6) == (Outcome.ANSWERED, "")
    assert rig.where() == pytest.approx((60, 60, 94), abs=0.02)
    assert await outcome_of(rig, 2, 8) == (Outcome.ANSWERED, "")
    assert rig.where() == pytest.approx((70, 50, 97), abs=0.7)
    assert (await outcome_of(rig, "A9B40100", 1))[0] is Outcome.NO_ROUTE


@pytest.mark.parametrize(
    ("target", "within", "cell"),
    [
        ("A9B40107 60 60 90.5", None, 0xA9B40107),
        (1, None, 0xA9B40108),
        (1, 8, 0xA9B40013),
        ("AAB40100 1 50 94", None, 0xAAB40100),
    ],
)
async def test_with_no_game_data_we_report_the_room_that_we_have_walked_to(rig, target, within, cell):
    await rig.tell(creature(1, 70, 50, cell=0xA9B40108))
    assert await outcome_of(rig, target, 40, within) == (Outcome.ANSWERED, "")
    assert (rig.pose().cell, rig.sent_of(AutonomousPosition)[-1].position.cell) == (cell, cell)


@pytest.mark.parametrize(
    ("z", "outcome"), [(90.5, Outcome.NO_ROUTE), (94, Outcome.ANSWERED)], ids=["cellar", "taproom"]
)
async def test_with_no_game_data_we_go_outdoors_only_from_a_floor_that_leads_there(rig, z, outcome):
    await rig.tell(creature(1, 65, 60), position(ME, 50, 50, 1, z=z, teleport=1, cell=0xA9B40107), wait=0.5)
    assert (await outcome_of(rig, "A9B40013 60 60 94", 20))[0] is outcome
    assert (round(rig.where()[0]), rig.pose().cell) == ((50, 0xA9B40107) if z < 94 else (60, 0xA9B40013))


async def test_before_entering_the_world_it_is_refused(offline):
    assert (await outcome_of(offline, "A9B4", 1))[0] is Outcome.NOT_SENT


async def test_up_the_hill_and_into_the_invented_houses_back_room(offline):
    from tests.conformance.invented_world import LIBRARY, named

    await offline.tell(GameDataKnown(library=LIBRARY), *me(84, 7.1, 0xA9B40019), PhaseChanged(phase=Phase.IN_WORLD))
    assert await outcome_of(offline, "A9B40101", 40) == (Outcome.ANSWERED, "")
    assert offline.pose().cell == named("EnvCell.back_room")
