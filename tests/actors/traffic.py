"""Messages as a connection publishes them, and a harness for the Inspector."""

from actors.inspector.inspector import Inspector
from actors.messages.inspector import AbsenceChanged, Inspected
from actors.messages.interaction import Select
from actors.messages.session import Traffic
from actors.runtime.actor import handlers_of
from actors.runtime.bus import Bus
from actors.world.world_state import WorldState


def with_traffic(*messages, first=0, **timing):
    """Yields each message after its `Traffic`."""
    for number, message in enumerate(messages, first):
        yield Traffic(direction=message.direction, body=message.encode(), message=message, number=number, **timing)
        if message.direction == "s2c":
            yield message


class InspectorHarness:
    """WorldState and the Inspector, handling each message synchronously."""

    def __init__(self):
        self.bus, self.count = Bus(), 0
        self.inspected, self.absent = None, {}
        for actor in (Inspector(self.bus), WorldState(self.bus)):
            for kind in handlers_of(actor):
                self.bus.route(kind, actor.handle)
        self.bus.route(Inspected, lambda report: setattr(self, "inspected", report))
        self.bus.route(AbsenceChanged, self._on_absence)

    def _on_absence(self, changed):
        if changed.absence:
            self.absent[changed.guid] = changed.absence
        else:
            del self.absent[changed.guid]

    def receive(self, *messages, time=0.0):
        for message in with_traffic(*messages, first=self.count, time=time):
            self.bus.publish(message)
        self.count += len(messages)

    def inspect(self, guid):
        self.bus.publish(Select(guid=guid))
        return self.inspected
