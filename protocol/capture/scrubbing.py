"""Makes a copy of a capture that is fit to publish. Reports and `acdream scrub` both use it.

The copy is built only from what was decoded. It keeps each game packet's time, header and key, so that a problem of
the link still shows, and an altered packet still verifies.
"""

import re
import struct
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from protocol.capture.connections import ConnectionTracker
from protocol.capture.frames import Address, Comment, Datagram
from protocol.capture.names import NameMask, PrivateNames
from protocol.capture.privacy import mask_command, may_be_private, texts_in, without_private_parts
from protocol.codec import Direction, GameEvent, Message, Unreadable, decode
from protocol.codec.cursor import EncodeError
from protocol.codec.message import code_spans
from protocol.link.fragments import split_message
from protocol.link.handshake import CLIENT_VERSION, LoginRequest
from protocol.link.packet import CLEAR, HEADER, Flag, Fragment, MalformedPacket, Packet, parse_packet
from protocol.messages.chat import MASK
from protocol.messages.login import EnterWorld
from protocol.messages.objects import ObjectDescription, PlayerCreate

_MAX_DATAGRAM = 65_507
_ERROR_CODE_SIZE = 8
_HOST_OFFSETS = {Flag.REFERRAL: 12, Flag.LOGON_SERVER_ADDRESS: 4}
"""Where retail's headers hold a server's IP address."""
_PRIVATE_HEADERS = Flag.LOGIN_REQUEST | Flag.NET_ERROR_DISCONNECT | sum(_HOST_OFFSETS)
_FIRST_MADE_UP_HOST = 0x0A000001
_WORD = re.compile(r"\w{3,}")


class _ToInspect(NamedTuple):
    """A message that may be private, or that cannot be read."""

    stream: Hashable
    direction: Direction
    fragments: list[Fragment]


class Scrubbed:
    """A scrubbed capture. Iterating gives its datagrams and comments."""

    def __init__(self, items: Iterable[Datagram | Comment], known: PrivateNames | None = None) -> None:
        """`known` has names from before the capture's start. It is added to."""
        self.counts: Counter[str] = Counter()
        """How many messages were "removed", "altered" and "unreadable"."""
        self._names = known or PrivateNames()
        self._played: set[int] = set()
        self._seen: set[tuple[int, str]] = set()
        self._tracker = ConnectionTracker()
        self._items: list[tuple[Datagram | Comment, Hashable]] = []
        self._unfinished: dict[Hashable, dict[int, Fragment]] = defaultdict(dict)
        self._to_inspect: list[_ToInspect] = []
        self._read: dict[tuple[Hashable, int], list[Fragment] | None] = {}
        """By stream and fragment hash, what replaces each fragment of a whole message. None keeps it as it is."""
        self._private_words: set[str] = set()
        self._hosts: dict[bytes, bytes] = {}
        for item in items:
            self._add(item)
        self.counts["unreadable"] += len(self._unfinished)
        # A name can appear before the message that shows it to be private, so nothing is masked until all is read.
        self._mask = NameMask(self._names, self._played, self._seen)
        for message in self._to_inspect:
            self._inspect(message)

    def __iter__(self) -> Iterator[Datagram | Comment]:
        for item, stream in self._items:
            if isinstance(item, Comment):
                yield item._replace(text=self.mask("\n".join(map(mask_command, item.text.split("\n")))))
            elif len(payload := self._payload(item.payload, stream)) <= _MAX_DATAGRAM:
                yield Datagram(item.time, self._address(item.source), self._address(item.destination), payload)

    @property
    def revealing_names(self) -> list[str]:
        """The played characters whose names contain the account's name."""
        return self._mask.revealing

    def mask(self, text: str) -> str:
        """Masks the private names in any text."""
        return self._mask(text)

    def mask_quotations(self, text: str) -> str:
        """Masks the private names, and each word of the removed messages: for text that may quote a part of one."""
        # In a repr, the letter of \n, \r or \t runs into the next word.
        private = {letter + word for word in self._private_words for letter in ("", "n", "r", "t")}
        return _WORD.sub(lambda word: MASK if word[0] in private else word[0], self.mask(text))

    def _add(self, item: Datagram | Comment) -> None:
        if isinstance(item, Comment):
            self._items.append((item, None))
            return
        try:
            packet = parse_packet(item.payload)
        except MalformedPacket:
            return
        if login := packet.headers.get(Flag.LOGIN_REQUEST):
            with suppress(struct.error):
                self._names.accounts.add(LoginRequest.unpack(login).account)
        stream = self._tracker.locate(packet, item.source, item.destination, len(self._items), item.time)
        self._items.append((item, stream))
        for fragment in packet.fragments:
            if stream and (fragment.parts == 1 or (stream, hash(fragment)) not in self._read):
                key = stream, fragment.number, fragment.parts, fragment.id
                parts = self._unfinished[key]
                parts[fragment.part] = fragment
                if len(parts) == fragment.parts:
                    del self._unfinished[key]
                    self._add_message(stream, stream[1], [parts[part] for part in range(len(parts))])

    def _add_message(self, stream: Hashable, direction: Direction, fragments: list[Fragment]) -> None:
        if (stream, hash(fragments[0])) in self._read:
            return
        self._read.update(((stream, hash(fragment)), None) for fragment in fragments)
        message = decode(b"".join(fragment.data for fragment in fragments), direction)
        if isinstance(message, Unreadable) or may_be_private(type(message)):
            self._to_inspect.append(_ToInspect(stream, direction, fragments))
        if isinstance(message, Message):
            self._names.learn(message)
        if isinstance(message, ObjectDescription):
            self._seen.add((message.guid, message.game.name))
        elif isinstance(message, EnterWorld | PlayerCreate):
            self._played.add(message.guid)
        elif isinstance(message, GameEvent) and message.recipient:
            self._played.add(message.recipient)

    def _inspect(self, message: _ToInspect) -> None:
        body = b"".join(fragment.data for fragment in message.fragments)
        if (public := self._public_body(body, message.direction)) == body:
            return
        first, last = message.fragments[0], message.fragments[-1]
        new = [each._replace(id=first.id) for each in split_message(first.number, public, first.queue)]
        for old in message.fragments:
            self._read[message.stream, hash(old)] = new[old.part :] if old is last else new[old.part : old.part + 1]

    def _public_body(self, body: bytes, direction: Direction) -> bytes:
        """Returns what may be published of a message, which may be no bytes."""
        message = decode(body, direction)
        if isinstance(message, Message):
            with suppress(EncodeError, ValueError):  # Odd values can be read but not written.
                public = without_private_parts(message, self._played, self._mask, self._names.rooms)
                if public is message or public == message:
                    return body
                encoded = public.encode() if public else b""
                self.counts["altered" if public else "removed"] += 1
                self._private_words |= _words_in(message) - _words_in(public)
                return encoded
        self.counts["unreadable"] += 1
        return _codes_only(body, direction)

    def _payload(self, data: bytes, stream: Hashable) -> bytes:
        packet = parse_packet(data)
        fragments = []
        for fragment in packet.fragments:
            replacement = self._read.get((stream, hash(fragment)), [])
            fragments += [fragment] if replacement is None else replacement
        if fragments == packet.fragments and not packet.flags & _PRIVATE_HEADERS:
            return data[: HEADER.size + HEADER.unpack_from(data)[5]]
        key = packet.key() if packet.flags & Flag.KEYED else CLEAR
        return packet._replace(headers=_public_headers(packet), fragments=fragments).encode(key)

    def _address(self, address: Address) -> Address:
        """Replaces any host but IPv4's loopback with a made-up one."""
        host, port = address
        if len(host) == 4 and host[0] == 127:
            return address
        return self._hosts.setdefault(host, (_FIRST_MADE_UP_HOST + len(self._hosts)).to_bytes(4)), port


def _words_in(message: Message | None) -> set[str]:
    return {word for text in texts_in(message) for word in _WORD.findall(text)}


def _codes_only(body: bytes, direction: Direction) -> bytes:
    """Keeps only an unreadable message's opcodes, so that it is still listed. Nothing, if those alone would decode."""
    spans = code_spans(body, direction)
    stub = bytearray(spans[-1].end if spans else 0)
    for span in spans:
        stub[span.start : span.end] = body[span.start : span.end]
    return bytes(stub) if isinstance(decode(bytes(stub), direction), Unreadable) else b""


def _public_headers(packet: Packet) -> dict[Flag, bytes]:
    headers = dict(packet.headers)
    if Flag.LOGIN_REQUEST in headers:
        version = CLIENT_VERSION
        with suppress(struct.error):
            version = LoginRequest.unpack(headers[Flag.LOGIN_REQUEST]).version
        headers[Flag.LOGIN_REQUEST] = LoginRequest(MASK, MASK, version if version.isdecimal() else "").pack()
    if Flag.NET_ERROR_DISCONNECT in headers:
        headers[Flag.NET_ERROR_DISCONNECT] = headers[Flag.NET_ERROR_DISCONNECT][:_ERROR_CODE_SIZE]
    for flag, offset in _HOST_OFFSETS.items():
        if flag in headers:
            headers[flag] = headers[flag][:offset] + bytes(4) + headers[flag][offset + 4 :]
    return headers
