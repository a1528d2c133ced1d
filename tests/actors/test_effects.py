"""The scripts that are kept for a seek."""

from actors.effects import KEPT_SCRIPTS, Effects
from actors.messages.entity import Kind
from actors.messages.world import EntityChanged, EntityRemoved
from actors.runtime.bus import Bus
from app.capture.recording.summary import Summary
from protocol.enums import PhysicsState
from protocol.messages.animation import PlayScriptId
from protocol.messages.objects import Script
from protocol.names import PlayScript
from tests.ui.factories import entity


def state_after(*messages):
    effects = Effects(Bus())
    for effects.now, message in enumerate(messages):
        effects.handle(message)
    return [(each.guid, each.time, each.script or each.effect) for each in effects.current_state()]


def test_each_entitys_latest_scripts_are_kept_with_their_times_until_it_goes():
    many = [Script(guid=1, script=PlayScript.LEVEL_UP)] * (KEPT_SCRIPTS + 2)
    assert [time for _, time, _ in state_after(*many)] == list(range(2, KEPT_SCRIPTS + 2))
    gone = EntityRemoved(guid=1, reason="deleted")
    assert state_after(PlayScriptId(guid=2, script_id=0x33000001), *many, gone) == [(2, 0, 0x33000001)]


def test_a_body_that_is_no_longer_hidden_plays_the_script_that_brings_it_back():
    changes = [EntityChanged(entity=entity(1, Kind.PLAYER, state=state)) for state in (0, PhysicsState.HIDDEN, 0, 0)]
    assert state_after(*changes) == [(1, 1, PlayScript.HIDDEN), (1, 2, PlayScript.UNHIDE)]


def test_a_report_does_not_begin_with_old_scripts():
    summary, script = Summary(set(Effects(Bus()).kinds)), Script(guid=1, script=PlayScript.LEVEL_UP)
    summary.note(script, script.encode())
    assert summary.kept() == []
