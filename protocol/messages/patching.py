"""Data-file downloads, which ACE offers only when patching is turned on."""

from typing import Annotated

from protocol.codec import I32, U8, U32, ClientMessage, Counted, Id, Queue, ServerMessage, Struct


class Revision(Struct):
    type: I32
    id: I32
    iteration: I32
    to_download: Annotated[tuple[Id, ...], Counted(U32)] = ()
    to_remove: Annotated[tuple[Id, ...], Counted(U32)] = ()


class DDDBegin(ServerMessage, opcode=0xF7E7, queue=Queue.DATA):
    total_size: U32
    revisions: Annotated[tuple[Revision, ...], Counted(U32)]


class DDDRequestData(ClientMessage, opcode=0xF7E3, queue=Queue.DATA):
    record_type: U32
    record: Id


class DDDData(ServerMessage, opcode=0xF7E2, queue=Queue.DATA):
    type: I32
    id: I32
    record_type: U32
    record: Id
    iteration: U32
    compressed: U8 = 0
    version: U32 = 3
    size: U32 = 0
    data: Annotated[bytes, Counted("size", excess=4)]


class DDDError(ServerMessage, opcode=0xF7E4, queue=Queue.DATA):
    record_type: U32
    record: Id
    error: U32


class DDDPending(ClientMessage, opcode=0xF7EB, queue=Queue.DATA):
    """Has no fields. The references disagree on what it means."""
