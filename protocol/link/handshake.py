"""The bodies of the three handshake packets: LoginRequest, ConnectRequest and ConnectResponse."""

import struct
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from protocol.link.checksum import U32_MASK
from protocol.link.packet import CLEAR, U32, Flag, MalformedPacket, parse_packet

CLIENT_VERSION = "1802"
PASSWORD_AUTH = 2
MAX_CREDENTIAL_LENGTH = 127
"""The longest account name or password. A longer password needs a two-byte length, which ACE misreads."""

COOKIE = struct.Struct("<Q")
_STRING_LENGTH = struct.Struct("<H")
_LOGIN_NUMBERS = struct.Struct("<III")
_CONNECT_REQUEST = struct.Struct("<dQIII4x")


@dataclass(frozen=True, slots=True)
class LoginRequest:
    account: str
    password: str = field(repr=False)
    version: str = CLIENT_VERSION
    auth_type: int = PASSWORD_AUTH
    timestamp: int = 0

    def pack(self) -> bytes:
        if not self.account:
            raise ValueError("The account name is empty.")
        _check_credential("account name", self.account)
        _check_credential("password", self.password)
        secret = bytes([len(self.password)]) + self.password.encode() if self.password else b""
        numbers = _LOGIN_NUMBERS.pack(self.auth_type, 0, self.timestamp & U32_MASK)
        rest = numbers + _pack_string(self.account) + _pack_string("") + U32.pack(len(secret)) + secret
        return _pack_string(self.version) + U32.pack(len(rest)) + rest

    @classmethod
    def unpack(cls, body: bytes) -> Self:
        """Parses a LoginRequest's body. Raises `struct.error` if it is cut short."""
        version, offset = _unpack_string(body, 0)
        auth_type, _, timestamp = _LOGIN_NUMBERS.unpack_from(body, offset + U32.size)
        account, offset = _unpack_string(body, offset + U32.size + _LOGIN_NUMBERS.size)
        _, offset = _unpack_string(body, offset)
        password = ""
        if auth_type == PASSWORD_AUTH:
            (size,) = U32.unpack_from(body, offset)
            secret = body[offset + U32.size :][:size]
            password = secret[1 if size <= 256 else 2 :].decode(errors="replace")
        return cls(account, password, version, auth_type, timestamp)


class ConnectRequest(NamedTuple):
    server_time: float
    cookie: int
    client_id: int
    server_seed: int
    client_seed: int

    def pack(self) -> bytes:
        return _CONNECT_REQUEST.pack(*self)

    @classmethod
    def unpack(cls, body: bytes) -> "ConnectRequest":
        return cls(*_CONNECT_REQUEST.unpack(body))


def read_login(data: bytes) -> LoginRequest | None:
    """The login in a datagram, or None if it is not an intact LoginRequest."""
    body = _intact_header(data, Flag.LOGIN_REQUEST)
    try:
        return None if body is None else LoginRequest.unpack(body)
    except struct.error:
        return None


def read_cookie(data: bytes) -> int | None:
    """The cookie in a ConnectResponse, or None. A server routes the datagrams on port P+1 by it."""
    body = _intact_header(data, Flag.CONNECT_RESPONSE)
    return None if body is None else int(COOKIE.unpack(body)[0])


def _intact_header(data: bytes, flag: Flag) -> bytes | None:
    try:
        packet = parse_packet(data)
    except MalformedPacket:
        return None
    return packet.headers[flag] if flag in packet.headers and packet.key() == CLEAR else None


def _check_credential(name: str, text: str) -> None:
    if not text.isascii():
        raise ValueError(f"The {name} has a character outside ASCII, which the login request cannot carry.")
    if len(text) > MAX_CREDENTIAL_LENGTH:
        raise ValueError(f"The {name} is longer than the {MAX_CREDENTIAL_LENGTH} characters that a login can carry.")


def _pack_string(text: str) -> bytes:
    packed = _STRING_LENGTH.pack(len(text)) + text.encode()
    return packed + bytes(-len(packed) % 4)


def _unpack_string(body: bytes, offset: int) -> tuple[str, int]:
    """Returns the string at `offset`, and the offset after its padding."""
    (length,) = _STRING_LENGTH.unpack_from(body, offset)
    (text,) = struct.unpack_from(f"{length}s", body, offset + _STRING_LENGTH.size)
    end = offset + _STRING_LENGTH.size + length
    return text.decode(errors="replace"), end + -end % 4
