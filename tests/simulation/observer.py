"""Records what really happened: every message at both ends of each link, and the server's state over time."""

import asyncio
import hashlib
import math
from collections import Counter, defaultdict
from contextlib import ExitStack
from unittest.mock import patch

from actors.messages.requests import Intent, RequestFinished
from actors.messages.session import SendDatagram, Traffic
from actors.runtime.bus import Bus
from app.sandbox.features import fixtures, recalls, use
from app.sandbox.features.combat import attacks, magic
from app.sandbox.features.doors import Door
from app.sandbox.features.items import giving, stacking, vendors
from app.sandbox.model.container import Container
from app.sandbox.model.item import Item
from app.sandbox.net import gateway
from protocol.link import Delivered, ServerLink, read_cookie
from protocol.messages.chat import Talk
from protocol.messages.movement import UpdatePosition


def now():
    return asyncio.get_running_loop().time()


class ServerEnd(ServerLink):
    def __init__(self, **settings):
        super().__init__(**settings)
        self.sent, self.received = [], []

    def send(self, body, queue):
        super().send(body, queue)
        self.sent.append((now(), queue, body))

    def take_events(self):
        events = super().take_events()
        self.received += [event.body for event in events if isinstance(event, Delivered)]
        return events


class ClientEnd(Bus):
    def __init__(self):
        super().__init__()
        self.began, self.cookie = now(), None
        self.traffic = {"c2s": [], "s2c": []}
        self.unanswered = Counter()

    def publish(self, message):
        if isinstance(message, Traffic):
            self.traffic[message.direction].append(message)
        elif isinstance(message, SendDatagram) and message.port_offset:
            self.cookie = read_cookie(message.data)
        elif isinstance(message, Intent):
            self.unanswered[repr(message)] += 1
        elif isinstance(message, RequestFinished):
            self.unanswered[repr(message.request)] -= 1
        super().publish(message)


class Observer(ExitStack):
    """While its block runs, records both ends of every connection that a `Party` makes."""

    def __init__(self):
        super().__init__()
        self.clients, self.servers = [], {}
        self.actions = defaultdict(list)
        """The times at which the server performed each action, such as ("cast", who)."""
        self._true_until = {}
        self._facts = set()
        self._has_changes = False

    def __enter__(self):
        self.enter_context(patch("app.client.party.Bus", self._new_client))
        self.enter_context(patch.object(gateway, "ServerLink", self._new_server))
        self._spy_on(use, "activate", lambda thing, _, player: ("used", player.guid, thing.guid))
        self._spy_on(vendors, "receive", lambda player, item: ("paid", player.guid, item.guid))
        self._spy_on(vendors, "detach_item", lambda _, player, item: ("sold", player.guid, item.guid))
        self._spy_on(giving, "_hand_over", lambda _, player, __, item, ___: ("gave", player.guid, item.guid))
        self._spy_on(attacks, "apply_damage", lambda _, monster, player, *__: ("hit", player.guid, monster.guid))
        self._spy_on(gateway, "handle", lambda _, __, message: isinstance(message, Talk) and ("said", message.text))
        self._spy_on(magic, "change_vital", lambda _, player, __, points: points < 0 and ("cast", player.guid))
        self._spy_on(stacking, "place_on_ground", lambda _, player, item: ("dropped", player.guid, item.guid))
        self._spy_on(fixtures, "teleport", lambda _, player, __: ("travelled", player.guid))
        self._spy_on(recalls, "teleport", lambda _, player, __: ("recalled", player.guid))
        transmit, poll = gateway._Connection.transmit, gateway.Gateway.poll

        def note_change(connection, message):
            self._has_changes |= not isinstance(message, UpdatePosition)
            transmit(connection, message)

        def poll_and_sample(gate, time):
            datagrams = poll(gate, time)
            if self._has_changes:
                self._sample_facts(gate._world)
            return datagrams

        self.enter_context(patch.object(gateway._Connection, "transmit", note_change))
        self.enter_context(patch.object(gateway.Gateway, "poll", poll_and_sample))
        return self

    def was_true(self, fact, since):
        return self._true_until.get(fact, -math.inf) >= since

    def claim(self, action, since):
        """Returns whether the action happened since then, and uses it up so that two successes cannot share it."""
        time = next((time for time in self.actions[action] if time >= since), None)
        if time is not None:
            self.actions[action].remove(time)
        return time is not None

    def informed_until(self, client):
        """Returns when the server sent the first message that has yet to reach the client."""
        sent, arrived = self.servers[client.cookie].sent, len(client.traffic["s2c"])
        return sent[arrived][0] if arrived < len(sent) else now()

    def delivery_faults(self, client, *, before):
        """Yields delivery faults. All that was sent `before` must have arrived, in order within each server queue."""
        server = self.servers.get(client.cookie)
        if server is None:
            return
        sent = client.traffic["c2s"]
        if server.received != [each.body for each in sent[: len(server.received)]]:
            yield "the server did not hear what the client sent, once each and in order"
        if len(server.received) < sum(client.began + each.time < before for each in sent):
            yield f"{sent[len(server.received)].message!r} never reached the server"
        arrived = defaultdict(list)
        for each in client.traffic["s2c"]:
            arrived[each.message.queue].append(each.body)
        for queue in {queue for _, queue, _ in server.sent} | set(arrived):
            sent = [(time, body) for time, number, body in server.sent if number == queue]
            if arrived[queue] != [body for _, body in sent[: len(arrived[queue])]]:
                yield f"the client did not hear what the server sent on queue {queue}, once each and in order"
            if len(arrived[queue]) < sum(time < before for time, _ in sent):
                yield f"a message on queue {queue} never reached the client"

    def fingerprint(self):
        digest = hashlib.sha256()
        for client in self.clients:
            for each in (*client.traffic["c2s"], *client.traffic["s2c"]):
                digest.update(repr((each.number, each.time, each.body)).encode())
        return digest.hexdigest()[:16]

    def _new_client(self):
        self.clients.append(client := ClientEnd())
        return client

    def _new_server(self, **settings):
        server = self.servers[settings["cookie"]] = ServerEnd(**settings)
        return server

    def _spy_on(self, module, name, action_of):
        act = getattr(module, name)

        def noted(*arguments, **options):
            if action := action_of(*arguments):
                self.actions[action].append(now())
            return act(*arguments, **options)

        self.enter_context(patch.object(module, name, noted))

    def _sample_facts(self, world):
        facts, self._has_changes = set(_facts_of(world)), False
        self._true_until |= dict.fromkeys(self._facts - facts, now()) | dict.fromkeys(facts - self._facts, math.inf)
        self._facts = facts


def _facts_of(world):
    for guid, thing in world.entities.items():
        if isinstance(thing, Door):
            yield "open" if thing.is_open else "shut", guid
        elif isinstance(thing, Item):
            yield "lies", guid, thing.count
            yield "counts", guid, thing.count
        elif isinstance(thing, Container):
            for item in thing.contents.all_items():
                yield "holds", guid, item.guid
                yield "counts", item.guid, item.count
        elif not thing.is_alive:
            yield "dead", guid
    for player in world.players:
        yield "stance", player.guid, player.combat_mode
        if player.is_teleporting:
            yield "travels", player.guid
        if player.open_container:
            yield "views", player.guid, player.open_container.guid
    for character in world.characters():
        for item in character.pack.all_items():
            yield "wears" if item.slot else "packs", character.guid, item.guid
            yield "counts", item.guid, item.count
