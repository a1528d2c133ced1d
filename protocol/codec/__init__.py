"""One declaration per wire message: a pydantic model whose annotations give its layout.

    class SetState(ServerMessage, opcode=0xF74B, queue=Queue.WORLD):
        guid: Guid
        state: Annotated[U32, Named(PhysicsState)]
        instance_stamp: U16
        state_stamp: U16

Decoding, encoding and the byte span of each field all come from that.
"""

from protocol.codec.cursor import DecodeError, EncodeError, Span
from protocol.codec.layout import Struct
from protocol.codec.marks import (
    ALIGN_AFTER,
    ALIGN_BEFORE,
    HEX,
    Counted,
    Hashed,
    IfBytesRemain,
    IfEquals,
    IfFlag,
    IfPositive,
    IfPresent,
    Named,
    Sized,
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
    decode,
    field_spans,
)
from protocol.codec.primitives import (
    F32,
    F64,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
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
    "ALIGN_AFTER", "ALIGN_BEFORE", "F32", "F64", "HEX", "I32", "I64", "U8", "U16", "U32", "U64",
    "ClientMessage", "ClientText", "Counted", "DecodeError", "Direction", "EncodeError", "GameAction", "GameEvent",
    "Guid", "Hashed", "Id", "IfBytesRemain", "IfEquals", "IfFlag", "IfPositive", "IfPresent", "Message", "Named",
    "Packed", "PackedId",
    "Quaternion", "Queue", "ServerMessage", "Sized", "Span", "Struct", "Text", "UnlessFlag", "Unreadable", "Vector",
    "WideText", "decode", "field_spans",
]  # fmt: skip
