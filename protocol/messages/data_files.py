"""The server's check of the client's data files."""

from typing import Annotated

from protocol.codec import I32, U32, ClientMessage, Counted, Queue, ServerMessage, Struct


class DDDInterrogation(ServerMessage, opcode=0xF7E5, queue=Queue.DATA):
    region: U32 = 1
    name_rule_language: U32 = 1
    product: U32 = 1
    languages: Annotated[tuple[U32, ...], Counted(U32)] = (0, 1)


class FileIterations(Struct):
    type: I32
    id: I32
    total: I32
    run: I32
    first: I32


class DDDInterrogationResponse(ClientMessage, opcode=0xF7E6, queue=Queue.DATA):
    """With no files listed, ACE has nothing to object to."""

    language: U32 = 1
    files: Annotated[tuple[FileIterations, ...], Counted(U32)] = ()
    files_without_keys: Annotated[tuple[FileIterations, ...], Counted(U32)] = ()
    flags: U32 = 0


class DDDEnd(ServerMessage, opcode=0xF7EA, queue=Queue.DATA):
    pass


class DDDEndReply(ClientMessage, opcode=0xF7EA, queue=Queue.DATA):
    pass
