"""Turns toasts and chat into coloured lines of plain text."""

from collections.abc import Callable
from typing import NamedTuple

from actors.messages.chat import ChatLine
from actors.messages.interaction import Toast
from protocol.enums import ChatType
from ui.bus import UiBus

_TOAST_COLOR = "#F2E6C8"
_DEFAULT_COLOR = "#80FF7F"
_TYPES_BY_COLOR: dict[str, tuple[int, ...]] = {
    "#FFFFFF": (ChatType.SPEECH,),
    "#D2D2C8": (ChatType.EMOTE,),
    "#FFFF3F": (ChatType.TELL, ChatType.SOCIAL, ChatType.FELLOWSHIP, ChatType.ADMIN_TELL),
    "#D2D264": (ChatType.OUTGOING_TELL, ChatType.SOCIAL_SEND),
    "#FF7FFF": (ChatType.SYSTEM,),
    "#3FDCDC": (ChatType.ADVANCEMENT,),
    "#EE921E": (ChatType.ALLEGIANCE,),
    "#FF3F3F": (ChatType.COMBAT, ChatType.HELP, ChatType.COMBAT_ENEMY),
    "#FFB454": (ChatType.COMBAT_SELF,),
    "#3FBFFF": (ChatType.MAGIC, ChatType.SPELLCASTING),
    "#FF9696": (ChatType.CHANNEL, ChatType.CHANNEL_SEND),
    "#B4DCF0": (ChatType.ABUSE, 0x1B, 0x1C, 0x1D, 0x1E, 0x20),
}
_COLORS = {chat_type: color for color, types in _TYPES_BY_COLOR.items() for chat_type in types}
_EVASION_COLORS: dict[int, str] = {ChatType.COMBAT_SELF: "#B0B0B0", ChatType.COMBAT_ENEMY: "#6FE0C8"}


class Notice(NamedTuple):
    text: str
    color: str


def notice_of(line: ChatLine) -> Notice:
    return Notice(str(line), (_EVASION_COLORS if line.is_evasion else _COLORS).get(line.chat_type, _DEFAULT_COLOR))


def on_notice(bus: UiBus, show: Callable[[Notice], None]) -> None:
    bus.on(Toast, lambda toast: show(Notice(toast.text, _TOAST_COLOR)))
