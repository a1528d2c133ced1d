import acdream
from protocol.messages.movement import UpdateMotion
from protocol.names import MotionCommand


async def pose_for(watcher, me):
    """Others see a gesture once and a posture as a state, and read about both."""
    for line, command, text in (("*Waves*", "WAVE", "waves."), ("*bow*", "BOW_DEEP_STATE", "bows.")):
        short = MotionCommand[command] & 0xFFFF
        updates = watcher.events(UpdateMotion, lambda update: update.guid == me.guid, timeout=10)
        await me.command(f"/say {line}")
        async for update in updates:
            if short in (update.movement.forward, *(each.command for each in update.movement.commands)):
                break
        await watcher.wait_until(lambda text=text: f"{me.name} {text}" in map(str, watcher.chat))


async def test_poses_and_our_own_speech(no_logged_errors):
    async with acdream.Party() as party:
        ann, bob = await party.join("Ann"), await party.join("Bob")
        await pose_for(bob, ann)
        await ann.command("/say *nod* 2 *times* 3")
        await bob.wait_until(lambda: bob.chat[-1].text.endswith("3"))
        assert [str(each.chat[-1]) for each in (ann, bob)] == ['You say, "2 *times* 3"', 'Ann says, "2 *times* 3"']
