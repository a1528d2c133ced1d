"""Takes the passwords out of one connection's datagrams. An altered packet verifies under its original key."""

import struct
from collections.abc import Iterator
from dataclasses import replace

from protocol.link.fragments import split_message
from protocol.link.handshake import LoginRequest
from protocol.link.packet import Flag, Fragment, MalformedPacket, parse_packet
from protocol.messages.chat import MASK, HearSpeech, Talk

_SPEECH = HearSpeech.opcode.to_bytes(4, "little")
_SPEECH_TEXT_AT = 6
_FLAGS = struct.Struct("<4xI")


class Masker:
    def __init__(self) -> None:
        self._masked_messages: dict[int, list[Fragment]] = {}
        """By message number. Kept for good, as the server can ask for a packet again."""

    def replace_message(self, number: int, masked_body: bytes, queue: int) -> None:
        """To be called before any fragment of that message is sent."""
        self._masked_messages[number] = split_message(number, masked_body, queue)

    def sent(self, data: bytes) -> bytes:
        if not self._masked_messages and not _FLAGS.unpack_from(data)[0] & Flag.LOGIN_REQUEST:
            return data
        packet = parse_packet(data)
        headers = dict(packet.headers)
        if login := headers.get(Flag.LOGIN_REQUEST):
            headers[Flag.LOGIN_REQUEST] = replace(LoginRequest.unpack(login), password=MASK).pack()
        fragments = [masked for fragment in packet.fragments for masked in self._masked_fragments(fragment)]
        return packet._replace(headers=headers, fragments=fragments).encode(packet.key())

    def _masked_fragments(self, fragment: Fragment) -> Iterator[Fragment]:
        """The masked message has a length of its own. All of it goes where the first fragment was."""
        if fragment.number not in self._masked_messages:
            yield fragment
        elif fragment.part == 0:
            yield from self._masked_messages[fragment.number]

    def received(self, data: bytes) -> bytes:
        """A command that the server does not take for one, such as /passwd, comes back as speech."""
        if not self._masked_messages or _SPEECH not in data:
            return data
        try:
            packet = parse_packet(data)
        except MalformedPacket:
            return data
        fragments = [each._replace(data=mask_speech(each.data)) for each in packet.fragments]
        return packet._replace(fragments=fragments).encode(packet.key())


def mask_speech(body: bytes) -> bytes:
    """A server's message, or the start of one, with stars for the arguments of a password command said aloud."""
    if not body.startswith(_SPEECH):
        return body
    end = min(_SPEECH_TEXT_AT + int.from_bytes(body[4:_SPEECH_TEXT_AT], "little"), len(body))
    said = Talk(text=body[_SPEECH_TEXT_AT:end].decode("latin-1"))
    if (masked := said.redacted()) is said:
        return body
    start = _SPEECH_TEXT_AT + len(masked.text) - len(MASK)
    return body[:start] + b"*" * (end - start) + body[end:]
