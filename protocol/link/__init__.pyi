from .client import ClientLink
from .events import Closed, CloseReason, Connected, Datagram, Delivered, LinkEvent, LinkStats
from .handshake import CLIENT_VERSION, LoginRequest, read_cookie, read_login
from .server import ServerLink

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
