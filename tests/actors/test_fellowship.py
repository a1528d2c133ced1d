from actors.messages.combat import LeaderChanged
from actors.messages.world import FellowsChanged
from protocol.messages.fellowship import (
    Fellow,
    FellowDismissed,
    FellowQuit,
    Fellowship,
    FellowshipFullUpdate,
    FellowshipUpdateFellow,
)
from tests.actors.rig import ME

FELLOW = Fellow(level=1, max_health=5, max_stamina=5, max_mana=5, health=5, stamina=5, mana=5, name="Ann")


async def test_members_come_and_go_and_all_go_when_we_do(rig):
    rig.bus.tap(LeaderChanged, (leaders := []).append)
    await rig.tell(
        FellowshipFullUpdate(fellowship=Fellowship(members={ME: FELLOW, 2: FELLOW}, name="Us", leader=ME)),
        FellowshipUpdateFellow(guid=2, fellow=FELLOW),
        FellowshipUpdateFellow(guid=3, fellow=FELLOW),
        FellowQuit(recipient=ME, guid=2),
        FellowDismissed(recipient=ME, guid=ME),
    )
    assert [each.guids for each in rig.seen[FellowsChanged]] == [{ME, 2}, {ME, 2, 3}, {ME, 3}, set()]
    assert [each.guid for each in leaders] == [ME, None]
