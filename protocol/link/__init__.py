"""The reliable link over UDP, for either role. It is handed datagrams and the time, and owns no socket."""

from protocol.link.client import ClientLink
from protocol.link.events import Closed, CloseReason, Connected, Datagram, Delivered, LinkEvent, LinkStats
from protocol.link.handshake import CLIENT_VERSION, LoginRequest, read_cookie, read_login
from protocol.link.server import ServerLink

__all__ = [
    "CLIENT_VERSION",
    "ClientLink",
    "CloseReason",
    "Closed",
    "Connected",
    "Datagram",
    "Delivered",
    "LinkEvent",
    "LinkStats",
    "LoginRequest",
    "ServerLink",
    "read_cookie",
    "read_login",
]
