"""A replay that is paused between two messages of one instant."""

from actors.messages.movement import Frame
from actors.messages.replay import SeekMessage, StepMessages
from tests.actors.rig import create
from tests.support.long_capture import write_capture
from tests.support.replaying import watching_replay


async def test_what_was_just_created_has_its_place_before_the_next_step(tmp_path):
    path = write_capture(tmp_path / "a.pcapng", [(1.0, create(guid)) for guid in (1, 2, 3)])
    async with watching_replay(path) as viewer:
        for control, guids in ((SeekMessage(number=0), [1]), (StepMessages(count=1), [1, 2])):
            await viewer.do(control)
            assert viewer.latest[Frame].guids.tolist() == guids
