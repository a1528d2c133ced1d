"""One declaration per wire message: a pydantic model whose annotations give its layout.

    class SetState(ServerMessage, opcode=0xF74B, queue=Queue.WORLD):
        guid: Guid
        state: Annotated[U32, Named(PhysicsState)]
        instance_stamp: U16
        state_stamp: U16

Decoding, encoding and the byte span of each field all come from that. `layout.py` interprets a declaration, and
`reading.py`, `writing.py`, `display.py` and `json_text.py` generate faster functions from it on first use.
"""

from protocol.codec.cursor import DecodeError, EncodeError, Span
from protocol.codec.layout import Struct
from protocol.codec.marks import (
    ALIGN_AFTER,
    HEX,
    MINOR,
    TO_END,
    Counted,
    Hashed,
    IfBytesRemain,
    IfEquals,
    IfFlag,
    IfPositive,
    IfPresent,
    Named,
    NamedOnDemand,
    Sized,
    SizeOfRest,
    Switch,
    UnlessFlag,
)
from protocol.codec.message import (
    ClientMessage,
    Direction,
    GameAction,
    GameEvent,
    Message,
    Queue,
    ServerMessage,
    Unreadable,
    declare_later,
    declared_messages,
    decode,
    field_spans,
)
from protocol.codec.primitives import (
    F32,
    F64,
    I24,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    Bool,
    ClientText,
    Guid,
    Id,
    Packed,
    PackedId,
    Quaternion,
    Text,
    Vector,
    WideText,
)

__all__ = [
    "ALIGN_AFTER", "F32", "F64", "HEX", "I24", "I32", "I64", "MINOR", "TO_END", "U8", "U16", "U32", "U64", "Bool",
    "ClientMessage", "ClientText", "Counted", "DecodeError", "Direction", "EncodeError", "GameAction", "GameEvent",
    "Guid", "Hashed", "Id", "IfBytesRemain", "IfEquals", "IfFlag", "IfPositive", "IfPresent", "Message", "Named",
    "NamedOnDemand", "Packed", "PackedId", "Quaternion", "Queue", "ServerMessage", "SizeOfRest", "Sized", "Span",
    "Struct", "Switch", "Text", "UnlessFlag", "Unreadable", "Vector", "WideText", "declare_later", "declared_messages",
    "decode", "field_spans",
]  # fmt: skip
