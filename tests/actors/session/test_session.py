"""Session over a scripted link: its phases, what it sends, and how it ends."""

from collections import defaultdict

import pytest

from actors.messages.lobby import (
    CharactersListed,
    CreateCharacter,
    DeleteCharacter,
    EnterAs,
    LogOffToList,
    RestoreCharacter,
)
from actors.messages.session import (
    ConnectionEnded,
    DatagramReceived,
    Fault,
    Leave,
    LinkMeasured,
    LinkStalled,
    Phase,
    PhaseChanged,
    Send,
    SendDatagram,
    ServerTime,
    Traffic,
)
from actors.runtime.bus import Bus
from actors.session.login import Login
from actors.session.session import Session
from protocol.link import Closed, CloseReason, Connected, Datagram, Delivered, LinkStats
from protocol.messages import decode, login
from protocol.messages.data_files import DDDEnd, DDDEndReply, DDDInterrogation, DDDInterrogationResponse
from protocol.messages.items import UseItem
from protocol.messages.movement import PlayerTeleport
from protocol.messages.objects import PlayerCreate, SetState

ME = 0x50000001
LIST = login.CharacterList(characters=(login.Character(guid=ME, name="Me"),), account="me")
DATA_FILES = DDDInterrogationResponse(language=2)
DISCONNECT = b"disconnect"
IN_USE, STILL_IN_WORLD, ACCOUNT_EXPIRED = 0x01, 0x0D, 0x18


def set_state(guid=ME, state=0x408):
    return SetState(guid=guid, state=state, instance_stamp=0, state_stamp=1)


class ScriptedLink:
    """Sends each message as one datagram. A test supplies the events."""

    def __init__(self):
        self.deadline, self.is_stalled, self.stats = None, False, LinkStats()
        self.server_time = None
        self.events, self.events_after_poll, self.outgoing = [], [], []

    @property
    def round_trip(self):
        return self.stats.round_trip

    def receive(self, data, now):
        pass

    def send(self, body, queue):
        self.outgoing.append(body)

    def close(self):
        self.outgoing.append(DISCONNECT)

    def poll(self, now):
        self.events += self.events_after_poll
        outgoing, self.outgoing, self.events_after_poll = self.outgoing, [], []
        return [Datagram(body, 0) for body in outgoing]

    def take_events(self):
        events, self.events = self.events, []
        return events


class Harness:
    """A Session that began at time 100 and has been led to `phase`. `seen` holds what it has published since."""

    def __init__(self, phase, *, ask=False):
        bus, self.link, self.seen = Bus(), ScriptedLink(), defaultdict(list)
        self.bus = bus
        for kind in (CharactersListed, ConnectionEnded, LinkMeasured, LinkStalled, PhaseChanged, SendDatagram, Traffic):
            bus.route(kind, lambda message: self.seen[type(message)].append(message))
        self.session = Session(bus, self.link, Login("server", "me", "secret", ask=ask), DATA_FILES)
        self.session.now = 100.0
        self.session.start()
        steps = [
            lambda: self.receive_events(Connected()),
            lambda: self.receive(LIST),
            lambda: self.session.handle(EnterAs(guid=ME)),
            lambda: self.receive(login.ServerReady(), PlayerCreate(guid=ME)),
            lambda: self.receive(set_state()),
            lambda: self.session.handle(Leave()),
        ]
        while self.session.phase is not phase:
            steps.pop(0)()
        self.seen.clear()

    def receive_events(self, *events):
        self.link.events += events
        self.session.handle(DatagramReceived(data=b""))

    def receive(self, *messages, lateness=0):
        self.receive_events(*(Delivered(each.encode(), each.queue, self.session.now - lateness) for each in messages))

    def wake_at(self, time):
        self.session.now = time
        self.session.wake()

    @property
    def sent(self):
        return [each.data if each.data == DISCONNECT else decode(each.data, "c2s") for each in self.seen[SendDatagram]]

    @property
    def phases(self):
        return [each.phase for each in self.seen[PhaseChanged]]

    @property
    def endings(self):
        return [(each.fault, each.transient) for each in self.seen[ConnectionEnded]]


def test_the_check_of_the_data_files_is_answered():
    harness = Harness(Phase.CHOOSING)
    harness.receive(DDDInterrogation(), DDDEnd())
    assert harness.sent == [DATA_FILES, DDDEndReply()]


def test_only_our_own_character_appearing_ends_portal_space():
    harness = Harness(Phase.IN_WORLD)
    harness.receive(PlayerTeleport(teleport_stamp=1), set_state(guid=7), set_state(state=0x4408))
    assert harness.phases == [Phase.PORTAL_SPACE]
    harness.receive(set_state())
    assert harness.phases == [Phase.PORTAL_SPACE, Phase.IN_WORLD]


def test_late_messages_do_not_interrupt_a_logoff():
    harness = Harness(Phase.LOGGING_OFF)
    harness.receive(PlayerCreate(guid=ME), PlayerTeleport(teleport_stamp=1), set_state())
    harness.session.handle(Leave())
    assert (harness.phases, harness.sent) == ([], [])


@pytest.mark.parametrize("phase", [Phase.CHOOSING, Phase.ENTERING, Phase.PORTAL_SPACE, Phase.LOGGING_OFF])
def test_the_server_has_a_minute_for_each_step(phase):
    harness = Harness(phase)
    harness.wake_at(159.9)
    assert (harness.session.deadline, harness.endings) == (160, [])
    harness.wake_at(160)
    assert (harness.endings, harness.sent, harness.session.deadline) == ([(Fault.CONNECTION, True)], [DISCONNECT], None)


@pytest.mark.parametrize("phase", [Phase.AT_LIST, Phase.IN_WORLD])
def test_the_player_has_no_time_limit(phase):
    harness = Harness(phase, ask=True)
    harness.wake_at(10_000)
    assert (harness.session.deadline, harness.endings) == (None, [])


def test_actions_are_numbered_from_1_and_sent_at_once():
    harness = Harness(Phase.IN_WORLD)
    for message in (UseItem(guid=7), DDDEndReply(), UseItem(guid=8)):
        harness.session.handle(Send(message=message))
    assert harness.sent == [UseItem(guid=7, sequence=1), DDDEndReply(), UseItem(guid=8, sequence=2)]


def test_at_the_list_actions_are_dropped_and_other_messages_are_sent():
    harness = Harness(Phase.AT_LIST, ask=True)
    for message in (UseItem(guid=7), DDDEndReply()):
        harness.session.handle(Send(message=message))
    assert harness.sent == [DDDEndReply()]


def test_traffic_is_numbered_in_both_directions_and_timed_from_the_start():
    harness = Harness(Phase.CHOOSING)
    harness.session.now = 103.0
    harness.receive(DDDEnd(), lateness=0.5)
    traffic = [(each.number, each.direction, each.time, each.lateness) for each in harness.seen[Traffic]]
    assert traffic == [(0, "s2c", 3, 0.5), (1, "c2s", 3, 0)]


@pytest.mark.parametrize(
    ("choice", "sent", "phase"),
    [
        (EnterAs(guid=ME), login.EnterWorldRequest, Phase.ENTERING),
        (CreateCharacter(name="New"), login.CharacterCreate, Phase.CREATING),
        (DeleteCharacter(guid=ME), login.CharacterDelete, Phase.CHOOSING),
        (RestoreCharacter(guid=ME), login.CharacterRestore, Phase.CREATING),
    ],
)
def test_a_choice_is_sent_at_once_and_its_refusal_returns_to_the_list(choice, sent, phase):
    harness = Harness(Phase.AT_LIST, ask=True)
    harness.session.handle(choice)
    assert [type(each) for each in harness.sent] == [sent]
    harness.receive(login.CharacterError(code=STILL_IN_WORLD))
    assert (harness.phases, harness.endings) == ([phase, Phase.AT_LIST], [])
    assert "still in the world" in harness.seen[CharactersListed][-1].refusal


@pytest.mark.parametrize(
    ("phase", "ask", "code", "ending"),
    [
        (Phase.ENTERING, False, STILL_IN_WORLD, (Fault.REFUSED, True)),
        (Phase.ENTERING, True, ACCOUNT_EXPIRED, (Fault.REFUSED, False)),
        (Phase.IN_WORLD, True, STILL_IN_WORLD, (Fault.CONNECTION, True)),
        (Phase.CHOOSING, False, IN_USE, (Fault.REFUSED, True)),
        (Phase.IN_WORLD, False, IN_USE, (Fault.CONNECTION, False)),
    ],
)
def test_a_character_error_says_whether_to_try_again(phase, ask, code, ending):
    harness = Harness(phase, ask=ask)
    harness.receive(login.CharacterError(code=code))
    assert harness.endings == [ending]


@pytest.mark.parametrize("message", [login.AccountBoot(), login.AccountBanned(seconds_left=60), login.LoggedOff()])
def test_being_thrown_out_is_final_and_nothing_is_read_or_sent_afterwards(message):
    harness = Harness(Phase.IN_WORLD)
    harness.receive(message, DDDEnd())
    harness.session.handle(Send(message=UseItem(guid=7)))
    harness.session.hang_up()
    assert (harness.endings, harness.sent) == ([(Fault.CONNECTION, False)], [DISCONNECT])
    assert [each.message for each in harness.seen[Traffic]] == [message]


def test_a_link_that_times_out_ends_the_connection_in_the_same_wake():
    harness = Harness(Phase.IN_WORLD)
    harness.link.events_after_poll = [Closed(CloseReason.TIMED_OUT)]
    harness.wake_at(101)
    assert harness.endings == [(Fault.CONNECTION, True)]


def test_leaving_with_no_character_disconnects_at_once():
    harness = Harness(Phase.AT_LIST, ask=True)
    harness.session.handle(LogOffToList())
    harness.session.handle(Leave())
    assert (harness.sent, harness.phases, harness.endings) == ([DISCONNECT], [Phase.CLOSED], [(None, False)])


def test_logging_off_to_the_list_waits_there_for_the_player():
    harness = Harness(Phase.IN_WORLD)
    harness.session.handle(LogOffToList())
    assert harness.sent == [login.LogOff(guid=ME)]
    harness.receive(login.LoggedOff(), LIST)
    assert harness.phases == [Phase.LOGGING_OFF, Phase.CHOOSING, Phase.AT_LIST]


def test_leaving_during_a_logoff_to_the_list_disconnects_when_it_ends():
    harness = Harness(Phase.IN_WORLD)
    harness.session.handle(LogOffToList())
    harness.session.handle(Leave())
    harness.receive(login.LoggedOff(), LIST)
    assert (harness.sent, harness.endings) == ([login.LogOff(guid=ME), DISCONNECT], [(None, False)])


def test_stalls_and_round_trips_are_published_when_they_change():
    harness = Harness(Phase.CONNECTING)
    for stalled, round_trip in [(False, None), (True, 0.1), (True, 0.1), (False, 0.2)]:
        harness.link.is_stalled, harness.link.stats = stalled, LinkStats(round_trip, sent=5)
        harness.session.wake()
    assert [each.stalled for each in harness.seen[LinkStalled]] == [True, False]
    assert harness.seen[LinkMeasured] == [LinkMeasured(round_trip=each, sent=5) for each in (0.1, 0.2)]


def test_each_reading_of_the_servers_clock_is_published_once():
    harness, seen = Harness(Phase.CONNECTING), []
    harness.bus.route(ServerTime, seen.append)
    for harness.link.server_time in (None, 0.0, 0.0, 20.0):
        harness.session.wake()
    assert [each.seconds for each in seen] == [0, 20]


def test_hanging_up_disconnects_without_logging_off():
    harness = Harness(Phase.IN_WORLD)
    harness.session.hang_up()
    assert (harness.sent, harness.endings) == ([DISCONNECT], [(None, False)])
