"""A replay marks the problems that are still to come, and a seek to a mark shows its row."""

from actors.messages.actions import ActionsChanged, ProblemsMarked
from actors.messages.replay import Seek, SetPlaying
from tests.support.outside_data import data_path
from tests.support.replaying import WindowBus, watching_replay


async def test_the_locked_door_is_marked_before_it_is_played(no_logged_errors):
    window, marked = WindowBus(), []
    window.tap(ProblemsMarked, marked.append)
    async with watching_replay(data_path("ace/ace-solo.pcapng"), window):
        await window.do(SetPlaying(playing=False))
        await window.until(lambda: window.progress.indexed >= window.progress.end)
        (mark,) = marked[-1].marks
        assert window.progress.time < mark.time
        await window.do(Seek(time=mark.time))
        assert [row.key for row in window.latest[ActionsChanged].rows if row.problem] == [mark.key]
