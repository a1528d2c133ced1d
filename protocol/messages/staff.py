"""The staff's questions about accounts, and about the plugins that a player runs. ACE uses none of them."""

from typing import Annotated

from protocol.codec import TO_END, U32, Bool, ClientText, Counted, GameAction, GameEvent, ServerMessage, Struct, Text


class _PluginEvent(GameEvent):
    data: Annotated[bytes, TO_END] = b""
    """No reference gives this message's fields, so they are kept as bytes."""


class AdminQueryPluginList(_PluginEvent, sub_opcode=0x02AE):
    """Asks which plugins the client runs."""


class QueryPluginListResponse(GameAction, sub_opcode=0x02AF):
    context: U32
    plugins: ClientText


class AdminQueryPlugin(_PluginEvent, sub_opcode=0x02B1):
    """Asks the client about one of its plugins."""


class QueryPluginResponse(GameAction, sub_opcode=0x02B2):
    context: U32
    success: Bool
    name: ClientText
    author: ClientText
    email: ClientText
    web_page: ClientText


class AdminQueryPluginResponse(_PluginEvent, sub_opcode=0x02B3):
    """Passes a client's answer about a plugin to the staff member who asked."""


class AdminRecord(Struct):
    name: Text
    id: U32


class _AdminList(ServerMessage):
    unknown: U32 = 0
    records: Annotated[tuple[AdminRecord, ...], Counted(U32)] = ()


class AdminAccountData(_AdminList, opcode=0xF7CA):
    """Lists accounts for a staff member."""


class AdminPlayerData(_AdminList, opcode=0xF7CB):
    """Lists characters for a staff member."""
